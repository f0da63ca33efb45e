// A task on the list that all staff share.

import { formDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { badge, button, field } from "../../shared/fields.js";
import { loadStrings } from "../../shared/strings.js";
import { formatDateTime, formatDay, today } from "../../shared/time.js";
import { detailHeader } from "../layout.js";
import { api } from "../session.js";
import { writeTool } from "../writes.js";
import { keyHints } from "./shortcuts.js";

const t = await loadStrings("console/strings/inbox");

export const task = {
  name: "task",
  topic: "tasks",
  async fetch() {
    const { tasks } = await api.tool("notes", "list_tasks", { max_results: 200 });
    // A complaint's task is worked, and completed, as that complaint.
    return { items: tasks.filter(({ feedback_id }) => !feedback_id), next: null };
  },
  idOf: ({ task_id }) => task_id,
  row: ({ title, due_date }) => ({ icon: "check", title, tags: [dueBadge(due_date)] }),
  show,
};

export function dueBadge(day) {
  if (!day) return null;
  const date = formatDay(day, { month: "short", day: "numeric" });
  return day < today() ? badge(t("task.overdue", { date }), "bad") : badge(t("task.due", { date }));
}

export async function addTask(refresh) {
  const title = h("input", { required: true, maxlength: "1000" });
  const due = h("input", { type: "date" });
  await formDialog({
    title: t("task.add"),
    body: [field(t("task.title"), title), field(t("task.due_date"), due)],
    submitLabel: t("task.add"),
    submit: () => writeTool("notes", "add_task", { title: title.value.trim(), due_date: due.value || null }),
  });
  await refresh();
}

function show({ pane, item, back, settled, refresh }) {
  if (!item) return settled();
  const finish = button(t("task.finish"), {
    icon: "check",
    kind: "primary",
    onclick: async () => {
      await writeTool("notes", "complete_task", { task_id: item.task_id });
      settled(t("task.finished"), item.title);
      refresh();
    },
  });
  const note = [t("task.added", { time: formatDateTime(item.created_at) }), dueBadge(item.due_date)];
  fill(
    pane,
    detailHeader({ back, title: t("task.number", item), note }),
    h(
      "div.detail-body",
      h("div.card.stack", h("p.words", item.title), h("div.row", finish)),
      keyHints("finish"),
    ),
  );
  return { keys: { finish: () => finish.click() }, update: (latest) => latest || settled() };
}
