// The inbox's lists, one for each kind, read again when the stream says that they have changed.

import { oneAtATime } from "../lists.js";
import { onChange } from "../live.js";
import { KINDS } from "./kinds.js";

export function openQueues(signal, onRead) {
  return KINDS.map((kind) => {
    const queue = { kind, items: [], pages: 1, hasMore: false, error: null };
    queue.refresh = oneAtATime(async () => {
      try {
        Object.assign(queue, await read(kind, queue.pages), { error: null });
      } catch (error) {
        queue.error = error;
      }
      if (!signal.aborted) onRead(queue);
    });
    queue.more = () => {
      queue.pages += 1;
      return queue.refresh();
    };
    queue.find = (id) => queue.items.find((item) => String(kind.idOf(item)) === id);
    onChange([kind.topic], queue.refresh, signal);
    return queue;
  });
}

async function read(kind, pages) {
  const items = [];
  let next;
  for (let page = 0; page < pages && next !== null; page++) {
    const answer = await kind.fetch(next);
    items.push(...answer.items);
    next = answer.next ?? null;
  }
  return { items: kind.oldestFirst ? items.reverse() : items, hasMore: next !== null };
}
