// A complaint that is being followed up: its action plan, and the reply to edit and send.

import { business, locationName } from "../../shared/business.js";
import { confirmDialog } from "../../shared/dialogs.js";
import { arrange, fill, h } from "../../shared/dom.js";
import { badge, button, facts, stars } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { formatDateTime } from "../../shared/time.js";
import { clearDraft, draftBox } from "../drafts.js";
import { writtenEntry } from "../entries.js";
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
const DELIVERY_TONES = { waiting: "info", done: "good", failed: "bad", deleted: "warn" };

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
    text: item.answers.at(-1)?.message ?? item.feedback,
    tags: [severityBadge(item), item.reply ? replyBadge(item) : dueBadge(item.due_date)],
  }),
  show,
};

async function show({ pane, signal, id, back, settled, refresh }) {
  const path = `follow-ups/${encodeURIComponent(id)}`;
  const read = () => api.get(path, undefined, { signal });
  const [top, about, answer, hints] = [h("div"), h("div.stack"), h("div"), h("div")];
  const group = { tabindex: "0", role: "group", "aria-label": t("kinds.complaint") };
  const keys = { reply: () => pane.querySelector("textarea")?.focus() };
  let drawn, draft;

  async function act(route, body) {
    draw(await post(`${path}/${route}`, body));
    refresh();
  }

  /** The draft's box is never drawn again, so a colleague's reply takes neither its text nor its focus. */
  function draw(item) {
    if (JSON.stringify(item) === drawn) return;
    drawn = JSON.stringify(item);
    const isOpen = item.status !== "resolved";
    const resolve = isOpen && resolveButton(item, act);
    keys.finish = () => resolve && resolve.click();
    const note = [
      severityBadge(item),
      formatDateTime(item.created_at),
      item.location && locationName(item.location),
    ];
    const hadFocus = pane.contains(document.activeElement);
    fill(top, detailHeader({ back, title: authorOf(item), note, actions: resolve }));
    fill(
      about,
      !isOpen && notice(t("complaint.resolved"), "good"),
      words(item),
      plan(item.plan),
      item.reply && sentReply(item),
      item.answers.length > 0 && answers(item),
    );
    draft ??= draftedReply(item, act);
    arrange(answer, draft.show(item, isOpen && !item.reply) ? [draft] : []);
    fill(hints, isOpen ? keyHints("reply", "finish") : keyHints());
    if (hadFocus && !pane.contains(document.activeElement)) pane.focus();
  }

  function failed(error) {
    if (error.status !== 404) return;
    if (!draft.show({}, false)) return settled();
    drawn = null;
    fill(top);
    fill(about, notice(t("gone"), "warn"));
  }

  try {
    draw(await read());
  } catch (error) {
    if (error.status === 404 || error.status === 422) return settled();
    throw error;
  }
  fill(pane, top, h("div.detail-body", group, about, answer, hints));
  return { keys, update: (latest) => (latest ? draw(latest) : read().then(draw, failed)) };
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

/** `show(item, canSend)` returns whether the panel is still needed. */
function draftedReply({ feedback_id: id, draft: suggested }, act) {
  const name = `complaint ${id}`;
  const box = draftBox(name, { rows: "6", required: true, "aria-label": t("complaint.draft") }, suggested);
  const [where, foot] = [h("p.hint"), h("div.stack")];
  const sender = button(t("complaint.send"), { icon: "send", kind: "primary", onclick: send });
  const element = panel(t("complaint.draft"), where, box, foot, h("div.row", sender));

  async function send() {
    if (!box.reportValidity()) return;
    const typed = box.value;
    await act("reply", { text: typed.trim() });
    clearDraft(name, box, typed);
  }

  function show(item, canSend) {
    const canPost = item.thread_id && item.in_thread !== "deleted";
    const ways = [canPost && "thread", item.email && business.mail && "mail"].filter(Boolean);
    fill(where, canSend && t(`complaint.goes.${ways.join("_") || "nowhere"}`, item));
    const noMail = item.email && !business.mail && notice(t("complaint.no_mail", item), "warn");
    fill(foot, canSend ? noMail : notice(t("complaint.overtaken"), "warn"));
    sender.hidden = !canSend;
    const isOwnWords = !["", suggested.trim(), item.reply].includes(box.value.trim());
    return canSend || isOwnWords || document.activeElement === box;
  }
  return Object.assign(element, { show });
}

function sentReply(item) {
  return panel(
    t("complaint.sent"),
    { hint: item.replied_by && t("complaint.sent_by", { name: item.replied_by.replace(/^staff:/, "") }) },
    h("p.words", item.reply),
    deliveries(item).map(([key, tone]) => notice(t(`complaint.${key}`, item), tone)),
  );
}

function answers(item) {
  const entry = ({ message, created_at }) => writtenEntry(authorOf(item), created_at, message);
  return panel(t("complaint.answers"), { hint: t("complaint.go_on") }, h("ul.list", item.answers.map(entry)));
}

/** `[words, tone]` for each way by which the reply was to reach them. */
function deliveries({ in_thread: thread, mail, mail_problem: problem }) {
  const stalled = mail === "waiting" && (!business.mail ? "no_server" : problem && "retrying");
  const ways = [
    thread && [`thread.${thread}`, DELIVERY_TONES[thread]],
    mail && [`mail.${stalled || mail}`, stalled ? "warn" : DELIVERY_TONES[mail]],
  ].filter(Boolean);
  return ways.length ? ways : [["kept_only", "warn"]];
}

function replyBadge(item) {
  if (item.answers.length) return badge(t("complaint.answered"), "info");
  const hasArrived = item.in_thread === "done" || item.mail === "done";
  return hasArrived ? badge(t("complaint.replied"), "good") : badge(t("complaint.undelivered"), "warn");
}

function resolveButton(item, act) {
  const label = t("complaint.resolve");
  const unanswered = { title: label, text: t("complaint.unanswered"), confirmLabel: label };
  const onclick = async () => (item.reply || (await confirmDialog(unanswered))) && act("resolve");
  return button(label, { icon: "check", small: true, kind: item.reply ? "primary" : undefined, onclick });
}
