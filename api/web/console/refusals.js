// The desk's refusals, in the reader's language.

import { loadStrings } from "../shared/strings.js";

const t = await loadStrings("console/strings/shell");

/** One that has no wording here keeps the server's. */
export function reworded(error) {
  if (t.has(`refusals.${error.code}`)) error.message = t(`refusals.${error.code}`);
  return error;
}
