// The inbox: all that waits for staff, beside the one thing that is open.
//
// The address says what is open, and only the person changes it. Neither an arrival, nor a colleague's
// decision, nor one's own opens something else, so a key always acts on what its presser was looking at.

import { addStyles, fill, h } from "../../shared/dom.js";
import { button, iconButton } from "../../shared/fields.js";
import { emptyState } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { pageHeader } from "../layout.js";
import { currentRoute, go, link } from "../routes.js";
import { splitView } from "../split-view.js";
import { KINDS } from "./kinds.js";
import { inboxList } from "./list.js";
import { openQueues } from "./queues.js";
import { keyHints, listenForKeys, showShortcuts } from "./shortcuts.js";
import { addTask } from "./task.js";

const [t] = await Promise.all([loadStrings("console/strings/inbox"), addStyles("console/inbox/inbox.css")]);
const MOST_PAGES = 10;

export async function open({ root, signal }) {
  let [place, opened, position] = [null, null, 0];
  const queues = openQueues(signal, (queue) => {
    if (!place) return;
    drawList();
    if (queue.kind.name === place.kind && !queue.error) opened?.update?.(queue.find(place.id));
  });
  const queueOf = (name) => queues.find(({ kind }) => kind.name === name);
  await Promise.all(queues.map(({ refresh }) => refresh()));
  if (signal.aborted) return;
  if (queues.every(({ error }) => error)) throw queues[0].error;

  const list = inboxList(queues);
  const header = pageHeader(
    t("title"),
    button(t("task.add"), { icon: "plus", small: true, onclick: () => addTask(queueOf("task").refresh) }),
    iconButton(t("keys.help"), "info", showShortcuts),
  );
  const view = splitView(root, signal, [header, list.filters], list.rows);

  function drawList() {
    list.draw(place);
    const index = list.entries().findIndex(({ current }) => current);
    if (index >= 0) position = index;
  }

  function drawDetail() {
    opened = null;
    const { kind, id, only } = place;
    if (!id) {
      const nothing = { icon: "inbox", title: t("choose"), text: t("choose_text"), action: keyHints() };
      return view.showNothing(emptyState(nothing));
    }
    const [queue, back] = [queueOf(kind), link("inbox", only)];
    view.show(async (pane, signal) => {
      if (!queue.find(id)) await queue.refresh();
      while (!queue.find(id) && queue.hasMore && queue.pages < MOST_PAGES) await queue.more();
      if (!queue.find(id) && queue.error) throw queue.error;
      const settled = (title = t("gone"), text = t("gone_text")) => {
        if (signal.aborted) return;
        opened = null;
        if (pane.contains(document.activeElement)) pane.focus();
        const action = h("div.stack", h("a.button.back-to-list", { href: back }, t("back")), keyHints());
        fill(pane, h("div", { role: "status" }, emptyState({ icon: "check", title, text, action })));
      };
      const item = queue.find(id);
      const shown = await queue.kind.show({ pane, signal, id, item, back, settled, refresh: queue.refresh });
      if (signal.aborted) return;
      opened = shown;
      if (item && !queue.find(id)) opened?.update?.(undefined);
    });
  }

  function step(by) {
    const entries = list.entries();
    const isListed = entries.some(({ current }) => current);
    // The entry after one that has left the list has moved up into its place.
    const index = isListed || by < 0 ? position + by : position;
    const entry = entries[Math.max(0, Math.min(entries.length - 1, index))];
    if (!entry) return;
    go(entry.href, { replace: true });
    list.rows.querySelector("[aria-current]")?.focus();
  }

  function move(route) {
    const before = place;
    place = read(route);
    if (!place.id) position = 0;
    drawList();
    if (!before || ["kind", "id", "only"].some((part) => before[part] !== place[part])) drawDetail();
  }

  // The address may have changed while the lists were read.
  move(currentRoute());
  const [first] = list.entries();
  if (!place.id && first && !view.narrow.matches) {
    history.replaceState(null, "", first.href);
    move(currentRoute());
  }
  listenForKeys(() => ({ ...opened?.keys, next: () => step(1), previous: () => step(-1) }), signal);
  return move;
}

/** #/inbox, #/inbox/KIND, or #/inbox/KIND/ID with an optional ?only=KIND. */
function read({ path, query }) {
  const known = (name) => KINDS.find((kind) => kind.name === name)?.name;
  const kind = known(path[0]);
  const id = kind && path[1];
  return { kind, id, only: id ? known(query.get("only")) : kind };
}
