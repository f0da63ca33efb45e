// What locations and rooms share: a list, and a dialog that adds, edits or removes one.

import { formDialog, openDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { button, field } from "../../shared/fields.js";
import { emptyState } from "../../shared/states.js";
import { nameOf } from "../../shared/strings.js";
import { editButton, entries, entry, keepFocusIn, removeButton } from "../entries.js";
import { iconMark, panel } from "../layout.js";
import { LANGUAGE_CODES, t } from "./words.js";

/**
 * `key` is the setting. `editor(item)` gives `{ body, read }` for all but the names, `notes(item)` what the
 * list shows, and `obstacle(item)` why it cannot be removed, if it cannot.
 */
export function namedList(settings, { key, icon, editor, notes, obstacle }) {
  const list = h("div");

  function draw() {
    const items = settings.values[key];
    const none = () => emptyState({ icon, title: t(`${key}.none`), text: t(`${key}.none_text`) });
    fill(list, items.length ? entries(items.map(row)) : none());
  }

  async function ask(dialog, change) {
    const submit = () => settings.save((values) => ({ [key]: change(values[key]) }));
    await formDialog({ ...dialog, submit });
    draw();
    keepFocusIn(list);
  }

  function edit(item = {}) {
    const parts = [namesEditor(item), editor(item)];
    const title = item.id ? t("edit_named", { name: nameOf(item) }) : t(`${key}.add`);
    return ask({ title, wide: true, body: parts.map((part) => part.body) }, (items) => {
      const edited = Object.assign({ ...item }, ...parts.map((part) => part.read()));
      if (items.some(({ id }) => id === item.id))
        return items.map((each) => (each.id === item.id ? edited : each));
      return [...items, { id: unusedId(edited.name, items), ...edited }];
    });
  }

  function remove(item) {
    const title = t("remove_named", { name: nameOf(item) });
    const why = obstacle?.(item);
    if (why) return openDialog({ title, body: h("p", why) });
    const dialog = { title, body: h("p", t(`${key}.remove_text`)), submitLabel: t("delete"), danger: true };
    return ask(dialog, (items) => items.filter(({ id }) => id !== item.id));
  }

  function row(item) {
    const name = nameOf(item);
    return entry({
      mark: iconMark(icon),
      title: name,
      notes: notes(item),
      actions: [editButton(name, () => edit(item)), removeButton(name, () => remove(item))],
    });
  }

  draw();
  const add = button(t(`${key}.add`), { icon: "plus", small: true, kind: "primary", onclick: () => edit() });
  return panel(t(`${key}.tab`), { hint: t(`${key}.hint`), actions: add }, list);
}

function namesEditor({ name = "", names = {} }) {
  const main = h("input", { required: true, maxlength: 200, value: name });
  const others = LANGUAGE_CODES.map((code) => [
    code,
    h("input", { maxlength: 200, lang: code, value: names[code] ?? "" }),
  ]);
  const typed = () => others.map(([code, input]) => [code, input.value.trim()]);
  return {
    body: h(
      "div.form-grid.names",
      field(t("name"), main),
      others.map(([code, input]) => field(t("name_in", { language: t(`languages.${code}`) }), input)),
    ),
    read: () => ({
      name: main.value,
      names: Object.fromEntries(
        [...new Map([...Object.entries(names), ...typed()])].filter(([, text]) => text),
      ),
    }),
  };
}

/** It is kept through every renaming, since bookings and QR codes hold it. */
function unusedId(name, items) {
  const words = name
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .match(/[\p{L}\p{N}]+/gu) ?? ["new"];
  const stem = [...words.join("-")].slice(0, 40).join("");
  let id = stem;
  for (let number = 2; items.some((item) => item.id === id); number++) id = `${stem}-${number}`;
  return id;
}
