// One conversation: read it, take it over, reply, and hand it back.

import { approvalCard } from "../../shared/approval-card.js";
import { locationName } from "../../shared/business.js";
import { fill, h } from "../../shared/dom.js";
import { button, firstClick } from "../../shared/fields.js";
import { emptyState, load } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { holdClicks } from "../clicks.js";
import { detailHeader } from "../layout.js";
import { reconcile } from "../lists.js";
import { personLink } from "../people.js";
import { api, me } from "../session.js";
import { post } from "../writes.js";
import { composer } from "./composer.js";
import { followThread, threadPath } from "./following.js";
import { standing } from "./standing.js";
import { trace } from "./trace.js";
import { transcript } from "./transcript.js";

const t = await loadStrings("console/strings/conversations");
const NEAR_THE_END = 80;

/** Fills `pane`, and resolves to what a keyboard shortcut may do there. */
export async function showConversation(pane, threadId, { back, signal }) {
  const path = threadPath(threadId);
  const [title, note, actions] = [h("span"), h("span.detail-note"), h("div.row")];
  const [talk, approvals] = [transcript(), h("div.stack")];
  const scroller = { tabindex: "0", role: "group" };
  const talkBody = h(
    "div.detail-body",
    { ...scroller, "aria-label": t("transcript") },
    talk.element,
    approvals,
  );
  const traceBody = h("div.detail-body", { ...scroller, "aria-label": t("trace.title"), hidden: true });
  const reply = composer(threadId, () => refresh().then(toTheEnd));
  const traceButton = button(t("trace.title"), { icon: "pulse", small: true, "aria-pressed": "false" });
  const toTheEnd = () => (talkBody.scrollTop = talkBody.scrollHeight);
  const goneState = () => emptyState({ icon: "chat", title: t("gone"), action: backLink(back) });
  let thread;

  /** The reply box stays, with whatever is being typed into it. */
  function onGone() {
    for (const part of [title, note, actions, traceBody]) fill(part);
    fill(talkBody, goneState());
  }

  talkBody.addEventListener("formatted", ({ detail: grown }) => {
    if (distanceToEnd(talkBody) - grown < NEAR_THE_END) toTheEnd();
  });

  function onThread(latest) {
    const [before, wasAtTheEnd] = [thread, distanceToEnd(talkBody) < NEAR_THE_END];
    thread = latest;
    const isOwn = thread.owner === `staff:${me.id}`;
    if (!before) fill(title, personLink(thread.owner));
    fill(
      note,
      h("span.clipped", thread.title),
      thread.location && locationName(thread.location),
      standing(thread),
    );
    const hasMoved = before?.taken_by !== thread.taken_by || mayDismiss(before) !== mayDismiss(thread);
    if (!isOwn && hasMoved) fill(actions, handoverButtons());
    talk.show(thread);
    reconcile(approvals, thread.approvals, pending);
    if (before) holdClicks(approvals);
    reply.show(thread);
    reply.element.hidden = isOwn;
    if (!traceBody.hidden && before.last_event !== thread.last_event) load(traceBody, () => trace(thread));
    if (wasAtTheEnd) toTheEnd();
  }

  function handoverButtons() {
    const act = (route) =>
      firstClick(async () => {
        await post(`${path}/${route}`);
        await refresh();
        reply.focus();
      });
    return [
      mayDismiss(thread) && button(t("dismiss"), { icon: "check", small: true, onclick: act("dismiss") }),
      thread.taken_by && button(t("hand_back"), { icon: "spark", small: true, onclick: act("hand-back") }),
      thread.taken_by !== me.id &&
        button(t("take_over"), { icon: "user", kind: "primary", small: true, onclick: act("take-over") }),
    ];
  }

  function pending(approval) {
    const card = approvalCard(approval, {
      api,
      isStaff: true,
      decide: (decision) => post(`${path}/resume`, { approval_id: approval.id, ...decision, stream: false }),
    });
    const wasAtTheEnd = distanceToEnd(talkBody) < NEAR_THE_END;
    card.ready.then(() => wasAtTheEnd && toTheEnd());
    if (approval.approver === "requester") card.append(h("p.talk-note", t("theirs_to_confirm")));
    return card;
  }

  traceButton.addEventListener("click", () => {
    [talkBody.hidden, traceBody.hidden] = [traceBody.hidden, talkBody.hidden];
    traceButton.setAttribute("aria-pressed", String(talkBody.hidden));
    talkBody.hidden ? load(traceBody, () => trace(thread)) : toTheEnd();
  });

  let refresh;
  try {
    refresh = await followThread(threadId, { signal, onThread, onGone });
  } catch (error) {
    if (error.status === 404) return void fill(pane, goneState());
    throw error;
  }
  if (signal.aborted) return;
  const header = detailHeader({ back, title, note, actions: [traceButton, actions] });
  fill(pane, header, talkBody, traceBody, reply.element);
  toTheEnd();
  return { reply: reply.focus };
}

/** Somebody who has asked for a person gets one, or else the desk's offer to take a message. */
function mayDismiss({ unanswered, wants_staff, taken_by }) {
  return Boolean(unanswered && (taken_by || !wants_staff));
}

function backLink(href) {
  return h("a.button", { href }, t("back"));
}

function distanceToEnd({ scrollHeight, scrollTop, clientHeight }) {
  return scrollHeight - scrollTop - clientHeight;
}
