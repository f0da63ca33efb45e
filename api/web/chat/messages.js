// What people said, and the quiet lines between.

import { fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { markdown } from "../shared/markdown.js";
import { addDays, formatDay, formatTime, today } from "../shared/time.js";
import { t } from "./words.js";

// The main staff key's name, which says nothing to a customer.
const UNNAMED = "owner";

export function staffName(name) {
  return name && name !== UNNAMED ? name : t("staff");
}

export function timeOf({ at }) {
  return h("time", { datetime: at }, formatTime(at));
}

export function saidMessage(entry) {
  if (entry.kind === "user") return ownMessage(entry.text, timeOf(entry));
  return h(
    "div.message.staff",
    h("span.mark", icon("user")),
    h(
      "div.message-body",
      h("p.author", staffName(entry.author)),
      h("div.bubble", markdown(entry.text)),
      h("div.meta", timeOf(entry)),
    ),
  );
}

export function unsentMessage(letter, outbox) {
  const status = h("span");
  const node = ownMessage(letter.message, status);
  node.classList.add("unsent");
  return Object.assign(node, { update: () => fill(status, t(outbox.trouble ? "not_sent_yet" : "sending")) });
}

export function dayLine(day) {
  const name = day === today() ? t("today") : day === addDays(today(), -1) ? t("yesterday") : formatDay(day);
  return h("p.line", name);
}

export function handoverLine({ takenBy }) {
  return h("p.line", takenBy ? t("handover.joined", { name: staffName(takenBy) }) : t("handover.left"));
}

/** How an approval ended, once `details` says. The reply after it tells the same, so it can be done without. */
export function decisionLine(details) {
  const node = h("p.decision");
  const show = ({ status }) =>
    t.has(`approval.${status}`) &&
    fill(node, icon(status === "approved" ? "check" : "close"), t(`approval.${status}`));
  details.then(show, () => {});
  return node;
}

function ownMessage(text, note) {
  const speaker = h("span.visually-hidden", t("you_said"));
  return h("div.message.own", h("div.message-body", speaker, h("div.bubble", text), h("div.meta", note)));
}
