// An alert that nobody has dismissed.

import { locationName } from "../../shared/business.js";
import { confirmDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { badge, button } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { language, loadStrings } from "../../shared/strings.js";
import { ago, detailHeader } from "../layout.js";
import { api } from "../session.js";
import { post } from "../writes.js";
import { keyHints } from "./shortcuts.js";

const t = await loadStrings("console/strings/inbox");

const REPEATS = ["approval", "unknown_write", "negative_feedback"];
const GRAVE = ["safety", "urgent_ticket", "negative_share", "workflow_failed", "mail_failed"];

const titleOf = ({ kind, title, facts }) =>
  t.has(`alert.kinds.${kind}`) ? t(`alert.kinds.${kind}`, facts) : title;

export const alert = {
  name: "alert",
  topic: "alerts",
  fetch: (after) => api.get("alerts", { after, language, limit: 100 }),
  idOf: ({ id }) => id,
  /** Whether the inbox has an entry for the same thing. One that could not be delivered is news anyway. */
  repeats: ({ kind, thread_id, problem }, queueOf) =>
    !problem && (REPEATS.includes(kind) || (kind === "handover" && queueOf("waiting").find(thread_id))),
  row: (item) => ({
    icon: item.kind.startsWith("booking") ? "calendar" : item.kind.includes("ticket") ? "ticket" : "bell",
    tone: GRAVE.includes(item.kind) && "bad",
    title: titleOf(item),
    text: item.text,
    at: item.created_at,
    tags: [item.problem && badge(t("alert.undelivered"), "bad")],
  }),
  groupAction: (queue) =>
    button(t("alert.dismiss_all"), { kind: "quiet", small: true, onclick: () => dismissAll(queue) }),
  show,
};

async function dismissAll({ items, refresh }) {
  // Taken before the question, so that an alert which comes meanwhile stays.
  const seen = { up_to: Math.max(...items.map(({ id }) => id)) };
  const words = { title: t("alert.dismiss_all"), text: t("alert.dismiss_all_text") };
  if (!(await confirmDialog({ ...words, confirmLabel: t("alert.dismiss_all") }))) return;
  await post("alerts/dismiss", seen);
  await refresh();
}

function show({ pane, item, back, settled, refresh }) {
  if (!item) return settled();
  const dismiss = button(t("alert.dismiss"), {
    icon: "check",
    onclick: async () => {
      await post(`alerts/${item.id}/dismiss`);
      settled(t("alert.dismissed"), "");
      refresh();
    },
  });
  const delivery = h("div", deliveryOf(item));
  const subject = item.link?.startsWith("#/") && h("a.button.primary", { href: item.link }, t("alert.open"));
  fill(
    pane,
    detailHeader({
      back,
      title: titleOf(item),
      note: [item.location && locationName(item.location), ago(item.created_at)],
    }),
    h(
      "div.detail-body",
      h("div.card.stack", h("p.words", item.text), h("div.row.wrap", subject, dismiss)),
      delivery,
      keyHints("finish"),
    ),
  );
  return {
    keys: { finish: () => dismiss.click() },
    update: (latest) => (latest ? fill(delivery, deliveryOf(latest)) : settled()),
  };
}

function deliveryOf(item) {
  if (item.problem) return notice(t("alert.problem", item), "warn");
  return h("p.muted.small-text", t(`alert.delivery.${item.delivery}`));
}
