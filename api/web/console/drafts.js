// Text that staff have typed and not yet sent. It outlives a redraw, a visit to another page and a reload.

import { h } from "../shared/dom.js";
import { session } from "../shared/storage.js";

const DRAFTS = "staff-drafts";

export function draftBox(name, props, suggested = "") {
  const box = h("textarea", { ...props, oninput: () => keep(name, box.value) });
  box.value = session.get(DRAFTS)?.[name] ?? suggested;
  return box;
}

/** Whatever was typed while `sent` was on its way stays in the box. */
export function clearDraft(name, box, sent) {
  box.value = box.value.startsWith(sent) ? box.value.slice(sent.length) : box.value;
  keep(name, box.value || undefined);
}

export function forgetDrafts() {
  session.remove(DRAFTS);
}

function keep(name, text) {
  session.set(DRAFTS, { ...session.get(DRAFTS), [name]: text });
}
