// The templates from which an answer to a complaint is drafted.

import { h } from "../../shared/dom.js";
import { button, field, select } from "../../shared/fields.js";
import { topicName } from "../feedback/topics.js";
import { settingsForm } from "./saving.js";
import { LANGUAGE_CODES, t } from "./words.js";

const HOLES = ["{name}", "{business}", "{location}", "{topic}"];

const titleOf = (topic) => (t.has(`replies.for.${topic}`) ? t(`replies.for.${topic}`) : topicName(topic));

export function replies(settings) {
  const { replies: saved, built_in_topics: builtIn, topics: own } = settings.values;
  const topics = [...builtIn, ...Object.keys(own)];
  const written = Object.values(saved).flatMap(Object.keys);
  const boxes = [];
  const templates = h("div.stack");
  const unused = [...new Set(["safety", ...topics])].filter((topic) => !written.includes(topic));
  const picker = select(unused.map((topic) => [topic, titleOf(topic)]));
  const adding = h(
    "div.row.adding",
    { hidden: !unused.length },
    field(t("replies.topic"), picker),
    button(t("add"), { onclick: add }),
  );

  function show(topic) {
    const fields = LANGUAGE_CODES.map((code) => {
      const box = h("textarea", { rows: 4, maxlength: 4000, lang: code, value: saved[code]?.[topic] ?? "" });
      box.placeholder = t("replies.built_in");
      boxes.push({ code, topic, box });
      return field(t(`languages.${code}`), box);
    });
    return templates.appendChild(h("fieldset", h("legend", titleOf(topic)), h("div.template", fields)));
  }

  function add() {
    show(picker.value).querySelector("textarea").focus();
    picker.selectedOptions[0].remove();
    adding.hidden = !picker.length;
  }

  function read() {
    const all = structuredClone(saved);
    for (const { code, topic, box } of boxes) all[code] = { ...all[code], [topic]: box.value };
    return { replies: all };
  }

  new Set(["default", ...written]).forEach(show);
  const holes = h(
    "p.row.wrap.muted.small-text",
    t("replies.holes"),
    HOLES.map((hole) => h("code", hole)),
  );
  return settingsForm(
    settings,
    { title: t("replies.title"), hint: t("replies.hint"), read },
    holes,
    templates,
    adding,
  );
}
