// What stands in for content that is on its way, absent or out of reach.

import { fill, h } from "./dom.js";
import { button } from "./fields.js";
import { icon } from "./icons.js";
import { t } from "./strings.js";
import { messageOf } from "./toasts.js";

const NOTICE_ICONS = { good: "check", warn: "alert", bad: "alert", info: "info" };
const latestLoads = new WeakMap();

export function loadingState() {
  return h(
    "div.loading",
    { role: "status" },
    h("span.visually-hidden", t("loading")),
    h("i"),
    h("i"),
    h("i"),
  );
}

export function emptyState({ icon: name = "inbox", title, text, action }) {
  return h(
    "div.state",
    h("span.state-icon", icon(name)),
    title && h("p.state-title", title),
    text && h("p.muted", text),
    action,
  );
}

/** Nothing for a request that the page itself gave up. */
export function errorState(error, retry) {
  if (error?.name === "AbortError") return null;
  const action = retry && button(t("retry"), { icon: "refresh", onclick: () => retry() });
  const state = emptyState({ icon: "alert", title: t("not_loaded"), text: messageOf(error), action });
  state.classList.add("bad");
  state.setAttribute("role", "alert");
  return state;
}

export function notice(text, tone = "info") {
  return h(
    "div.notice",
    { class: tone, role: tone === "bad" ? "alert" : null },
    icon(NOTICE_ICONS[tone]),
    h("div.grow", [text]),
  );
}

/** Fills the container with what `produce` makes. Of calls that overlap, the latest wins. */
export async function load(container, produce) {
  const attempt = {};
  latestLoads.set(container, attempt);
  fill(container, loadingState());
  let content;
  try {
    content = await produce();
  } catch (error) {
    if (error?.name === "AbortError") return;
    content = errorState(error, () => load(container, produce));
  }
  if (latestLoads.get(container) === attempt) fill(container, content);
}
