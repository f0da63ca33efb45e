// The pieces that pages are laid out with.

import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { loadStrings } from "../shared/strings.js";
import { formatDateTime, timeAgo } from "../shared/time.js";

const t = await loadStrings("console/strings/shell");

const TYPING_PAUSE_MS = 250;
const TICK_MS = 30_000;

export function pageHeader(title, ...actions) {
  return h("div.page-header", h("h1", title), h("div.row.wrap", actions));
}

export function linkTabs(label, tabs) {
  const tab = ({ href, text, current, count }) =>
    h("a", { href, "aria-current": current ? "page" : null }, text, countBadge(count));
  return h("nav.link-tabs", { "aria-label": label }, tabs.map(tab));
}

export function countBadge(count) {
  return count > 0 && h("span.count", count > 99 ? "99+" : String(count));
}

export function panel(title, ...children) {
  const { actions, hint } = children[0]?.constructor === Object ? children.shift() : {};
  const heading = h("div.grow", h("h2", title), hint && h("p.muted.small-text", hint));
  return h(
    "section.card.panel",
    h("div.panel-head", heading, actions && h("div.row.wrap", actions)),
    children,
  );
}

export function statTile(label, value, note) {
  return h("div.card.stat", h("span.muted", label), h("strong", value), note && h("span.stat-note", note));
}

export function searchBox(label, value, onSearch) {
  let timer;
  const typed = (event) => {
    clearTimeout(timer);
    if (event.isComposing) return;
    timer = setTimeout(() => input.isConnected && onSearch(input.value.trim()), TYPING_PAUSE_MS);
  };
  const input = h("input", { type: "search", "aria-label": label, placeholder: label, maxlength: "200" });
  input.value = value ?? "";
  input.addEventListener("input", typed);
  input.addEventListener("compositionend", typed);
  // For when Back or a link changes the search.
  const show = (text = "") => input === document.activeElement || (input.value = text);
  return Object.assign(h("div.search-box", icon("search"), input), { show });
}

export function detailHeader({ back, title, note, actions }) {
  return h(
    "div.detail-head",
    h("a.button.quiet.icon-only.back", { href: back, "aria-label": t("back") }, icon("left")),
    h("div.grow", h("h2", title), note && h("div.detail-note", note)),
    actions && h("div.row.wrap", actions),
  );
}

/** One row of a list: a mark, two lines, and what stands at its end. */
export function listRow({ href, current, mark, title, text, end, tags }) {
  return h(
    "a.list-row",
    { href, "aria-current": current ? "true" : null },
    mark,
    h(
      "span.list-row-body",
      h("span.list-row-top", h("strong.clipped", title), end && h("span.list-row-end", end)),
      text && h("span.list-row-text", text),
      tags?.some(Boolean) && h("span.list-row-tags", tags),
    ),
  );
}

export function iconMark(name, tone) {
  return h("span.avatar", { class: tone }, icon(name));
}

export function initialMark(name) {
  return h("span.avatar", { "aria-hidden": "true" }, [...name.trim()][0]?.toUpperCase() ?? "?");
}

/** "5 minutes ago", kept true while it is on the page. */
export function ago(instant) {
  return h("time.ago", { datetime: instant, title: formatDateTime(instant) }, timeAgo(instant));
}

setInterval(() => {
  for (const time of document.querySelectorAll("time.ago")) time.textContent = timeAgo(time.dateTime);
}, TICK_MS);
