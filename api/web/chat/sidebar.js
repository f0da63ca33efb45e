// Past conversations, what the desk remembers, and the account. On a narrow screen it is a drawer.

import { business } from "../shared/business.js";
import { confirmDialog } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { badge, button, iconButton } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { languageButton, themeButton } from "../shared/preferences.js";
import { timeAgo } from "../shared/time.js";
import { api } from "./identity.js";
import { shelf } from "./shelf.js";
import { account } from "./sign-in.js";
import { t } from "./words.js";

const wide = matchMedia("(min-width: 860px)");

export function sidebar(chat, { signal, onOpened }) {
  const threads = shelf({ path: "threads", limit: 20, words: "sidebar.threads", signal, row: threadRow });
  const memories = shelf({ path: "memories", words: "sidebar.memories", signal, row: memoryRow });
  const close = button(t("close"), {
    icon: "close",
    iconOnly: true,
    kind: "quiet",
    class: "narrow-only",
    onclick: () => drawer.close(),
  });
  const content = h(
    "div.sidebar",
    h("div.row.sidebar-head", h("span.mark", icon("bell")), h("strong.grow", t("sidebar.title")), close),
    button(t("sidebar.new"), { icon: "plus", onclick: () => open(null) }),
    h("div.shelves", threads.element, memories.element),
    h(
      "div.sidebar-foot",
      account(chat),
      h("div.row.spread", languageButton(), business.sample && badge(t("sample"), "warn"), themeButton()),
    ),
  );
  const aside = h("aside", { "aria-label": t("sidebar.open") }, content);
  const drawer = h("dialog.drawer", {
    "aria-label": t("sidebar.open"),
    onclose,
    onclick: ({ target }) => target === drawer && drawer.close(),
  });
  let isStale = true;

  function onclose() {
    aside.append(content);
  }

  function openDrawer() {
    fill(drawer, content).showModal();
    refresh();
  }

  /** Lists that nobody can see are not fetched. */
  function refresh() {
    if (!isStale || !(wide.matches || drawer.open)) return;
    isStale = false;
    threads.load();
    memories.load();
  }

  function open(threadId) {
    drawer.close();
    chat.open(threadId);
    onOpened();
  }

  function threadRow({
    thread_id: id,
    title,
    updated_at: at,
    status,
    taken_by: takenBy,
    wants_staff: wantsStaff,
    unread,
  }) {
    const state =
      takenBy || wantsStaff
        ? badge(t("sidebar.with_staff"), "info")
        : status === "needs_approval" && badge(t("sidebar.waiting"), "warn");
    const news = unread > 0 && id !== chat.threadId && badge(t("sidebar.unread"), "good");
    async function erase() {
      const question = {
        title: t("sidebar.erase_title"),
        text: t("sidebar.erase_text"),
        confirmLabel: t("delete"),
        danger: true,
      };
      if (!(await confirmDialog(question))) return;
      await threads.remove(api.delete(`threads/${id}`));
      if (chat.threadId === id) chat.open(null);
    }
    return [
      h(
        "button.thread",
        { type: "button", dataset: { id }, "aria-current": id === chat.threadId, onclick: () => open(id) },
        h("span.thread-title", title),
        h("span.row.muted", timeAgo(at), news || state),
      ),
      iconButton(t("sidebar.erase", { title }), "trash", erase),
    ];
  }

  function memoryRow({ memory_id: id, fact }) {
    return [
      h("span.memory", fact),
      iconButton(t("sidebar.forget", { fact }), "trash", () => memories.remove(api.delete(`memories/${id}`))),
    ];
  }

  function draw() {
    for (const row of content.querySelectorAll(".thread"))
      row.setAttribute("aria-current", row.dataset.id === chat.threadId);
  }

  chat.addEventListener("stored", () => {
    isStale = true;
    setTimeout(refresh, 200);
  });
  wide.addEventListener("change", () => drawer.close(), { signal });
  wide.addEventListener("change", refresh, { signal });
  refresh();
  return { element: [aside, drawer], draw, openDrawer };
}
