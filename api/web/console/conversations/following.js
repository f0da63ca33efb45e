// Keeps one thread up to date.

import { oneAtATime } from "../lists.js";
import { onChange } from "../live.js";
import { api } from "../session.js";

const CHANGES = new Set(["turn", "done", "error", "message", "handover"]);

export const threadPath = (threadId) => `threads/${encodeURIComponent(threadId)}`;

/** Calls `onThread` now and at each change, and `onGone` if it is erased. Resolves to a function that reads it again. */
export async function followThread(threadId, { signal, onThread, onGone }) {
  const path = threadPath(threadId);
  const first = await api.get(path, undefined, { signal });
  // Any other fault is passing: the stream's next event, or its return, reads the thread again.
  const failed = (error) => error.status === 404 && !signal.aborted && onGone?.();
  const refresh = oneAtATime(() => api.get(path, undefined, { signal }).then(onThread, failed));
  onThread(first);
  const onEvent = ({ kind }) => CHANGES.has(kind) && refresh();
  api.follow(`${path}/events`, { after: first.last_event, signal, onEvent }).catch(failed);
  onChange(["waiting"], refresh, signal);
  return refresh;
}
