// Lists that are read again while somebody is using them.

import { readPages } from "../shared/api.js";
import { arrange, fill, h } from "../shared/dom.js";
import { button } from "../shared/fields.js";
import { errorState, loadingState } from "../shared/states.js";
import { t } from "../shared/strings.js";

const drawnFrom = new WeakMap();

/** Makes `container` show `items`. An unchanged item keeps its node, so focus and clicks survive. */
export function reconcile(container, items, draw) {
  const focused = container.contains(document.activeElement) && document.activeElement.getAttribute("href");
  const before = new Map([...container.children].map((node) => [drawnFrom.get(node), node]));
  const nodes = items.map((item) => {
    const signature = JSON.stringify(item);
    const node = before.get(signature) ?? draw(item);
    before.delete(signature);
    drawnFrom.set(node, signature);
    return node;
  });
  arrange(container, nodes);
  if (focused && !container.contains(document.activeElement)) {
    [...container.querySelectorAll("a")].find((each) => each.getAttribute("href") === focused)?.focus();
  }
}

/** Runs `work` for each call, but never twice at once: calls that come meanwhile share one more run. */
export function oneAtATime(work) {
  let running = Promise.resolve();
  let queued = null;
  const start = () => {
    queued = null;
    return (running = work());
  };
  return () => (queued ??= running.then(start, start));
}

/**
 * `refresh()` reads again as many pages as are showing; `reset()` starts over, as for a new search.
 * `redraw()` is for when `decorate`, which adds to each item what its row also depends on, has changed.
 */
export function pagedList({ fetchPage, row, empty, decorate = (item) => item }) {
  const rows = h("ul.list");
  const foot = h("div.list-foot", loadingState());
  const more = button(t("more"), { small: true, onclick: () => ((pages += 1), refresh()) });
  let [pages, items, generation] = [1, [], 0];

  const redraw = () => reconcile(rows, items.map(decorate), (item) => h("li", row(item)));
  const refresh = oneAtATime(async () => {
    const mine = generation;
    try {
      const { items: found, hasMore } = await readPages(fetchPage, pages);
      if (mine !== generation) return;
      items = found;
      redraw();
      if (!hasMore || !more.isConnected) fill(foot, hasMore ? more : !items.length && empty());
    } catch (error) {
      if (mine === generation) fill(foot, errorState(error, refresh));
    }
  });

  function reset() {
    [pages, items, generation] = [1, [], generation + 1];
    redraw();
    fill(foot, loadingState());
    return refresh();
  }

  refresh();
  return { element: h("div", rows, foot), refresh, reset, redraw };
}

/** For links that are drawn anew, such as tabs: the one in the focused one's place gets the focus. */
export function keepingFocus(container, redraw) {
  const links = () => [...container.querySelectorAll("a")];
  const index = links().indexOf(document.activeElement);
  redraw();
  links()[index]?.focus();
}
