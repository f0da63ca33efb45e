// Messages on their way. Each is kept with its Idempotency-Key until the service has stored it,
// so it is sent again after a reload or a break, and is still answered only once.

import { newKey } from "../shared/api.js";
import { backOff, pause, readEvents } from "../shared/event-stream.js";
import { Problem } from "../shared/problem.js";
import { api, ensureToken } from "./identity.js";

export class Outbox {
  /** Why the first message is not through yet, if a try has failed. */
  trouble = null;
  #store;
  #on;
  #isSending = false;

  /** `on` has `signal`, `onChange()`, `onStored(letter, receipt)` and `onRefused(letter, problem)`. */
  constructor(store, on) {
    this.#store = store;
    this.#on = on;
  }

  /** Read anew each time, since another tab may have sent some. */
  get letters() {
    return this.#store.get() ?? [];
  }

  /** `threadId` is null for a conversation that has yet to begin. */
  add(letter) {
    this.#store.set([...this.letters, { ...letter, key: newKey() }]);
    this.#on.onChange();
    this.send();
  }

  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    const { signal, onChange, onStored, onRefused } = this.#on;
    let failures = 0;
    while (this.letters.length && !signal.aborted) {
      const [letter] = this.letters;
      const outcome = await deliver(letter, signal).catch((error) => error);
      if (signal.aborted) break;
      this.trouble = outcome.isPassing ? outcome : null;
      failures = this.trouble ? failures + 1 : 0;
      if (!this.trouble) {
        this.#remove(letter, outcome.thread_id);
        (outcome instanceof Error ? onRefused : onStored)(letter, outcome);
      }
      onChange();
      if (this.trouble) await pause(backOff(failures), signal);
    }
    this.#isSending = false;
  }

  /** Letters that waited for this one to begin their thread now know it. */
  #remove(letter, threadId = null) {
    const rest = this.letters.filter(({ key }) => key !== letter.key);
    this.#store.set(
      letter.threadId ? rest : rest.map((each) => ({ ...each, threadId: each.threadId ?? threadId })),
    );
  }
}

/** The first event is the receipt. The rest of the turn comes on the thread's own stream. */
async function deliver({ key, message, threadId, location }, signal) {
  await ensureToken();
  const body = { message, ...(threadId ? { thread_id: threadId } : { location }) };
  for await (const { data } of readEvents(await api.request("POST", "chat", { body, key, signal })))
    return data;
  throw new Problem(0);
}
