// One thread as the page knows it: the transcript, with the thread's events laid over it.
// Entries are found by key, so an event that repeats what the transcript said doubles nothing.

import { now } from "../shared/time.js";

export class Conversation {
  /** `{key, kind: "user" | "desk" | "staff" | "handover", text, at, version, …}`, in order. */
  entries = [];
  /** The id of the last event that was applied. */
  lastEvent = 0;
  #byKey = new Map();
  /** The desk's entries that have not ended. Turns run in order, so events are about the first. */
  #unfinished = [];
  #previous = null;

  /** `thread` is the answer of `GET /threads/{id}`. Without it, the conversation has yet to begin. */
  constructor(thread = {}) {
    this.id = thread.thread_id ?? null;
    this.location = thread.location ?? null;
    this.approvals = thread.approvals ?? [];
    this.takenBy = thread.taken_by ?? null;
    this.wantsStaff = thread.wants_staff ?? false;
    /** Whether the service may count something here as unread. */
    this.hasNews = thread.unread > 0;
    this.transcriptEnd = thread.last_event ?? 0;
    for (const message of thread.messages ?? []) this.#addMessage(message);
    this.#previous = null;
  }

  get isRunning() {
    return this.#unfinished.some((entry) => !entry.isFinished);
  }

  /** Whether something will come without the person doing anything. */
  get isExpecting() {
    const withStaff = this.wantsStaff || this.takenBy !== null;
    return this.isRunning || withStaff || this.approvals.some((each) => each.approver === "staff");
  }

  has(turnId) {
    return this.#byKey.has(`user ${turnId}`);
  }

  /** Shows a message that the service has stored, ahead of its event. */
  accept(turnId, text) {
    if (!this.has(turnId)) this.#entry("user", turnId, { text }, { isLast: true });
  }

  /** Returns the entry that the event finished, if it is something new to read. */
  apply({ id, kind, data }) {
    if (id <= this.lastEvent) return null;
    this.lastEvent = id;
    const isNews = id > this.transcriptEnd;
    let finished = null;
    if (kind === "turn") this.#begin(data);
    else if (kind === "message") finished = this.#addMessage(data);
    else if (kind === "handover") this.#handOver(id, data.taken_by, isNews);
    else if (kind === "done" || kind === "error") finished = this.#finish(data, isNews);
    else if (this.#unfinished.length) advance(this.#unfinished[0], kind, data);
    if (finished) finished.eventId = id;
    return isNews && finished?.text ? finished : null;
  }

  #addMessage({ role, content: text, created_at: at, turn_id: turnId, author, sources }) {
    if (role === "staff") return this.#entry("staff", new Date(at).getTime() + text, { text, at, author });
    if (role === "user") return this.#entry("user", turnId, { text, at });
    return this.#entry("desk", turnId, { text, at, sources, steps: [], isFinished: true });
  }

  #begin({ turn_id: turnId, message }) {
    if (message || this.has(turnId)) this.#entry("user", turnId, { text: message });
    this.#unfinished.push(this.#entry("desk", turnId, { text: "", steps: [], isDecision: !message }));
  }

  #finish(result, isNews) {
    const entry = this.#entry("desk", result.turn_id, { steps: [] });
    this.#unfinished = this.#unfinished.filter((each) => each !== entry);
    Object.assign(entry, { text: result.reply, sources: result.sources, result, isFinished: true });
    entry.version += 1;
    if (isNews) this.approvals = result.approvals;
    return entry;
  }

  #handOver(id, takenBy, isNews) {
    this.#entry("handover", id, { takenBy, at: null });
    if (isNews) Object.assign(this, { takenBy, wantsStaff: false });
  }

  /** Finds or makes an entry. A new one goes after the one that the event before was about. */
  #entry(kind, id, facts, { isLast = false } = {}) {
    const key = `${kind} ${id}`;
    if (!this.#byKey.has(key)) {
      const entry = { key, kind, at: now().toISOString(), version: 0, ...facts };
      const atEnd = isLast || (kind !== "desk" && this.lastEvent > this.transcriptEnd);
      this.entries.splice(atEnd ? Infinity : this.entries.indexOf(this.#previous) + 1, 0, entry);
      this.#byKey.set(key, entry);
    }
    if (!isLast) this.#previous = this.#byKey.get(key);
    return this.#byKey.get(key);
  }
}

function advance(entry, kind, data) {
  if (kind === "token" && !entry.isFinished) entry.text += data.text;
  if (kind === "reset" && !entry.isFinished) entry.text = "";
  // A turn that is run again after a crash starts from its first node.
  if (kind === "step" && data.node === "intent_router") entry.steps = [];
  if (kind === "tool_result" && entry.steps.at(-1)?.kind === "tool_call") entry.steps.pop();
  if (["step", "thought", "tool_call", "tool_result", "approval"].includes(kind))
    entry.steps.push({ kind, data });
  entry.version += 1;
}
