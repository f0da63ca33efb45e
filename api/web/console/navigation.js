// The sidebar, which on a phone is a tab bar with a sheet for the rest.

import { business } from "../shared/business.js";
import { fill, h } from "../shared/dom.js";
import { button } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { languageButton, themeButton } from "../shared/preferences.js";
import { loadStrings } from "../shared/strings.js";
import { countBadge } from "./layout.js";
import { counts } from "./live.js";
import { PAGES } from "./pages.js";
import { link } from "./routes.js";
import { me, signOut } from "./session.js";

const t = await loadStrings("console/strings/shell");

export function countFor(page) {
  return (page.counts ?? []).reduce((sum, topic) => sum + (counts[topic] ?? 0), 0);
}

export function navigation() {
  const name = h("strong");
  const entries = PAGES.map((page) => {
    const count = h("span.nav-count");
    const label = h("span.nav-label", t(`pages.${page.name}`));
    return { page, count, anchor: h("a.nav-link", { href: link(page.name) }, icon(page.icon), label, count) };
  });
  const more = h(
    "button.nav-link.nav-more",
    { type: "button", "aria-expanded": "false", onclick: () => unfold(!element.matches(".unfolded")) },
    icon("menu"),
    h("span.nav-label", t("more_pages")),
  );
  const element = h(
    "header.sidebar",
    { onkeydown: (event) => event.key === "Escape" && unfold(false) },
    h("div.brand", h("span.mark", icon("bell")), h("div", name, h("span.muted", t("console")))),
    h(
      "nav",
      { "aria-label": t("console") },
      entries.map(({ anchor }) => anchor),
      more,
    ),
    h(
      "div.sidebar-foot",
      h("a.nav-link", { href: "./", target: "_blank" }, icon("external"), t("open_chat")),
      h("div.row", languageButton(), themeButton()),
      h(
        "div.row.signed-in",
        icon("key"),
        h("span.grow.clipped", me.id),
        button(t("sign_out"), { icon: "sign-out", kind: "quiet", small: true, onclick: () => signOut() }),
      ),
    ),
  );

  function unfold(open) {
    element.classList.toggle("unfolded", open);
    more.setAttribute("aria-expanded", String(open));
  }
  document.addEventListener("click", ({ target }) => {
    if (!element.contains(target) || target.closest("a")) unfold(false);
  });

  function draw(current) {
    fill(name, business.name);
    for (const { page, anchor, count } of entries) {
      anchor.ariaCurrent = page.name === current ? "page" : null;
      fill(count, countBadge(countFor(page)));
    }
  }
  return { element, draw };
}
