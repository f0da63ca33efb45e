// System: how the desk is doing, and what it is made of.

import { addStyles, h } from "../../shared/dom.js";
import { load } from "../../shared/states.js";
import { linkTabs, pageHeader } from "../layout.js";
import { link } from "../routes.js";
import { audit } from "./audit.js";
import { graph } from "./graph.js";
import { servers } from "./servers.js";
import { usage } from "./usage.js";
import { t } from "./words.js";
import { workflows } from "./workflows.js";

const TABS = { usage, graph, servers, workflows, audit };

export async function open({ root, path, query, signal }) {
  await addStyles("console/system/system.css");
  const shown = Object.hasOwn(TABS, path[0]) ? path[0] : "usage";
  const tabs = Object.keys(TABS).map((name) => ({
    href: link("system", name),
    text: t(`${name}.tab`),
    current: name === shown,
  }));
  const body = h("div.stack.system");
  root.append(pageHeader(t("title")), linkTabs(t("title"), tabs), body);
  await load(body, () => TABS[shown]({ query, signal }));
}
