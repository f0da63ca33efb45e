// Settings: the business, set up with no editor and no restart.

import { addStyles, fill, h } from "../../shared/dom.js";
import { load, notice } from "../../shared/states.js";
import { linkTabs, pageHeader } from "../layout.js";
import { link } from "../routes.js";
import { automation } from "./automation.js";
import { general } from "./general.js";
import { keys } from "./keys.js";
import { locations } from "./locations.js";
import { replies } from "./replies.js";
import { rooms } from "./rooms.js";
import { Settings } from "./saving.js";
import { website } from "./website.js";
import { t } from "./words.js";

const TABS = { general, locations, rooms, replies, website, automation, keys };

export async function open({ root, path }) {
  await addStyles("console/settings/settings.css");
  const shown = Object.hasOwn(TABS, path[0]) ? path[0] : "general";
  const tabs = Object.keys(TABS).map((name) => ({
    href: link("settings", name),
    text: t(`${name}.tab`),
    current: name === shown,
  }));
  const body = h("div.stack.settings");
  fill(root, pageHeader(t("title")), linkTabs(t("title"), tabs), body);
  await load(body, async () => {
    const settings = await Settings.read();
    const { problem } = settings.values;
    const broken = problem && notice([h("strong", t("broken")), h("div", problem)], "warn");
    return [broken, await TABS[shown](settings)];
  });
}
