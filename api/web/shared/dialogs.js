// Modal dialogs. The browser's own element keeps the focus inside, and gives it back.

import { fill, h, uid } from "./dom.js";
import { button, whileBusy } from "./fields.js";
import { notice } from "./states.js";
import { t } from "./strings.js";
import { messageOf, toastError } from "./toasts.js";

export function openDialog({ title, body, actions, wide }) {
  const heading = h("h2", { id: uid() }, title);
  const close = button(t("close"), {
    icon: "close",
    iconOnly: true,
    kind: "quiet",
    onclick: () => dialog.close(),
  });
  const dialog = h(
    "dialog.dialog",
    { class: wide && "wide", "aria-labelledby": heading.id },
    h("div.dialog-head", heading, close),
    h("div.dialog-body", [body]),
    actions && h("div.dialog-actions", actions),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  const first = dialog.querySelector("input:enabled, select:enabled, textarea:enabled");
  (dialog.querySelector("[autofocus]") ?? first)?.focus();
  return dialog;
}

/**
 * Resolves to what `submit` returns, or to undefined if dismissed. An error keeps it open, with its input.
 * Dismissing it does not call back a request that has gone, so it then resolves once that has ended.
 */
export function formDialog({
  title,
  body,
  submitLabel = t("save"),
  cancelLabel = t("cancel"),
  danger,
  wide,
  startsOnCancel,
  submit,
}) {
  return new Promise((resolve) => {
    const trouble = h("div.trouble");
    // A refusal was of the values as they were.
    const oninput = () => fill(trouble);
    const form = h("form.stack", { id: uid(), onsubmit, oninput }, [body], trouble);
    const go = button(submitLabel, { kind: danger ? "danger" : "primary", type: "submit", form: form.id });
    const cancel = button(cancelLabel, { autofocus: startsOnCancel, onclick: () => dialog.close() });
    const dialog = openDialog({ title, body: form, actions: [cancel, go], wide });
    let submitting;
    dialog.addEventListener("close", () => resolve(submitting));

    async function attempt() {
      try {
        const result = await submit();
        resolve(result);
        dialog.close();
        return result;
      } catch (error) {
        if (!dialog.open) return void toastError(error);
        fill(trouble, notice(messageOf(error), "bad")).scrollIntoView({ block: "nearest" });
      }
    }

    function onsubmit(event) {
      event.preventDefault();
      whileBusy(go, () => (submitting = attempt()));
    }
  });
}

export async function confirmDialog({ title, text, confirmLabel = t("yes"), danger }) {
  const body = text && h("p", text);
  return Boolean(await formDialog({ title, body, submitLabel: confirmLabel, danger, submit: () => true }));
}
