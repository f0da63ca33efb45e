// The frame around every page, and the opening of the page that the address names.

import { business, loadBusiness } from "../shared/business.js";
import { fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { emptyState, errorState, loadingState } from "../shared/states.js";
import { loadStrings } from "../shared/strings.js";
import { connection, onChange } from "./live.js";
import { countFor, navigation } from "./navigation.js";
import { PAGES } from "./pages.js";
import { currentRoute, link } from "./routes.js";
import { askToDiscard, forgetEdits, hasEdits } from "./unsaved.js";

const t = await loadStrings("console/strings/shell");

const main = h("main", { tabindex: "-1" });
const banners = h("aside.banners", { "aria-label": t("notices"), "aria-live": "polite" });
const announcer = h("div.visually-hidden", { role: "status" });
let sidebar = null;
let shown = null;
let waiting = null;
let isAsking = false;

export function drawShell(host) {
  sidebar = navigation();
  const skip = h("button.button.skip", { type: "button", onclick: () => main.focus() }, t("skip"));
  sidebar.element.prepend(skip);
  fill(host, h("div.shell", sidebar.element, h("div.stage", banners, main)), announcer);
  addEventListener("hashchange", leaveRoute);
  onChange(["counts"], announceArrivals);
  onChange(["counts"], drawFrame);
  onChange(["connection"], drawBanners);
  // If this fails, so has the stream, which names every topic when it is back.
  onChange(["settings"], () => businessChanged().catch(() => {}));
  drawBanners();
  showRoute();
}

export async function businessChanged() {
  const before = frameFacts();
  await loadBusiness();
  if (frameFacts() === before) return;
  drawBanners();
  drawFrame();
}

function frameFacts() {
  return `${business.sample} ${business.name}`;
}

async function leaveRoute() {
  if (isAsking) return;
  if (hasEdits()) {
    isAsking = true;
    const discards = await askToDiscard();
    isAsking = false;
    if (!discards) return history.pushState(null, "", shown.address);
  }
  forgetEdits();
  showRoute();
}

async function showRoute() {
  const { page, path, query } = currentRoute();
  if (shown) shown.address = location.href;
  if (shown?.page === page && shown.move) return shown.move({ path, query });
  const before = shown;
  before?.leaving.abort();
  // The Back button works behind a dialog, which would then stand over another page.
  for (const dialog of document.querySelectorAll("dialog.dialog[open]")) dialog.close();
  const mine = (shown = { page, address: location.href, leaving: new AbortController() });
  const { signal } = mine.leaving;
  const root = h("div.page");
  drawFrame();
  if (!PAGES.some(({ name }) => name === page)) return fill(main, h("div.page", noSuchPage()));
  // The loading state shows only for as long as the page is empty.
  fill(main, root, h("div.page-loading", loadingState()));
  if (before && (before.page !== page || document.activeElement === document.body)) main.focus();
  try {
    const { open } = await import(`./${page}/page.js`);
    if (signal.aborted) return;
    const move = await open({ root, path, query, signal });
    if (typeof move === "function") mine.move = move;
  } catch (error) {
    if (signal.aborted) return;
    // A browser never asks again for a module that failed to load.
    const retry = error.status !== undefined ? showRoute : () => location.reload();
    fill(main, h("div.page", h("h1", t(`pages.${page}`)), errorState(error, retry)));
  }
}

function drawFrame() {
  sidebar.draw(shown.page);
  const count = countFor(PAGES[0]);
  const page = t.has(`pages.${shown.page}`) ? t(`pages.${shown.page}`) : t("console");
  document.title = `${count ? `(${count}) ` : ""}${page} · ${business.name}`;
}

function drawBanners() {
  fill(
    banners,
    connection === "lost" && h("p.banner.lost", icon("alert"), t("lost")),
    business.sample &&
      h("p.banner", h("span", t("sample"), " ", h("a", { href: link("settings") }, t("leave_sample")))),
  );
}

function announceArrivals() {
  const count = countFor(PAGES[0]);
  if (waiting !== null && count > waiting) fill(announcer, t("arrived", { count }));
  waiting = count;
}

function noSuchPage() {
  const action = h("a.button", { href: link("inbox") }, t("pages.inbox"));
  return emptyState({ icon: "search", title: t("no_page"), text: t("no_page_text"), action });
}
