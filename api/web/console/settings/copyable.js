// Text that is meant to be pasted elsewhere.

import { h } from "../../shared/dom.js";
import { button } from "../../shared/fields.js";
import { toast } from "../../shared/toasts.js";
import { t } from "./words.js";

export function copyable(text) {
  const shown = h("pre.grow", text);

  async function copy() {
    getSelection().selectAllChildren(shown);
    // Pages served over plain HTTP have no clipboard object.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else if (!document.execCommand("copy")) return;
    toast(t("copied"));
  }

  return h("div.row", shown, button(t("copy"), { icon: "copy", small: true, onclick: copy }));
}
