// The audit log: who decided each approval, and how.

import { fill, h } from "../../shared/dom.js";
import { badge, button } from "../../shared/fields.js";
import { emptyState } from "../../shared/states.js";
import { formatDateTime } from "../../shared/time.js";
import { panel } from "../layout.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { foldingTable } from "./table.js";
import { t, wordFor } from "./words.js";

const TONES = { approve: "good", edit: "info", reject: "bad" };

export async function audit() {
  let page = await api.get("audit");
  const titled = (...content) => panel(t("audit.tab"), { hint: t("audit.hint") }, content);
  if (!page.items.length) return titled(emptyState({ icon: "book", title: t("audit.none") }));
  const headings = ["time", "tool", "decision", "by", "requester"].map((key) => t(`audit.${key}`));
  const log = foldingTable(headings, page.items.map(row), t("audit.tab"));
  const foot = h("div.list-foot", page.next && button(t("more"), { onclick: more }));

  async function more() {
    page = await api.get("audit", { after: page.next });
    log.addRows(page.items.map(row));
    if (page.next) return;
    log.focus({ preventScroll: true });
    fill(foot);
  }

  return titled(log, foot);
}

function row({
  decided_at: at,
  server,
  tool,
  decision,
  reason,
  decided_by: by,
  requester,
  thread_id: thread,
}) {
  const hasThread = thread && thread !== "erased";
  return [
    formatDateTime(at),
    h("code", `${server}.${tool}`),
    [
      badge(wordFor("audit.decisions", decision), TONES[decision]),
      reason && h("div.words.small-text", reason),
    ],
    person(by),
    hasThread ? h("a", { href: link("conversations", thread) }, person(requester)) : person(requester),
  ];
}

/** A visitor's id may be their credential, so it is not shown. */
function person(key) {
  if (!key) return "–";
  const [role, ...id] = key.split(":");
  return t.has(`audit.people.${role}`) ? t(`audit.people.${role}`, { id: id.join(":") }) : key;
}
