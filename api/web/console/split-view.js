// A list beside the thing that is chosen in it. A narrow screen shows one or the other.

import { fill, h } from "../shared/dom.js";
import { errorState, loadingState } from "../shared/states.js";
import { loadStrings } from "../shared/strings.js";
import { holdClicks } from "./clicks.js";

const t = await loadStrings("console/strings/shell");
const narrow = matchMedia("(max-width: 60rem)");

export function splitView(root, pageSignal, top, rows, foot) {
  const list = h("div.split-list", h("div.split-top", top), h("div.split-rows", rows), foot);
  let pane = h("section");
  let leaving = new AbortController();
  root.classList.add("split");
  root.append(list, pane);
  pageSignal.addEventListener("abort", () => leaving.abort());

  // Each choice gets a pane of its own, so a late answer for the one before draws nothing.
  function newPane(isChosen, content) {
    const hadFocus = (narrow.matches ? root : pane).contains(document.activeElement);
    leaving.abort();
    leaving = new AbortController();
    const next = h("section.split-detail", { tabindex: "-1", "aria-label": t("details") }, content);
    pane.replaceWith(next);
    pane = next;
    root.classList.toggle("chosen", isChosen);
    if (narrow.matches) holdClicks(pane);
    if (hadFocus) (isChosen ? pane : list.querySelector(".split-rows a"))?.focus({ preventScroll: true });
  }

  /** `draw(pane, signal)` fills the pane. The signal aborts when something else is chosen. */
  async function show(draw) {
    newPane(true, loadingState());
    const [mine, { signal }] = [pane, leaving];
    try {
      await draw(mine, signal);
    } catch (error) {
      if (signal.aborted) return;
      fill(
        mine,
        errorState(error, () => show(draw)),
      );
    }
  }

  return { show, showNothing: (content) => newPane(false, content), narrow };
}
