// Somebody who has asked for a person, or awaits one's reply.

import { showConversation } from "../conversations/conversation.js";
import { standing } from "../conversations/standing.js";
import { personName } from "../people.js";
import { api } from "../session.js";

export const waiting = {
  name: "waiting",
  topic: "waiting",
  oldestFirst: true,
  async fetch(after) {
    const { items, next } = await api.get("threads", { with_staff: true, after, limit: 200 });
    return { items: items.filter(({ unanswered }) => unanswered), next };
  },
  idOf: ({ thread_id }) => thread_id,
  row: (thread) => ({
    icon: "user",
    tone: "info",
    title: personName(thread.owner),
    text: thread.unanswered,
    at: thread.updated_at,
    tags: thread.taken_by || !thread.wants_staff ? standing(thread) : [],
  }),
  show: async ({ pane, id, back, signal }) => ({ keys: await showConversation(pane, id, { back, signal }) }),
};
