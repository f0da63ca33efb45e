// Brief news that needs no answer.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./strings.js";

// There from the start, since a screen reader only announces changes to a region that it already knows.
const tray = h("div.toasts", { "aria-live": "polite" });
document.body.append(tray);

export function toast(text, tone = "good") {
  const isTrouble = tone === "bad" || tone === "warn";
  const node = h(
    "div.toast",
    { class: tone, onclick: () => node.remove() },
    icon(isTrouble ? "alert" : "check"),
    h("span", text),
  );
  // A modal dialog covers everything outside itself.
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  if (dialog && !dialog.contains(tray)) {
    dialog.append(tray);
    dialog.addEventListener("close", () => document.body.append(tray), { once: true });
  }
  tray.append(node);
  setTimeout(() => node.remove(), isTrouble ? 9000 : 4000);
}

export function toastError(error) {
  if (error?.name !== "AbortError") toast(messageOf(error), "bad");
}

/** The words for an error. One that is a fault in the page goes to the browser's console instead. */
export function messageOf(error) {
  if (typeof error === "string") return error;
  if (error?.name === "Error") return error.message;
  console.error(error);
  return t("problems.page");
}
