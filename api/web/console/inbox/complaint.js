// A complaint that is being followed up: its action plan, and the reply to edit and send.

import { business, locationName } from "../../shared/business.js";
import { confirmDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { badge, button, facts, stars } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { formatDateTime } from "../../shared/time.js";
import { clearDraft, draftBox } from "../drafts.js";
import { topicName } from "../feedback/topics.js";
import { detailHeader, panel } from "../layout.js";
import { authorOf } from "../people.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { post } from "../writes.js";
import { keyHints } from "./shortcuts.js";
import { dueBadge } from "./task.js";

const t = await loadStrings("console/strings/inbox");
const TONES = { critical: "bad", high: "bad", medium: "warn" };

const severityBadge = ({ severity }) => badge(t(`complaint.severity.${severity}`), TONES[severity]);

export const complaint = {
  name: "complaint",
  topic: "follow_ups",
  fetch: (after) => api.get("follow-ups", { after, limit: 100 }),
  idOf: ({ feedback_id }) => feedback_id,
  row: (item) => ({
    icon: "star",
    tone: "bad",
    title: authorOf(item),
    text: item.feedback,
    tags: [severityBadge(item), item.reply ? badge(t("complaint.replied"), "good") : dueBadge(item.due_date)],
  }),
  show,
};

async function show({ pane, signal, id, back, settled, refresh }) {
  const path = `follow-ups/${encodeURIComponent(id)}`;
  const read = () => api.get(path, undefined, { signal });
  const keys = {};
  let drawn;

  function draw(item) {
    // Drawn again only when it has moved on, so that nobody's typing is cut short.
    const state = JSON.stringify([item.status, item.reply, item.contact, item.mail]);
    if (state === drawn) return;
    drawn = state;
    const act = async (route, body) => {
      draw(await post(`${path}/${route}`, body));
      refresh();
    };
    const isOpen = item.status !== "resolved";
    const resolve = isOpen && resolveButton(item, act);
    const reply = item.reply ? sentReply(item) : isOpen && draftedReply(item, act);
    keys.finish = () => resolve && resolve.click();
    keys.reply = () => pane.querySelector("textarea")?.focus();
    const note = [
      severityBadge(item),
      formatDateTime(item.created_at),
      item.location && locationName(item.location),
    ];
    if (pane.contains(document.activeElement)) pane.focus();
    fill(
      pane,
      detailHeader({ back, title: authorOf(item), note, actions: resolve }),
      h(
        "div.detail-body",
        { tabindex: "0", role: "group", "aria-label": t("kinds.complaint") },
        !isOpen && notice(t("complaint.resolved"), "good"),
        words(item),
        plan(item.plan),
        reply,
        isOpen ? keyHints("reply", "finish") : keyHints(),
      ),
    );
  }

  try {
    draw(await read());
  } catch (error) {
    if (error.status === 404 || error.status === 422) return settled();
    throw error;
  }
  const update = (latest) => (latest ? draw(latest) : read().then(draw, () => settled()));
  return { keys, update };
}

function words({ feedback, rating, topics, contact, customer_id, thread_id }) {
  const tags = topics.map((topic) => badge(topicName(topic)));
  return h(
    "div.card.stack",
    h("blockquote.words", feedback),
    h(
      "div.row.wrap",
      h("div.row.wrap.grow", rating && stars(rating), tags),
      customer_id && h("a.button.small", { href: link("customers", customer_id) }, t("complaint.customer")),
      thread_id && h("a.button.small", { href: link("conversations", thread_id) }, t("open_conversation")),
    ),
    contact && facts([[t("complaint.contact"), contact]]),
  );
}

function plan(stages) {
  const stage = (name) =>
    h(
      "div",
      h("h3", t(`complaint.plan.${name}`)),
      h(
        "ul",
        stages[name].map((step) => h("li", step)),
      ),
    );
  return panel(
    t("complaint.plan.title"),
    h("div.action-plan", ["immediate", "follow_up", "prevention"].map(stage)),
  );
}

function draftedReply(item, act) {
  const name = `complaint ${item.feedback_id}`;
  const box = draftBox(name, { rows: "6", required: true, "aria-label": t("complaint.draft") }, item.draft);
  const send = async () => {
    if (!box.reportValidity()) return;
    await act("reply", { text: box.value.trim() });
    clearDraft(name, box, box.value);
  };
  const ways = [item.thread_id && "thread", item.email && business.mail && "mail"].filter(Boolean);
  return panel(
    t("complaint.draft"),
    { hint: t(`complaint.goes.${ways.join("_") || "nowhere"}`, item) },
    box,
    item.email && !business.mail && notice(t("complaint.no_mail", item), "warn"),
    h("div.row", button(t("complaint.send"), { icon: "send", kind: "primary", onclick: send })),
  );
}

function sentReply(item) {
  return panel(
    t("complaint.sent"),
    { hint: item.replied_by && t("complaint.sent_by", { name: item.replied_by.replace(/^staff:/, "") }) },
    h("p.words", item.reply),
    item.mail && notice(t(`complaint.mail.${item.mail}`, item), item.mail === "failed" ? "bad" : "info"),
  );
}

function resolveButton(item, act) {
  const label = t("complaint.resolve");
  const unanswered = { title: label, text: t("complaint.unanswered"), confirmLabel: label };
  const onclick = async () => (item.reply || (await confirmDialog(unanswered))) && act("resolve");
  return button(label, { icon: "check", small: true, kind: item.reply ? "primary" : undefined, onclick });
}
