// Arguments and results, which may have any shape, as text.

import { h } from "../shared/dom.js";

export function jsonBlock(value) {
  return h("pre", typeof value === "string" ? value : JSON.stringify(value, null, 2));
}
