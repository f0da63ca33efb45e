// The inbox's lists, one for each kind, read again when the stream says that they have changed.

import { readPages } from "../../shared/api.js";
import { oneAtATime } from "../lists.js";
import { onChange } from "../live.js";
import { KINDS } from "./kinds.js";

export function openQueues(signal, onRead) {
  return KINDS.map((kind) => {
    const queue = { kind, items: [], pages: 1, hasMore: false, error: null };
    queue.refresh = oneAtATime(async () => {
      try {
        const { items, hasMore } = await readPages(kind.fetch, queue.pages);
        Object.assign(queue, { items: kind.oldestFirst ? items.reverse() : items, hasMore, error: null });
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
