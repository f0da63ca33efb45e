// Asks before edits that were not saved are left behind.

import { formDialog } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { loadStrings } from "../shared/strings.js";

const t = await loadStrings("console/strings/shell");
const guarded = new Map();

export function guardEdits(form, isEdited) {
  guarded.set(form, isEdited);
}

export function hasEdits() {
  return [...guarded].some(([form, isEdited]) => form.isConnected && isEdited());
}

export function forgetEdits() {
  guarded.clear();
}

export function askToDiscard() {
  return formDialog({
    title: t("unsaved.title"),
    body: h("p", t("unsaved.text")),
    submitLabel: t("unsaved.discard"),
    cancelLabel: t("unsaved.stay"),
    danger: true,
    submit: () => true,
  });
}

addEventListener("beforeunload", (event) => hasEdits() && event.preventDefault());
