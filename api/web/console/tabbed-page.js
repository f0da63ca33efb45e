// A page whose tabs are at #/PAGE/TAB.

import { fill, h } from "../shared/dom.js";
import { load } from "../shared/states.js";
import { linkTabs, pageHeader } from "./layout.js";
import { link } from "./routes.js";

/** `tabs` holds a function for each, by name. `draw(tab)` calls the one that is shown, and gives its content. */
export function tabbedPage({ root, path }, { page, t, tabs, draw }) {
  const names = Object.keys(tabs);
  const shown = names.includes(path[0]) ? path[0] : names[0];
  const tab = (name) => ({ href: link(page, name), text: t(`${name}.tab`), current: name === shown });
  const body = h("div.stack", { class: page });
  fill(root, pageHeader(t("title")), linkTabs(t("title"), names.map(tab)), body);
  return load(body, () => draw(tabs[shown]));
}
