// The strings and styles of import and export.

import { addStyles } from "../../shared/dom.js";
import { formatNumber, loadStrings } from "../../shared/strings.js";

export const [t] = await Promise.all([
  loadStrings("console/transfer/strings"),
  addStyles("console/transfer/transfer.css"),
]);

export function counted(key, count) {
  return t(key, { count, number: formatNumber(count) });
}
