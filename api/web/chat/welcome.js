// What a new conversation opens with: the owner's greeting, and ways to begin.

import { business } from "../shared/business.js";
import { h } from "../shared/dom.js";
import { firstClick } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { language } from "../shared/strings.js";
import { visitRating } from "./rating.js";
import { t } from "./words.js";

export function welcome(say) {
  const openers = [
    business.rooms.length > 0 && ["calendar", "book"],
    ["clock", "hours"],
    // Only the sample is known to have a document on refunds.
    business.sample ? ["book", "refunds"] : ["spark", "abilities"],
    ["user", "person"],
  ].filter(Boolean);
  const opener = ([picture, name]) => {
    const words = t(`welcome.openers.${name}`);
    return h(
      "button.opener",
      { type: "button", onclick: firstClick(() => say(words)) },
      icon(picture),
      words,
    );
  };
  return h(
    "div.welcome",
    h("span.mark", icon("bell")),
    h("h2", t("welcome.title")),
    h("p.greeting", business.greeting[language] || t("welcome.greeting", { name: business.name })),
    h("div.openers", openers.map(opener)),
    visitRating(say),
  );
}
