// An approval that waits for staff, with the conversation that led to it.

import { approvalCard } from "../../shared/approval-card.js";
import { formDialog } from "../../shared/dialogs.js";
import { arrange, fill, h } from "../../shared/dom.js";
import { errorState, loadingState, notice } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { followThread, threadPath } from "../conversations/following.js";
import { transcript } from "../conversations/transcript.js";
import { ago, detailHeader, panel } from "../layout.js";
import { personLink, personName } from "../people.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { post } from "../writes.js";
import { keyHints } from "./shortcuts.js";

const t = await loadStrings("console/strings/inbox");
const LAST_MESSAGES = 12;

export const approval = {
  name: "approval",
  topic: "approvals",
  oldestFirst: true,
  fetch: (after) => api.get("approvals", { approver: "staff", after, limit: 100 }),
  idOf: ({ id }) => id,
  row: ({ requester, summary, created_at }) => ({
    icon: "lock",
    tone: "warn",
    title: personName(requester),
    text: summary,
    at: created_at,
  }),
  show,
};

async function show({ pane, signal, item, back, settled, refresh }) {
  if (!item) return settled();
  const path = threadPath(item.thread_id);
  const read = () => api.get(`${path}/approvals/${item.id}`, undefined, { signal });
  const [decision, hints] = [h("div.stack", { "aria-live": "polite" }), h("div")];
  let state = "pending";

  function end(summary, text, tone) {
    state = "ended";
    if (decision.contains(document.activeElement) && !card.holdsDraft()) pane.focus();
    arrange(decision, [h("div.card.stack", h("p.words", summary), notice(text, tone))]);
    fill(hints, keyHints());
  }

  async function decide(choice) {
    state = "deciding";
    try {
      const turn = await post(`${path}/resume`, { approval_id: item.id, ...choice, stream: false });
      // An edit gives the approval another summary.
      const { summary } = choice.args ? await read().catch(() => ({})) : item;
      end(summary, ...outcomeOf(choice, turn, item));
    } catch (error) {
      state = "pending";
      if (error.status !== 409 && error.status !== 404) throw error;
      await endedElsewhere();
    } finally {
      refresh();
    }
  }

  async function endedElsewhere() {
    if (state !== "pending") return;
    const { status, summary = item.summary } = await read().catch((error) => ({
      status: error.status === 404 && "withdrawn",
    }));
    const key = status ? `approval.ended.${status === "pending" ? "expired" : status}` : "gone_text";
    if (state === "pending") end(summary, t(key), "info");
  }

  const card = approvalCard(item, { api, isStaff: true, decide });
  await card.ready;
  fill(decision, card);
  fill(hints, keyHints("allow", "edit", "deny"));
  fill(
    pane,
    detailHeader({
      back,
      title: personLink(item.requester),
      note: [t("approval.asks"), h("code", `${item.server}.${item.tool}`), ago(item.created_at)],
    }),
    h("div.detail-body", decision, hints, conversation(item.thread_id, signal)),
  );
  // While its form is open, the card shows something other than what a key would allow.
  const ifPending = (action) => () => state === "pending" && card.isShowing() && action();
  // A letter can be a slip, or part of a sentence meant for somewhere else, so it only asks.
  const askToAllow = async () => (await confirmed(card.proposed())) && ifPending(card.allow)();
  return {
    keys: { allow: ifPending(askToAllow), deny: ifPending(card.deny), edit: ifPending(card.edit) },
    update: (latest) => latest || endedElsewhere(),
  };
}

/** The focus starts on Cancel, so no run of letters, spaces and Enters ends in a yes. */
function confirmed(body) {
  const words = { title: t("approval.sure"), submitLabel: t("approval.allow") };
  return formDialog({ ...words, body, startsOnCancel: true, submit: () => true });
}

function outcomeOf({ decision }, turn, { server, tool }) {
  if (decision === "reject") return [t("approval.denied"), "info"];
  const call = turn.tool_calls.find((each) => each.server === server && each.tool === tool);
  if (call?.status === "done") return [t("approval.done"), "good"];
  if (call?.status === "unknown") return [t("approval.unknown"), "warn"];
  return [t("approval.failed", { why: call?.result?.error ?? turn.reply }), "bad"];
}

function conversation(threadId, signal) {
  const [talk, body] = [transcript(), h("div")];
  const onThread = (thread) => {
    talk.show({ ...thread, messages: thread.messages.slice(-LAST_MESSAGES) });
    if (!body.contains(talk.element)) fill(body, talk.element);
  };
  const follow = () => {
    fill(body, loadingState());
    followThread(threadId, { signal, onThread }).catch((error) => fill(body, errorState(error, follow)));
  };
  follow();
  const actions = h("a.button.small", { href: link("conversations", threadId) }, t("open_conversation"));
  return panel(t("conversation"), { actions }, body);
}
