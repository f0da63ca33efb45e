// Keeps a conversation up to date. A browser allows six connections to an origin, so only a tab that is
// in use, or is waiting for an answer, holds a stream. Any other asks now and then.

import { readEvents } from "../shared/event-stream.js";
import { api } from "./identity.js";

const IDLE_AFTER_MS = 120_000;
const TICK_MS = 15_000;
const TICKS_BETWEEN_IDLE_POLLS = 4;

/** Listens until `signal` aborts. Returns a function to call whenever the person does something. */
export function listen(conversation, { signal, isInUse, onEvent, onState, onRefused }) {
  const path = `threads/${conversation.id}/events`;
  let lastUsed = isInUse ? Date.now() : 0;
  let stream = null;
  let isPolling = false;
  let ticks = 0;

  function adjust() {
    const isWanted = conversation.isExpecting || Date.now() - lastUsed < IDLE_AFTER_MS;
    if (signal.aborted || document.hidden || !isWanted) {
      stream?.abort();
      stream = null;
    } else if (!stream) {
      stream = new AbortController();
      api
        .follow(path, { after: conversation.lastEvent, signal: stream.signal, onEvent, onState })
        .catch(onRefused);
    }
  }

  async function poll() {
    if (stream || isPolling) return;
    isPolling = true;
    try {
      const headers = { "Last-Event-ID": conversation.lastEvent };
      const response = await api.request("GET", path, { query: { follow: false }, headers, signal });
      onState("live");
      for await (const event of readEvents(response)) if (!signal.aborted) onEvent(event);
    } catch (error) {
      if (error.status === 404) onRefused(error);
    } finally {
      isPolling = false;
    }
  }

  function tick() {
    adjust();
    ticks += 1;
    if (conversation.isExpecting || (!document.hidden && ticks % TICKS_BETWEEN_IDLE_POLLS === 0)) poll();
  }

  function use() {
    lastUsed = Date.now();
    adjust();
  }

  const timer = setInterval(tick, TICK_MS);
  document.addEventListener("visibilitychange", () => (document.hidden ? adjust() : use()), { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    adjust();
  });
  adjust();
  poll();
  return use;
}
