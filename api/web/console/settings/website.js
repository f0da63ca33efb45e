// The ways in: the widget on the owner's sites, and a QR code for each location.

import { address } from "../../shared/api.js";
import { business, isOnlyOnThisMachine } from "../../shared/business.js";
import { h } from "../../shared/dom.js";
import { field } from "../../shared/fields.js";
import { icon } from "../../shared/icons.js";
import { notice } from "../../shared/states.js";
import { nameOf } from "../../shared/strings.js";
import { panel } from "../layout.js";
import { copyable } from "./copyable.js";
import { settingsForm } from "./saving.js";
import { t } from "./words.js";

export function website(settings) {
  const sites = h("textarea", {
    rows: 3,
    spellcheck: "false",
    placeholder: "https://www.example.com",
    value: settings.values.allowed_sites.join("\n"),
  });
  const read = () => ({ allowed_sites: (sites.value.match(/[^\s,，]+/g) ?? []).map(originOf) });
  const codes = settings.values.locations.map((place) =>
    h(
      "a.button",
      { href: address("qr", { location: place.id }), target: "_blank" },
      icon("qr"),
      nameOf(place),
    ),
  );
  return [
    isOnlyOnThisMachine() && notice(t("website.local", { address: business.public_url })),
    settingsForm(
      settings,
      { title: t("website.widget"), hint: t("website.widget_hint"), read },
      copyable(`<script src="${business.public_url}/widget.js" async></script>`),
      field(t("website.sites"), sites, { hint: t("website.sites_hint") }),
    ),
    panel(t("website.codes"), { hint: t("website.codes_hint") }, h("div.row.wrap", codes)),
  ];
}

/** People paste a page's address, or leave out the scheme. */
function originOf(typed) {
  try {
    return new URL(typed.includes("://") ? typed : `https://${typed}`).origin;
  } catch {
    return typed;
  }
}
