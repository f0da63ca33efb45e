// Knowledge: what the desk lacked, what it has been taught, and its documents.

import { addStyles } from "../../shared/dom.js";
import { tabbedPage } from "../tabbed-page.js";
import { documents } from "./documents.js";
import { lessons } from "./lessons.js";
import { unanswered } from "./unanswered.js";
import { t } from "./words.js";

const tabs = { unanswered, lessons, documents };

export async function open(view) {
  await addStyles("console/knowledge/knowledge.css");
  await tabbedPage(view, { page: "knowledge", t, tabs, draw: (tab) => tab(view.signal) });
}
