// System: how the desk is doing, and what it is made of.

import { addStyles } from "../../shared/dom.js";
import { tabbedPage } from "../tabbed-page.js";
import { audit } from "./audit.js";
import { graph } from "./graph.js";
import { servers } from "./servers.js";
import { usage } from "./usage.js";
import { t } from "./words.js";
import { workflows } from "./workflows.js";

const tabs = { usage, graph, servers, workflows, audit };

export async function open(view) {
  await addStyles("console/system/system.css");
  await tabbedPage(view, { page: "system", t, tabs, draw: (tab) => tab(view) });
}
