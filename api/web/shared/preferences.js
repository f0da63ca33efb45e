// The reader's own choice of language and theme. Without one, the browser's settings hold.

import { button, iconButton } from "./fields.js";
import { icon } from "./icons.js";
import { local } from "./storage.js";
import { language, LANGUAGES, setLanguage, t } from "./strings.js";

const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");
const theme = () => root.dataset.theme ?? (system.matches ? "dark" : "light");

const chosen = local.get("theme") ?? new URLSearchParams(location.search).get("theme");
if (chosen === "light" || chosen === "dark") root.dataset.theme = chosen;

export function languageButton() {
  const codes = Object.keys(LANGUAGES);
  const next = codes[(codes.indexOf(language) + 1) % codes.length];
  const onclick = () => setLanguage(next);
  return button(LANGUAGES[next].name, { icon: "globe", kind: "quiet", small: true, lang: next, onclick });
}

export function themeButton() {
  const iconName = () => (theme() === "dark" ? "sun" : "moon");
  const node = iconButton(t("switch_theme"), iconName(), onclick);
  function onclick() {
    root.dataset.theme = theme() === "dark" ? "light" : "dark";
    local.set("theme", root.dataset.theme);
    node.replaceChildren(icon(iconName()));
  }
  return node;
}
