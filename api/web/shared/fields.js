// The small parts that pages are made of.

import { h, uid } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./strings.js";
import { toastError } from "./toasts.js";

// The key code that a browser gives any key that an input method has taken.
const TAKEN_BY_INPUT_METHOD = 229;
const DAY_MS = 86_400_000;

/** While an async `onclick` runs, the button is busy and ignores presses. What it throws becomes a toast. */
export function button(label, { icon: name, kind, small, iconOnly, onclick, ...attributes } = {}) {
  const node = h(
    "button.button",
    { type: "button", ...(iconOnly && { "aria-label": label, title: label }), ...attributes },
    name && icon(name),
    !iconOnly && h("span", label),
  );
  node.classList.add(...[kind, small && "small", iconOnly && "icon-only"].filter(Boolean));
  if (onclick)
    node.addEventListener("click", (event) => whileBusy(node, () => onclick(event)).catch(toastError));
  return node;
}

/** A small, quiet one, for a row of a list. */
export function iconButton(label, icon, onclick) {
  return button(label, { icon, iconOnly: true, kind: "quiet", small: true, onclick });
}

/** Ignores the second click of a double click, which may land on whatever has taken the first one's place. */
export function firstClick(onclick) {
  return (event) => (event.detail > 1 ? undefined : onclick(event));
}

/** Not `disabled`, which would drop the keyboard's focus. */
export async function whileBusy(node, work) {
  if (node.hasAttribute("aria-busy")) return;
  const result = work();
  if (!(result instanceof Promise)) return result;
  node.setAttribute("aria-busy", "true");
  try {
    return await result;
  } finally {
    node.removeAttribute("aria-busy");
  }
}

export function field(label, control, { hint } = {}) {
  control.id ||= uid();
  const note = hint && h("p.hint", { id: uid() }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  const caption = h("label", { for: control.id }, label);
  return control.type === "checkbox"
    ? h("div.field.tick", control, caption, note)
    : h("div.field", caption, control, note);
}

/** A new start takes the end along, so that the length stays. Both are of type time or datetime-local. */
export function endFollowsStart(start, end) {
  let before = start.valueAsNumber;
  start.addEventListener("input", () => {
    if (!start.value) return;
    const moved = end.valueAsNumber + start.valueAsNumber - before;
    if (!Number.isNaN(moved)) end.valueAsNumber = end.type === "time" ? (moved + DAY_MS) % DAY_MS : moved;
    before = start.valueAsNumber;
  });
}

/** Safari ends a composition before the Enter that ends it, so `isComposing` alone is not enough. */
export function isSendKey({ key, shiftKey, isComposing, keyCode }) {
  return key === "Enter" && !shiftKey && !isComposing && keyCode !== TAKEN_BY_INPUT_METHOD;
}

export function select(options, properties = {}) {
  return h(
    "select",
    properties,
    options.map(([value, label]) => h("option", { value }, label)),
  );
}

export function badge(text, tone) {
  return h("span.badge", { class: tone }, text);
}

export function stars(count) {
  const each = [1, 2, 3, 4, 5].map((number) =>
    h("span", { class: number <= Math.round(count) && "lit" }, icon("star")),
  );
  return h("span.stars", { role: "img", "aria-label": t("stars", { count }) }, each);
}

/** [[label, value], …]; a pair with no value is left out. */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value || value === 0);
  return h(
    "dl.facts",
    given.map(([label, value]) => [h("dt", label), h("dd", value)]),
  );
}

export function table(headings, rows, { label } = {}) {
  const head = h(
    "tr",
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  const body = rows.map((row) =>
    row instanceof Node
      ? row
      : h(
          "tr",
          row.map((cell) => h("td", [cell])),
        ),
  );
  return h(
    "div.table-wrap",
    { tabindex: 0, role: label && "region", "aria-label": label },
    h("table", h("thead", head), h("tbody", body)),
  );
}
