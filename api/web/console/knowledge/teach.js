// The dialog in which staff give a phrase an answer or an intent.

import { confirmDialog, formDialog } from "../../shared/dialogs.js";
import { h } from "../../shared/dom.js";
import { field, select } from "../../shared/fields.js";
import { toast } from "../../shared/toasts.js";
import { api } from "../session.js";
import { intentName, t } from "./words.js";

const LONGEST_PHRASE = 300;

/** `how` is "answer" or "intent"; `id` is that of a lesson being edited. Resolves to the lesson, if taught. */
export async function teach({ how, phrase = "", answer = "", intent = "", settles, id }) {
  const said = h("input", {
    required: true,
    maxlength: LONGEST_PHRASE,
    value: [...phrase.replace(/\s+/g, " ")].slice(0, LONGEST_PHRASE).join(""),
  });
  const remedy =
    how === "answer"
      ? h("textarea", { required: true, rows: 6, maxlength: 4000, value: answer })
      : await intentPicker(intent);
  const asked = formDialog({
    title: t(`teach.${how}`),
    submitLabel: t("teach.submit"),
    body: [
      field(t("teach.phrase"), said, { hint: t("teach.phrase_hint") }),
      field(t(`teach.${how}_label`), remedy, { hint: t(`teach.${how}_hint`) }),
    ],
    submit: () => store({ phrase: said.value, [how]: remedy.value, settles }, id && said.value === phrase),
  });
  if (phrase) remedy.focus();
  const lesson = await asked;
  if (lesson) toast(t("teach.done"), "good");
  return lesson;
}

async function store(lesson, replace) {
  try {
    return await api.post("lessons", lesson, { query: { replace } });
  } catch (error) {
    if (error.code !== "lesson_exists") throw error;
  }
  const question = { title: t("teach.replace_title"), text: t("teach.replace_text", lesson) };
  if (await confirmDialog({ ...question, confirmLabel: t("teach.replace"), danger: true }))
    return store(lesson, true);
  // The form stays open, with what was typed.
  throw new Error(t("teach.left"));
}

async function intentPicker(value) {
  const { items } = await api.get("intents");
  const options = items.map(({ name, description }) => [name, intentName(name, description)]);
  return select([["", t("teach.choose")], ...options], { required: true, value });
}
