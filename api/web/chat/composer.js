// Where a message is written. The draft outlasts a reload.

import { business } from "../shared/business.js";
import { fill, h } from "../shared/dom.js";
import { button, isSendKey } from "../shared/fields.js";
import { toast, toastError } from "../shared/toasts.js";
import { t } from "./words.js";

const touch = matchMedia("(pointer: coarse)");

export function composer({ draft, onSend }) {
  const label = t("composer.label");
  const box = h("textarea", {
    rows: 1,
    "aria-label": label,
    placeholder: label,
    enterkeyhint: "send",
    value: draft.get() ?? "",
    oninput,
    onfocus: fit,
    onkeydown: (event) => isSendKey(event) && onsubmit(event),
  });
  const send = button(t("composer.send"), { icon: "send", iconOnly: true, kind: "primary", type: "submit" });
  const excess = h("p.excess", { role: "status" });
  const element = h("form", { onsubmit }, excess, h("div.composer", box, send));
  const tooMany = () => [...box.value.trim()].length - business.message_characters;

  function oninput() {
    draft.set(box.value || null);
    fit();
  }

  function fit() {
    send.disabled = !box.value.trim() || tooMany() > 0;
    fill(excess, tooMany() > 0 && t("composer.too_long", { count: tooMany() }));
    box.style.height = "";
    if (box.value && box.scrollHeight) box.style.height = `${box.scrollHeight}px`;
  }

  function onsubmit(event) {
    event.preventDefault();
    if (send.disabled) return;
    onSend(box.value.trim());
    box.value = "";
    oninput();
    box.focus();
  }

  function write(text) {
    box.value = text;
    oninput();
    box.focus();
  }

  async function addMicrophone() {
    const { microphoneButton } = await import("./recorder.js");
    const onText = (text) => write([box.value.trimEnd(), text].filter(Boolean).join(" "));
    send.before(microphoneButton({ onText, onError: (message) => toast(message, "warn") }) ?? "");
  }

  if (business.voice) addMicrophone().catch(toastError);
  queueMicrotask(fit);
  return {
    element,
    /** Gives back a message that the service refused. */
    restore: (text) => write([text, box.value].filter(Boolean).join("\n")),
    // On a phone, focus would raise the keyboard over what there is to read.
    focus: () => touch.matches || box.focus(),
  };
}
