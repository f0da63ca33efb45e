// Customers at #/customers/ID, and tickets at #/customers/tickets/ID.

import { fill, h } from "../../shared/dom.js";
import { button, select } from "../../shared/fields.js";
import { emptyState } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { linkTabs, pageHeader, searchBox } from "../layout.js";
import { keepingFocus, pagedList } from "../lists.js";
import { onChange } from "../live.js";
import { go, link } from "../routes.js";
import { splitView } from "../split-view.js";
import { transferButtons } from "../transfer/buttons.js";
import { customers, tickets } from "./sides.js";

const t = await loadStrings("console/strings/customers");

export function open({ root, signal, ...route }) {
  let place = read(route);
  const here = (id, changes) => link("customers", place.side.segment, id, { ...place.query, ...changes });
  const narrow = (changes) => go(here(place.id, changes), { replace: true });
  const list = pagedList({
    fetchPage: (after) =>
      place.side.fetchPage({ ...place.side.filters[place.show], search: place.query.search }, after),
    decorate: (item) => {
      const id = String(place.side.idOf(item));
      return { ...item, href: here(id), current: id === place.id };
    },
    row: (item) => place.side.row(item),
    empty: () => {
      const isNarrowed = place.query.search || place.query.show;
      const words = isNarrowed ? "no_match" : `${place.side.name}.empty`;
      return emptyState({ icon: place.side.icon, title: t(words), text: t(`${words}_text`) });
    },
  });
  const [adding, tabs, finding, transfers] = [
    h("div"),
    h("div"),
    h("div.split-finding"),
    h("div.split-foot"),
  ];
  const view = splitView(
    root,
    signal,
    [pageHeader(t("title"), adding), tabs, finding],
    list.element,
    transfers,
  );
  let finder, filter;

  function drawSide() {
    const { side } = place;
    const tab = (each) => ({
      href: link("customers", each.segment),
      text: t(`tabs.${each.name}`),
      current: each === side,
    });
    keepingFocus(tabs, () => fill(tabs, linkTabs(t("title"), [customers, tickets].map(tab))));
    const options = Object.keys(side.filters).map((name) => [name, t(`filters.${name}`)]);
    const onchange = () => narrow({ show: filter.value });
    filter = select(options, { value: place.show, "aria-label": t("show"), onchange });
    finder = searchBox(t("search"), place.query.search, (search) => narrow({ search }));
    fill(finding, finder, filter);
    fill(adding, button(t(`${side.name}.add`), { icon: "plus", small: true, onclick: add }));
    fill(transfers, transferButtons(side.name, list.refresh));
  }

  async function add() {
    const { side } = place;
    const added = await side.add();
    if (!added || signal.aborted) return;
    go(link("customers", side.segment, side.idOf(added)));
    list.refresh();
  }

  function drawDetail() {
    const { side, id } = place;
    if (id) return view.show((pane, signal) => side.show(pane, id, { back: here(), signal }));
    view.showNothing(
      emptyState({ icon: side.icon, title: t(`${side.name}.choose`), text: t(`${side.name}.choose_text`) }),
    );
  }

  onChange(["records"], list.refresh, signal);
  drawSide();
  drawDetail();

  return (route) => {
    const before = place;
    place = read(route);
    const isSameList =
      before.side === place.side && JSON.stringify(before.query) === JSON.stringify(place.query);
    isSameList ? list.redraw() : list.reset();
    if (before.side !== place.side) drawSide();
    if (before.side !== place.side || before.id !== place.id) drawDetail();
    finder.show(place.query.search);
    filter.value = place.show;
  };
}

function read({ path, query }) {
  const [side, id] = path[0] === "tickets" ? [tickets, path[1]] : [customers, path[0]];
  const asked = Object.hasOwn(side.filters, query.get("show")) ? query.get("show") : undefined;
  const show = asked ?? Object.keys(side.filters)[0];
  return { side, id, show, query: { search: query.get("search") || undefined, show: asked } };
}
