// A thread's messages, from staff's side: the person on the left, the desk and staff on the right.

import { sourceName } from "../../shared/business.js";
import { addStyles, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { markdown } from "../../shared/markdown.js";
import { loadStrings } from "../../shared/strings.js";
import { formatDateTime, formatDay, formatTime, wallTime } from "../../shared/time.js";
import { reconcile } from "../lists.js";
import { personName } from "../people.js";

const [t] = await Promise.all([
  loadStrings("console/strings/conversations"),
  addStyles("console/conversations/conversations.css"),
]);

export function transcript() {
  const element = h("div.talk", { role: "log", "aria-label": t("transcript") });

  function show({ messages, owner, status }) {
    const days = messages.map(({ created_at }) => wallTime(created_at).slice(0, 10));
    const entries = messages.flatMap((message, index) => [
      ...(days[index] === days[index - 1] ? [] : [{ day: days[index] }]),
      { message },
    ]);
    reconcile(element, status === "running" ? [...entries, {}] : entries, ({ day, message }) => {
      if (day) return h("p.talk-note", formatDay(day));
      return message ? said(message, owner) : h("p.talk-note", t("working"));
    });
  }
  return { element, show };
}

function said({ role, author, content, created_at, sources }, owner) {
  const who = role === "user" ? personName(owner) : role === "staff" ? (author ?? t("desk")) : t("desk");
  const files = [...new Set(sources?.map(({ file }) => sourceName(file)))];
  return h(
    "div.said",
    { class: `by-${role}` },
    h(
      "div.said-by",
      role === "assistant" && icon("spark"),
      h("strong", who),
      h("time", { datetime: created_at, title: formatDateTime(created_at) }, formatTime(created_at)),
    ),
    h("div.said-words", role === "assistant" ? markdown(content) : h("p.words", content)),
    files.length > 0 && h("div.said-by", icon("file"), files.join(", ")),
  );
}
