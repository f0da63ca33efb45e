// Which of the person's conversations hold news from staff. The service keeps the count, for all their devices.

import { api, token } from "./identity.js";

const LOOK_EVERY_MS = 30_000;

export class Unread {
  #counts = new Map();
  #looks = 0;
  #signal;
  #onChange;

  constructor(signal, onChange) {
    [this.#signal, this.#onChange] = [signal, onChange];
    const timer = setInterval(() => this.look(), LOOK_EVERY_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    document.addEventListener("visibilitychange", () => this.look(), { signal });
    this.look();
  }

  has(threadId) {
    return this.#counts.has(threadId);
  }

  besides(threadId) {
    return [...this.#counts].reduce((sum, [id, count]) => sum + (id === threadId ? 0 : count), 0);
  }

  /** A look that fails is made again at the next tick. */
  async look() {
    if (document.hidden || !token()) return;
    const [look, query] = [++this.#looks, { unread: true, mine: true }];
    const found = await api.get("threads", query, { signal: this.#signal }).catch(() => null);
    if (!found || look !== this.#looks) return;
    const counts = new Map(found.items.map(({ thread_id: id, unread }) => [id, unread]));
    if (JSON.stringify([...counts]) === JSON.stringify([...this.#counts])) return;
    this.#counts = counts;
    this.#onChange();
  }

  async clear(threadId) {
    this.#looks += 1;
    this.#counts.delete(threadId);
    await api.post(`threads/${threadId}/read`).catch(() => {});
  }
}
