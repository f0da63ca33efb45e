// The inbox by keyboard.

import { openDialog } from "../../shared/dialogs.js";
import { h } from "../../shared/dom.js";
import { facts } from "../../shared/fields.js";
import { local } from "../../shared/storage.js";
import { loadStrings } from "../../shared/strings.js";

const t = await loadStrings("console/strings/inbox");

const OFF = "shortcuts-off";
const TYPED_INTO = "input, textarea, select";
const KEYS = {
  j: "next",
  k: "previous",
  a: "allow",
  d: "deny",
  e: "edit",
  r: "reply",
  x: "finish",
  "?": "help",
};

/** `actions()` says what each action means at the moment of the key press. */
export function listenForKeys(actions, signal) {
  // Someone whose box has gone may still be typing. Their letters mean nothing until they show that they know.
  let box = null;
  const entered = ({ target }) => target.matches(TYPED_INTO) && (box = target);
  const left = ({ key }) => (!key || key === "Escape" || key === "Tab") && (box = null);
  const early = { signal, capture: true };
  for (const kind of ["focusin", "input"]) document.addEventListener(kind, entered, early);
  for (const kind of ["pointerdown", "submit", "keydown"]) document.addEventListener(kind, left, early);

  const pressed = (event) => {
    const name = box?.isConnected !== false && KEYS[event.key];
    if (!name || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || local.get(OFF))
      return;
    if (event.target.closest("input, textarea, select, form") || document.querySelector("dialog[open]"))
      return;
    // A key that is held down may move through the list, and nothing else.
    if (event.repeat && name !== "next" && name !== "previous") return;
    const action = { help: showShortcuts, ...actions() }[name];
    if (!action) return;
    event.preventDefault();
    action();
  };
  document.addEventListener("keydown", pressed, { signal });
}

export function keyHints(...names) {
  const keyOf = (name) => Object.keys(KEYS).find((key) => KEYS[key] === name);
  return h(
    "p.key-hints",
    { hidden: Boolean(local.get(OFF)) },
    [...names, "next", "previous"].map((name) => h("span", h("kbd", keyOf(name)), t(`keys.${name}`))),
  );
}

export function showShortcuts() {
  const onchange = ({ target }) => {
    local.set(OFF, !target.checked);
    for (const hints of document.querySelectorAll(".key-hints")) hints.hidden = !target.checked;
  };
  const rows = Object.entries(KEYS).map(([key, name]) => [h("kbd", key), t(`keys.${name}`)]);
  const toggle = h(
    "label.row",
    h("input", { type: "checkbox", checked: !local.get(OFF), onchange }),
    t("keys.on"),
  );
  openDialog({
    title: t("keys.help"),
    body: h("div.stack", facts(rows), h("p.muted", t("keys.safe")), toggle),
  });
}
