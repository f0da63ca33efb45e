// What feedback is filed under: the built-in topics that are in use, and the owner's own.

import { h } from "../../shared/dom.js";
import { button, field } from "../../shared/fields.js";
import { removeButton } from "../entries.js";
import { BUILT_IN, topicName } from "../feedback/topics.js";
import { settingsForm } from "./saving.js";
import { LANGUAGE_CODES, t } from "./words.js";

export function topics(settings) {
  const { built_in_topics: inUse, topics: own, topic_names: named } = settings.values;
  const ticks = BUILT_IN.map((topic) => [
    topic,
    h("input", { type: "checkbox", checked: inUse.includes(topic) }),
  ]);
  const rows = new Set();
  const list = h("div.stack");

  function show([topic, sentences]) {
    const name = h("input", { required: true, maxlength: 200, pattern: ".*\\S.*", value: topic });
    const examples = h("textarea", { rows: 3, value: sentences.join("\n") });
    const names = LANGUAGE_CODES.map((code) => [
      code,
      h("input", { maxlength: 200, lang: code, value: named[topic]?.[code] ?? "" }),
    ]);
    const row = { name, names, examples };
    const remove = removeButton(topic || t("topics.new"), () => {
      rows.delete(row);
      element.remove();
      checkNames();
      add.focus();
    });
    const element = h(
      "div.template",
      h("div.row.adding.topic-name", field(t("name"), name), remove),
      h(
        "div.form-grid",
        names.map(([code, input]) => field(t("name_in", { language: t(`languages.${code}`) }), input)),
      ),
      field(t("topics.examples"), examples),
    );
    rows.add(row);
    list.append(element);
    return name;
  }

  function checkNames() {
    const seen = new Set();
    for (const { name } of rows) {
      const key = name.value.trim().toLowerCase();
      name.setCustomValidity(seen.has(key) ? t("topics.twice") : "");
      seen.add(key);
    }
  }

  const lines = (box) => box.value.split("\n").filter((line) => line.trim());
  const namesOf = ({ name, names }) => [
    name.value.trim(),
    { ...named[name.value.trim()], ...Object.fromEntries(names.map(([code, input]) => [code, input.value])) },
  ];
  const read = () => ({
    built_in_topics: ticks.filter(([, tick]) => tick.checked).map(([topic]) => topic),
    topics: Object.fromEntries([...rows].map(({ name, examples }) => [name.value.trim(), lines(examples)])),
    // A topic that is no longer used keeps its names, since earlier feedback is filed under it.
    topic_names: { ...named, ...Object.fromEntries([...rows].map(namesOf)) },
  });
  const add = button(t("topics.add"), { icon: "plus", small: true, onclick: () => show(["", []]).focus() });
  list.addEventListener("input", checkNames);
  Object.entries(own).forEach(show);
  return settingsForm(
    settings,
    { title: t("topics.title"), hint: t("topics.hint"), read },
    h(
      "fieldset",
      h("legend", t("topics.built_in")),
      h(
        "div.form-grid.names",
        ticks.map(([topic, tick]) => field(topicName(topic), tick)),
      ),
    ),
    h("fieldset", h("legend", t("topics.own")), h("div.stack", list, h("div.row", add))),
  );
}
