// Keeps one record on the screen as it is in the database.

import { fill, h } from "../../shared/dom.js";
import { emptyState } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { oneAtATime } from "../lists.js";
import { onChange } from "../live.js";

const t = await loadStrings("console/strings/customers");

/** `read()` resolves to the record, or to nothing. `draw(record, refresh)` is called when it has changed. */
export async function showRecord(pane, { read, draw, back, signal }) {
  let drawn = null;
  const refresh = oneAtATime(async () => {
    const record = await read().catch((error) => {
      if (error.status !== 404 && error.status !== 422) throw error;
    });
    if (JSON.stringify(record) === drawn) return;
    drawn = JSON.stringify(record);
    const focused = pane.contains(document.activeElement) && document.activeElement;
    const scrolled = pane.querySelector(".detail-body")?.scrollTop;
    const action = h("a.button", { href: back }, t("back"));
    const drafts = [...pane.querySelectorAll("textarea")].filter((box) => box.value);
    const missing = () => [emptyState({ icon: "search", title: t("missing"), action }), drafts];
    fill(pane, record ? draw(record, refresh) : missing());
    pane.querySelector(".detail-body")?.scrollTo(0, scrolled);
    if (focused) (focused.isConnected ? focused : (twinOf(focused, pane) ?? pane)).focus();
  });
  await refresh();
  // The banner tells of a lost connection, and its return reads the record again.
  onChange(["records"], () => refresh().catch(() => {}), signal);
}

/** By its words and not its place, where Reopen may now stand for Close. */
function twinOf({ tagName, textContent }, pane) {
  return [...pane.querySelectorAll(tagName)].find((each) => each.textContent === textContent);
}
