// A list whose entries each have their own buttons.

import { addStyles, h } from "../shared/dom.js";
import { iconButton } from "../shared/fields.js";
import { t } from "../shared/strings.js";
import { formatDateTime } from "../shared/time.js";

await addStyles("console/entries.css");

export const editButton = (name, onclick) => iconButton(t("edit_named", { name }), "edit", onclick);
export const removeButton = (name, onclick) => iconButton(t("remove_named", { name }), "trash", onclick);

export function entry({ mark, title, text, notes, actions }) {
  return h(
    "li.entry-row",
    mark,
    h(
      "div.entry-body",
      h("strong.entry-title", title),
      text && h("p.words", text),
      notes?.some(Boolean) && h("div.entry-notes", notes.filter(Boolean).map(note)),
    ),
    actions && h("div.entry-actions", actions),
  );
}

export function entries(items) {
  return h("ul.list.entries", items);
}

/** After a redraw has removed the button that had the focus, the keyboard goes on from the list. */
export function keepFocusIn(container) {
  container.tabIndex = -1;
  // A dialog gives the focus back as it closes.
  setTimeout(() => document.activeElement === document.body && container.focus({ preventScroll: true }), 50);
}

function note(content) {
  return content instanceof Node ? content : h("span", content);
}

/** A comment or a message, as an item of a list. */
export function writtenEntry(author, at, text) {
  const when = h("span.list-row-end.entry-when", formatDateTime(at));
  return h("li", h("div.entry", h("div.row", h("strong", author), when), h("p.words", text)));
}
