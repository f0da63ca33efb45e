// Keeps one record on the screen as it is in the database.

import { fill, h } from "../../shared/dom.js";
import { emptyState } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { oneAtATime } from "../lists.js";
import { onChange } from "../live.js";

const t = await loadStrings("console/strings/customers");
const FOCUSABLE = "a, button, select, textarea";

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
    const index = [...pane.querySelectorAll(FOCUSABLE)].indexOf(focused);
    const scrolled = pane.querySelector(".detail-body")?.scrollTop;
    const action = h("a.button", { href: back }, t("back"));
    fill(pane, record ? draw(record, refresh) : emptyState({ icon: "search", title: t("missing"), action }));
    pane.querySelector(".detail-body")?.scrollTo(0, scrolled);
    if (focused) (focused.isConnected ? focused : (pane.querySelectorAll(FOCUSABLE)[index] ?? pane)).focus();
  });
  await refresh();
  // The banner tells of a lost connection, and its return reads the record again.
  onChange(["records"], () => refresh().catch(() => {}), signal);
}
