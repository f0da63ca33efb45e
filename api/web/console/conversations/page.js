// Conversations: every thread, beside the one that is open.

import { locationName } from "../../shared/business.js";
import { fill, h } from "../../shared/dom.js";
import { badge } from "../../shared/fields.js";
import { emptyState } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { ago, iconMark, linkTabs, listRow, pageHeader, searchBox } from "../layout.js";
import { keepingFocus, pagedList } from "../lists.js";
import { counts, onChange } from "../live.js";
import { personName } from "../people.js";
import { go, link } from "../routes.js";
import { api } from "../session.js";
import { splitView } from "../split-view.js";
import { showConversation } from "./conversation.js";
import { standing } from "./standing.js";

const t = await loadStrings("console/strings/conversations");
const FILTERS = { all: {}, staff: { with_staff: true } };

export function open({ root, signal, ...route }) {
  let { threadId, search, show } = read(route);
  const here = (id, changes) =>
    link("conversations", id, { search, show: show === "all" ? "" : show, ...changes });
  const tabs = h("div");
  const list = pagedList({
    fetchPage: (after) =>
      api.get("threads", { ...FILTERS[show], search, order: "updated", after, limit: 30 }, { signal }),
    decorate: (thread) => ({
      ...thread,
      href: here(thread.thread_id),
      current: thread.thread_id === threadId,
    }),
    row,
    empty: () => {
      const why = search ? "search" : show;
      return emptyState({ icon: "chat", title: t(`empty.${why}`), text: t(`empty.${why}_text`) });
    },
  });
  const finder = searchBox(t("search"), search, (text) =>
    go(here(threadId, { search: text }), { replace: true }),
  );
  const view = splitView(root, signal, [pageHeader(t("title")), finder, tabs], list.element);

  function drawTabs() {
    const tab = (name, count) => ({
      href: here(threadId, { show: name === "all" ? "" : name }),
      text: t(`tabs.${name}`),
      current: show === name,
      count,
    });
    keepingFocus(tabs, () => fill(tabs, linkTabs(t("title"), [tab("all"), tab("staff", counts.waiting)])));
  }

  function drawDetail() {
    if (!threadId)
      return view.showNothing(emptyState({ icon: "chat", title: t("choose"), text: t("choose_text") }));
    view.show((pane, signal) => showConversation(pane, threadId, { back: here(), signal }));
  }

  onChange(["threads", "waiting", "approvals"], list.refresh, signal);
  onChange(["waiting"], drawTabs, signal);
  drawTabs();
  drawDetail();

  return (route) => {
    const before = { threadId, search, show };
    ({ threadId, search, show } = read(route));
    search === before.search && show === before.show ? list.redraw() : list.reset();
    finder.show(search);
    drawTabs();
    if (threadId !== before.threadId) drawDetail();
  };
}

function read({ path, query }) {
  const show = query.get("show") === "staff" ? "staff" : "all";
  return { threadId: path[0], search: query.get("search") || undefined, show };
}

function row(thread) {
  return listRow({
    href: thread.href,
    current: thread.current,
    mark: iconMark("user", thread.wants_staff ? "warn" : thread.owner.startsWith("customer") && "info"),
    title: personName(thread.owner),
    text: thread.title,
    end: ago(thread.updated_at),
    tags: [...standing(thread), thread.location && badge(locationName(thread.location))],
  });
}
