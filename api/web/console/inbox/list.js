// The inbox's list: the kinds as filters, and what waits, in groups.

import { h } from "../../shared/dom.js";
import { button } from "../../shared/fields.js";
import { emptyState, errorState } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { ago, countBadge, iconMark, listRow } from "../layout.js";
import { reconcile } from "../lists.js";
import { link } from "../routes.js";

const t = await loadStrings("console/strings/inbox");

export function inboxList(queues) {
  const filters = h("nav.inbox-filters", { "aria-label": t("filter") });
  const rows = h("div");
  const queueOf = (name) => queues.find(({ kind }) => kind.name === name);
  let entries = [];

  function draw({ only, kind: chosenKind, id: chosenId }) {
    const isChosen = (kind, item) => kind.name === chosenKind && String(kind.idOf(item)) === chosenId;
    const own = ({ kind, items }) =>
      items.filter((item) => isChosen(kind, item) || !kind.repeats?.(item, queueOf));
    const groups = queues
      .filter(({ kind }) => !only || kind.name === only)
      .map(({ kind, items, hasMore, error }) => {
        const listed = own({ kind, items }).map((item) => ({
          kind: kind.name,
          item,
          href: link("inbox", kind.name, kind.idOf(item), { only }),
          current: isChosen(kind, item),
        }));
        return { name: kind.name, listed, hasMore, problem: error?.message };
      })
      .filter(({ listed, problem }) => listed.length || problem);
    entries = groups.flatMap(({ listed }) => listed);
    const lines = groups.flatMap(({ name, listed, hasMore, problem }) => [
      { heading: name },
      ...listed,
      ...(hasMore || problem ? [{ foot: name, problem }] : []),
    ]);
    reconcile(rows, lines.length ? lines : [{ empty: only ?? "all" }], line);
    const chips = queues
      .map(({ kind, items }) => ({
        name: kind.name,
        count: own({ kind, items }).length,
        current: kind.name === only,
      }))
      .filter(({ count, current }) => count || current);
    reconcile(filters, chips.length ? [{ current: !only }, ...chips] : [], chip);
  }

  function line({ heading, foot, empty, kind, item, href, current }) {
    if (empty) return emptyState({ icon: "check", title: t("empty.title"), text: t(`empty.${empty}`) });
    if (heading) {
      const { kind } = queueOf(heading);
      return h("div.inbox-group", h("h2", t(`kinds.${heading}`)), kind.groupAction?.(queueOf(heading)));
    }
    if (foot) {
      const { error, refresh, more } = queueOf(foot);
      return error
        ? errorState(error, refresh)
        : h("div.list-foot", button(t("older"), { small: true, onclick: more }));
    }
    const { icon, tone, at, ...words } = queueOf(kind).kind.row(item);
    return listRow({ href, current, mark: iconMark(icon, tone), end: at && ago(at), ...words });
  }

  return { filters, rows, draw, entries: () => entries };
}

function chip({ name, count, current }) {
  const props = { href: link("inbox", name), "aria-current": current ? "page" : null };
  return h("a.inbox-filter", props, t(`filters.${name ?? "all"}`), countBadge(count));
}
