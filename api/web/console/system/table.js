// A table whose rows become small cards on a phone, each cell with its heading.

import { h } from "../../shared/dom.js";
import { table } from "../../shared/fields.js";

export function foldingTable(headings, rows, label) {
  const cell = (content, column) =>
    h("td", column > 0 && h("span.cell-heading", headings[column]), [content]);
  const asRow = (cells) => h("tr", cells.map(cell));
  const element = table(headings, rows.map(asRow), { label });
  element.classList.add("folding");
  return Object.assign(element, {
    addRows: (more) => element.querySelector("tbody").append(...more.map(asRow)),
  });
}
