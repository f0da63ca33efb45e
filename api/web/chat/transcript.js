// The scrolling part of the chat. Nodes are kept between draws, so focus, selections and open forms stay.

import { approvalCard } from "../shared/approval-card.js";
import { arrange, fill, h } from "../shared/dom.js";
import { button } from "../shared/fields.js";
import { errorState, loadingState } from "../shared/states.js";
import { wallTime } from "../shared/time.js";
import { api } from "./identity.js";
import { dayLine, decisionLine, handoverLine, saidMessage, unsentMessage } from "./messages.js";
import { ratingPrompt, wantsRating } from "./rating.js";
import { reply } from "./reply.js";
import { welcome } from "./welcome.js";
import { t } from "./words.js";

const NEAR_END_PX = 60;

export function transcript(chat, { say, onFocusLost }) {
  // Tokens would be read out one by one, so whole replies are announced elsewhere.
  const list = h("div.messages", { role: "log", "aria-live": "off", "aria-label": t("messages") });
  const scroller = h("div.scroller", { tabindex: 0, onscroll, onclick }, list);
  const latest = button(t("to_latest"), {
    icon: "down",
    iconOnly: true,
    class: "to-latest",
    hidden: true,
    onclick: followEnd,
  });
  let nodes = new Map();
  let shownThread;
  let followsEnd = true;
  let lastTop = 0;

  function onscroll() {
    const isNearEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
    // Content that grows moves the end away, and only a scroll upwards means "stay here".
    followsEnd = isNearEnd || (followsEnd && scroller.scrollTop >= lastTop);
    lastTop = scroller.scrollTop;
    latest.hidden = followsEnd;
  }

  /** What the person unfolds grows below the place that they are reading. */
  function onclick({ target }) {
    if (target.closest("summary, .steps-toggle")) followsEnd = false;
  }

  function followEnd() {
    followsEnd = true;
    latest.hidden = true;
    if (!nodes.has("welcome")) scroller.scrollTop = scroller.scrollHeight;
  }

  function draw() {
    if (shownThread !== chat.threadId) followsEnd = true;
    // A card that holds a draft must not follow the person into another conversation.
    if (shownThread && shownThread !== chat.threadId) fill(list);
    shownThread = chat.threadId;
    const hadFocus = list.contains(document.activeElement);
    nodes = new Map(rowsOf(chat, say).map(([key, make]) => [key, nodes.get(key) ?? make()]));
    for (const node of nodes.values()) node.update?.();
    arrange(list, [...nodes.values()]);
    if (hadFocus && !list.contains(document.activeElement)) onFocusLost();
    if (followsEnd) followEnd();
  }

  // Cards and formatted text come after their rows do.
  const sizes = new ResizeObserver(() => followsEnd && followEnd());
  sizes.observe(scroller);
  sizes.observe(list);
  return { element: h("div.transcript", scroller, latest), draw, followEnd };
}

/** `[key, make]` for each row that should be showing. */
function rowsOf(chat, say) {
  const { conversation, state, unsent, outbox } = chat;
  const letters = unsent.map((letter) => [letter.key, () => unsentMessage(letter, outbox)]);
  if (state === "loading") return [["loading", loadingState], ...letters];
  if (state !== "ready")
    return [[state, () => errorState(state, () => chat.open(chat.threadId))], ...letters];
  if (!conversation.entries.length && !unsent.length && !chat.threadId)
    return [["welcome", () => welcome(say)]];

  const rows = [];
  const cardsAfter = Map.groupBy(conversation.approvals, (approval) => askerOf(approval, conversation));
  const cards = (entry) =>
    (cardsAfter.get(entry) ?? []).toReversed().map((each) => [each.id, () => card(each, chat)]);
  const pending = new Set(conversation.approvals.map(({ id }) => id));
  let day = null;
  for (const entry of conversation.entries) {
    const own = entry.at ? wallTime(entry.at).slice(0, 10) : day;
    if (own > (day ?? "")) rows.push([(day = own), () => dayLine(own)]);
    // While staff have the thread, the desk's turns are silent.
    const isSilent = entry.kind === "desk" && !entry.text && (entry.isFinished || conversation.takenBy);
    if (!isSilent) rows.push([entry, () => rowFor(entry, chat)]);
    const decided = entry.isFinished ? openedIn(entry).filter(({ id }) => !pending.has(id)) : [];
    rows.push(
      ...decided.map((each) => [`decided ${each.id}`, () => decisionLine(detailsOf(each))]),
      ...cards(entry),
    );
  }
  rows.push(...cards(undefined));
  const last = conversation.entries.at(-1);
  if (!unsent.length && wantsRating(last)) rows.push([`rating ${last.key}`, () => ratingPrompt(say)]);
  return [...rows, ...letters];
}

function rowFor(entry, chat) {
  if (entry.kind === "desk") return reply(entry, () => chat.stop());
  return entry.kind === "handover" ? handoverLine(entry) : saidMessage(entry);
}

function card(approval, chat) {
  return approvalCard(approval, {
    canDecide: approval.approver === "requester",
    decide: (decision) => chat.decide(approval, decision),
    api,
  });
}

/** The last reply that was about the approval, which is where its card belongs. */
function askerOf({ id }, { entries }) {
  return entries.findLast(
    (entry) => entry.result?.showing === id || openedIn(entry).some((each) => each.id === id),
  );
}

function openedIn({ steps = [] }) {
  return steps.filter(({ kind }) => kind === "approval").map(({ data }) => data);
}

function detailsOf({ id, thread_id: threadId }) {
  return api.get(`threads/${threadId}/approvals/${id}`);
}
