// Settings: the business, set up with no editor and no restart.

import { addStyles, h } from "../../shared/dom.js";
import { notice } from "../../shared/states.js";
import { tabbedPage } from "../tabbed-page.js";
import { automation } from "./automation.js";
import { general } from "./general.js";
import { keys } from "./keys.js";
import { locations } from "./locations.js";
import { replies } from "./replies.js";
import { rooms } from "./rooms.js";
import { Settings } from "./saving.js";
import { topics } from "./topics.js";
import { website } from "./website.js";
import { t } from "./words.js";

const tabs = { general, locations, rooms, topics, replies, website, automation, keys };

export async function open(view) {
  await addStyles("console/settings/settings.css");
  await tabbedPage(view, { page: "settings", t, tabs, draw });
}

async function draw(tab) {
  const settings = await Settings.read();
  const { problem } = settings.values;
  return [problem && notice([h("strong", t("broken")), h("div", problem)], "warn"), await tab(settings)];
}
