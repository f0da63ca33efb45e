// Knowledge: what the desk lacked, what it has been taught, and its documents.

import { addStyles, h } from "../../shared/dom.js";
import { load } from "../../shared/states.js";
import { linkTabs, pageHeader } from "../layout.js";
import { link } from "../routes.js";
import { documents } from "./documents.js";
import { lessons } from "./lessons.js";
import { unanswered } from "./unanswered.js";
import { t } from "./words.js";

const TABS = { unanswered, lessons, documents };

export async function open({ root, path, signal }) {
  await addStyles("console/knowledge/knowledge.css");
  const shown = Object.hasOwn(TABS, path[0]) ? path[0] : "unanswered";
  const tabs = Object.keys(TABS).map((name) => ({
    href: link("knowledge", name),
    text: t(`${name}.tab`),
    current: name === shown,
  }));
  const body = h("div.stack.knowledge");
  root.append(pageHeader(t("title")), linkTabs(t("title"), tabs), body);
  await load(body, () => TABS[shown](signal));
}
