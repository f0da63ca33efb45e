// One person's chat: which conversation is open, what is on its way, and what is unread. It draws nothing.

import { toast, toastError } from "../shared/toasts.js";
import { Conversation } from "./conversation.js";
import { host } from "./host.js";
import { api } from "./identity.js";
import { keptFor } from "./kept.js";
import { listen } from "./listener.js";
import { Outbox } from "./outbox.js";
import { Unread } from "./unread.js";
import { t } from "./words.js";

/** Fires `change`; `news` with an entry to announce; `stored` when lists are stale; `returned` with a text. */
export class Chat extends EventTarget {
  conversation = new Conversation();
  /** The thread that is open, or is being opened. */
  threadId = null;
  /** "ready", "loading", or the error that kept the thread from loading. */
  state = "ready";
  isConnected = true;
  #leaving = new AbortController();
  #use = null;
  #current;
  #seen;

  constructor(person, location, signal) {
    super();
    Object.assign(this, { person, location });
    this.#current = keptFor(person, "current");
    this.#seen = keptFor(person, "seen");
    this.outbox = new Outbox(keptFor(person, "outbox"), {
      signal,
      onChange: () => this.#fire("change"),
      onStored: (letter, receipt) => this.#stored(letter, receipt),
      onRefused: (letter, problem) => {
        toastError(problem);
        this.#fire("returned", letter.message);
      },
    });
    this.unread = new Unread(signal, () => {
      this.#fire("stored");
      this.#fire("change");
    });
    signal.addEventListener("abort", () => this.#leaving.abort());
  }

  /** Another location's QR code starts afresh. */
  async resume() {
    // A reload keeps this tab's conversation, whatever another tab has opened since.
    const current = history.state?.person === this.person ? history.state : this.#current.get();
    const isElsewhere = this.location !== null && current?.location !== this.location;
    await this.open(isElsewhere ? null : (current?.threadId ?? null));
    this.outbox.send();
  }

  async open(threadId) {
    const signal = this.#turnTo(threadId);
    this.conversation = new Conversation();
    this.state = threadId ? "loading" : "ready";
    this.#fire("change");
    if (!threadId) return;
    try {
      this.#show(new Conversation(await api.get(`threads/${threadId}`, {}, { signal })), signal);
    } catch (error) {
      if (!signal.aborted) this.#failed(error);
    }
  }

  say(message) {
    const after = this.conversation.entries.findLast((entry) => entry.kind === "user")?.key;
    this.outbox.add({ message, threadId: this.threadId, location: this.location, after });
    this.use();
  }

  /** This thread's messages that the conversation does not show yet. */
  get unsent() {
    const said = this.conversation.entries.filter((entry) => entry.kind === "user");
    // The first may have been stored though its receipt has not come.
    const hasArrived = ({ message, after }) =>
      said.slice(said.findIndex(({ key }) => key === after) + 1).some(({ text }) => text === message);
    return this.outbox.letters.filter(
      (letter, place) => letter.threadId === this.threadId && (place > 0 || !hasArrived(letter)),
    );
  }

  async decide(approval, { decision, args, reason }) {
    this.use();
    const body = { approval_id: approval.id, decision, args, reason, stream: false };
    await api.post(`threads/${approval.thread_id}/resume`, body).catch((problem) => {
      if (problem.status !== 409) throw problem;
      toast(t("approval.too_late"), "warn");
      this.#refresh();
    });
  }

  /** A turn that ended meanwhile needs no stopping. */
  async stop() {
    await api.post(`threads/${this.threadId}/cancel`).catch((problem) => {
      if (problem.code !== "idle") throw problem;
    });
  }

  /** Notes that the person is here. */
  use() {
    this.#use?.();
  }

  /** Counts what came while nobody was looking, here and in their other conversations. */
  takeUnread() {
    const { id, entries, lastEvent, transcriptEnd } = this.conversation;
    const seen = this.#seen.get();
    const lastSeen = seen?.id === id ? seen.event : 0;
    const elsewhere = this.unread.besides(this.threadId);
    if (!host.isOpen || document.hidden)
      return elsewhere + entries.filter((each) => each.text && each.eventId > lastSeen).length;
    if (this.conversation.hasNews || this.unread.has(id)) {
      this.conversation.hasNews = false;
      this.unread.clear(id).then(() => this.#fire("stored"));
    }
    const event = Math.max(lastEvent, transcriptEnd);
    if (event > lastSeen && !this.conversation.isRunning) this.#seen.set({ id, event });
    return elsewhere;
  }

  #turnTo(threadId) {
    this.#leaving.abort();
    this.#leaving = new AbortController();
    Object.assign(this, { threadId, isConnected: true });
    this.#use = null;
    this.#current.set({ threadId, location: this.location });
    history.replaceState({ threadId, location: this.location, person: this.person }, "");
    return this.#leaving.signal;
  }

  #show(conversation, signal) {
    Object.assign(this, { conversation, state: "ready" });
    this.#use = listen(conversation, {
      signal,
      isInUse: host.isOpen,
      onEvent: (event) => this.#heard(event),
      onState: (state) => {
        this.isConnected = state === "live";
        this.#fire("change");
      },
      onRefused: (error) => signal.aborted || this.#failed(error),
    });
    this.#fire("change");
  }

  #heard(event) {
    const news = this.conversation.apply(event);
    if (news) {
      if (news.kind === "staff" || news.isDecision) this.conversation.hasNews = true;
      this.#fire("news", news);
      this.#fire("stored");
      if (news.result?.status === "with_staff" || this.conversation.wantsStaff) this.#refresh();
    }
    this.#fire("change");
  }

  /** For what no event tells: whether staff are still wanted, and a decision that was made elsewhere. */
  async #refresh() {
    const { conversation } = this;
    const thread = await api.get(`threads/${conversation.id}`).catch(() => null);
    if (!thread) return;
    if (thread.last_event < conversation.lastEvent && conversation === this.conversation)
      return this.#refresh();
    Object.assign(conversation, { wantsStaff: thread.wants_staff, approvals: thread.approvals });
    this.#fire("change");
  }

  #stored(letter, { thread_id: threadId, turn_id: turnId }) {
    if (letter.threadId === null && this.threadId === null) {
      this.#show(
        new Conversation({ thread_id: threadId, location: letter.location }),
        this.#turnTo(threadId),
      );
    }
    if (this.threadId === threadId && this.state instanceof Error) this.open(threadId);
    if (this.conversation.id === threadId) this.conversation.accept(turnId, letter.message);
    this.#fire("stored");
  }

  #failed(error) {
    if (error.status === 404) {
      this.#fire("stored");
      return this.open(null);
    }
    this.state = error;
    this.#fire("change");
  }

  #fire(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
