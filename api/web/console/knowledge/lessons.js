// The answers and intents that staff have taught.

import { confirmDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { badge, button } from "../../shared/fields.js";
import { emptyState } from "../../shared/states.js";
import { ago, iconMark, panel } from "../layout.js";
import { api } from "../session.js";
import { editButton, entries, entry, keepFocusIn, removeButton } from "../entries.js";
import { teach } from "./teach.js";
import { intentName, t } from "./words.js";

export async function lessons() {
  const list = h("div");

  async function draw() {
    const { items } = await api.get("lessons");
    const none = { icon: "spark", title: t("lessons.none"), text: t("lessons.none_text") };
    fill(list, items.length ? entries(items.map(row)) : emptyState(none));
  }

  async function edit(lesson) {
    const taught = await teach({ ...lesson, how: lesson.file ? "answer" : "intent" });
    if (!taught) return;
    if (taught.id !== lesson.id) await api.delete(`lessons/${lesson.id}`);
    await draw();
    keepFocusIn(list);
  }

  async function remove(lesson) {
    const question = { title: t("lessons.remove"), text: lesson.phrase, confirmLabel: t("delete") };
    if (!(await confirmDialog({ ...question, danger: true }))) return;
    await api.delete(`lessons/${lesson.id}`);
    await draw();
    keepFocusIn(list);
  }

  function row(lesson) {
    return entry({
      mark: iconMark(lesson.file ? "chat" : "right"),
      title: lesson.phrase,
      text: lesson.answer,
      notes: [
        !lesson.file && badge(intentName(lesson.intent), "info"),
        t("lessons.by", { name: lesson.taught_by }),
        ago(lesson.taught_at),
      ],
      actions: [
        editButton(lesson.phrase, () => edit(lesson)),
        removeButton(lesson.phrase, () => remove(lesson)),
      ],
    });
  }

  const add = (how) =>
    button(t(`lessons.add_${how}`), {
      icon: "plus",
      small: true,
      onclick: async () => (await teach({ how })) && draw(),
    });
  await draw();
  return panel(
    t("lessons.title"),
    { hint: t("lessons.hint"), actions: [add("answer"), add("intent")] },
    list,
  );
}
