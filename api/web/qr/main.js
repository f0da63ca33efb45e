// A sheet to print for each location, with the QR code that opens the chat there.

import { address } from "../shared/api.js";
import { business, isOnlyOnThisMachine, loadBusiness } from "../shared/business.js";
import { h } from "../shared/dom.js";
import { button } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { languageButton } from "../shared/preferences.js";
import { emptyState, load, notice } from "../shared/states.js";
import { loadStrings, nameOf } from "../shared/strings.js";

const t = await loadStrings("qr/strings");

load(document.getElementById("page"), async () => {
  await loadBusiness();
  document.title = `${t("title")} · ${business.name}`;
  const asked = new URLSearchParams(location.search).get("location");
  const places = business.locations.filter(({ id }) => !asked || id === asked);
  const print = button(t("print"), { icon: "print", kind: "primary", onclick: () => window.print() });
  const all = h("a.button", { href: address("qr") }, t("show_all"));
  return [
    h(
      "header.stack",
      h("div.row.wrap", h("h1.grow", t("title")), languageButton(), places.length > 0 && print),
      h("p.muted", t("purpose")),
      isOnlyOnThisMachine() && notice(t("local_only", { address: business.public_url }), "warn"),
    ),
    h(
      "main",
      places.length
        ? places.map(sheet)
        : emptyState({ icon: "pin", title: t("unknown", { id: asked }), action: all }),
    ),
  ];
});

function sheet(place) {
  const code = address(`locations/${encodeURIComponent(place.id)}/qr`);
  const target = `${business.public_url}/?${new URLSearchParams({ location: place.id })}`;
  return h(
    "section.sheet",
    h("span.mark", icon("bell")),
    h("h2", business.name),
    nameOf(place) !== business.name && h("p.sheet-place", nameOf(place)),
    h("img", { src: code, alt: t("code_for", { name: nameOf(place) }), width: 240, height: 240 }),
    h("p.sheet-call", t("call")),
    h("p", t(business.rooms.length ? "uses_with_rooms" : "uses")),
    h("a.small-text", { href: target }, target),
    business.sample && h("p.muted.small-text", t("sample_note")),
    h("a.button.small", { href: code, download: `${place.id}.svg` }, icon("download"), t("download")),
  );
}
