// Server-Sent Events over fetch, since EventSource cannot send a credential in a header.

import { Problem } from "./problem.js";

// The service sends a comment every 15 seconds, so a stream this quiet is dead.
const SILENCE_MS = 40_000;
const LONGEST_PAUSE_MS = 15_000;

/** Yields `{id, kind, data}` until the stream ends, breaks or falls silent. */
export async function* readEvents(response) {
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  const hangUp = () => reader.cancel().catch(() => {});
  let unread = "";
  try {
    while (true) {
      const watchdog = setTimeout(hangUp, SILENCE_MS);
      const { done, value } = await reader.read().catch(() => ({ done: true }));
      clearTimeout(watchdog);
      if (done) return;
      const blocks = (unread + decoder.decode(value, { stream: true })).split(/\r?\n\r?\n/);
      unread = blocks.pop();
      yield* blocks.map(parse).filter(Boolean);
    }
  } finally {
    hangUp();
  }
}

/**
 * Reads a stream until `signal` aborts, going on from the last event after each break.
 * A browser allows six connections to an origin, so a hidden tab gives its own back.
 */
export async function follow(open, { after, signal, onEvent, onState, query, whileHidden = () => false }) {
  const isWanted = () => !document.hidden || whileHidden();
  let failures = 0;
  while (!signal?.aborted) {
    if (!isWanted()) {
      await pause(LONGEST_PAUSE_MS, signal);
      continue;
    }
    const attempt = new AbortController();
    const until = { signal: attempt.signal };
    signal?.addEventListener("abort", () => attempt.abort(), until);
    document.addEventListener("visibilitychange", () => isWanted() || attempt.abort(), until);
    try {
      const response = await open({ ...until, query, headers: after ? { "Last-Event-ID": after } : {} });
      failures = 0;
      onState?.("live");
      for await (const event of readEvents(response)) {
        if (signal?.aborted) return;
        after = event.id ?? after;
        onEvent(event);
      }
    } catch (error) {
      if (!attempt.signal.aborted) {
        if (!(error instanceof Problem) || !(error.isPassing || error.status === 500)) throw error;
        failures += 1;
        onState?.("lost");
      }
    } finally {
      attempt.abort();
    }
    await pause(backOff(failures), signal);
  }
}

/** Milliseconds to wait after that many failures in a row. Random, so that clients do not return together. */
export function backOff(failures) {
  return Math.min(400 * 2 ** failures, LONGEST_PAUSE_MS) * (0.75 + Math.random() / 2);
}

/** Waits, but no longer than until the network or the tab comes back. */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const until = { signal: listening.signal };
    const timer = setTimeout(end, signal?.aborted ? 0 : milliseconds);
    function end() {
      clearTimeout(timer);
      listening.abort();
      resolve();
    }
    signal?.addEventListener("abort", end, until);
    window.addEventListener("online", end, until);
    document.addEventListener("visibilitychange", () => document.hidden || end(), until);
  });
}

function parse(block) {
  const fields = { id: [], event: [], data: [] };
  for (const line of block.split(/\r?\n/)) {
    const [, name, value] = /^(id|event|data): ?(.*)$/s.exec(line) ?? [];
    fields[name]?.push(value);
  }
  if (!fields.data.length) return null;
  const id = /^\d+$/.test(fields.id[0]) ? Number(fields.id[0]) : fields.id[0];
  return { id, kind: fields.event[0] ?? "message", data: JSON.parse(fields.data.join("\n")) };
}
