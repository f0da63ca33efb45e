// A paged list in the sidebar, whose rows can be deleted.

import { readPages } from "../shared/api.js";
import { fill, h, uid } from "../shared/dom.js";
import { button } from "../shared/fields.js";
import { errorState, loadingState } from "../shared/states.js";
import { api, token } from "./identity.js";
import { t } from "./words.js";

/** `words` is the key of its `title` and `empty` strings; `row(item)` makes a row's content. */
export function shelf({ path, limit, words, signal, row }) {
  const heading = h("h2", { id: uid(), tabindex: -1 }, t(`${words}.title`));
  const body = h("div", loadingState());
  let pages = 1;
  let latest = 0;
  let drawn = null;

  const fetchPage = (after) => (token() ? api.get(path, { limit, after }, { signal }) : { items: [] });

  async function load() {
    const attempt = ++latest;
    const found = await readPages(fetchPage, pages).catch((error) => error);
    if (attempt !== latest || signal.aborted) return;
    if (found instanceof Error) return drawn ?? fill(body, errorState(found, load));
    if (drawn === JSON.stringify(found)) return;
    drawn = JSON.stringify(found);
    const hadFocus = body.contains(document.activeElement);
    const rows = found.items.map((item) => h("li", row(item)));
    const more = found.hasMore && button(t("more"), { kind: "quiet", small: true, onclick: loadMore });
    fill(body, rows.length ? h("ul", rows) : h("p.shelf-empty", t(`${words}.empty`)), more);
    if (hadFocus) heading.focus({ preventScroll: true });
  }

  function loadMore() {
    pages += 1;
    return load();
  }

  /** What is already gone counts as deleted. */
  async function remove(request) {
    await request.catch((problem) => {
      if (problem.status !== 404) throw problem;
    });
    await load();
  }

  return { element: h("section.shelf", { "aria-labelledby": heading.id }, heading, body), load, remove };
}
