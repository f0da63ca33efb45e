// Each workflow, with its schedule and its newest runs.

import { formDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { badge, button, field } from "../../shared/fields.js";
import { formatDateTime, formatDay } from "../../shared/time.js";
import { toast } from "../../shared/toasts.js";
import { panel } from "../layout.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { foldingTable } from "./table.js";
import { t, wordFor } from "./words.js";

const TONES = { done: "good", failed: "bad", waiting: "warn", running: "info" };
const ON_FEEDBACK = "negative_feedback_alert";

export async function workflows() {
  const { items } = await api.get("workflows");
  const settings = h("a", { href: link("settings", "automation") }, t("workflows.settings"));
  return [items.map(workflow), h("p", settings)];
}

function workflow({ name, enabled, next_run: next, runs }) {
  const title = wordFor("workflows.names", name);
  const history = h("div");

  function draw(items) {
    const headings = ["started", "subject", "status", "by"].map((key) => t(`workflows.${key}`));
    const none = h("p.muted", t("workflows.no_runs"));
    fill(history, items.length ? foldingTable(headings, items.map(runRow), title) : none);
  }

  async function runNow() {
    const start = (body) => api.post(`workflows/${name}/runs`, body);
    const run = await (name === ON_FEEDBACK ? askWhich(title, start) : start({}));
    if (!run) return;
    toast(`${title}: ${t(`workflows.statuses.${run.status}`)}`, run.problem ? "bad" : "good");
    draw((await api.get(`workflows/${name}/runs`, { limit: 10 })).items);
  }

  draw(runs);
  const when = next ? t("workflows.next", { time: formatDateTime(next) }) : t("workflows.on_feedback");
  const actions = button(t("workflows.run"), { small: true, icon: "refresh", onclick: runNow });
  return panel(title, { hint: enabled ? when : t("workflows.off"), actions }, history);
}

function askWhich(title, start) {
  const number = h("input", { type: "number", required: true, min: 1 });
  return formDialog({
    title,
    body: field(t("workflows.feedback_number"), number),
    submitLabel: t("workflows.run"),
    submit: () => start({ feedback_id: Number(number.value) }),
  });
}

function runRow({ workflow: name, created_at: at, subject, status, problem, started_by: by }) {
  return [
    formatDateTime(at),
    name === ON_FEEDBACK ? t("workflows.feedback", { id: subject }) : formatDay(subject),
    [badge(t(`workflows.statuses.${status}`), TONES[status]), problem && h("div.words.small-text", problem)],
    by?.replace(/^staff:/, "") ?? t("workflows.by_itself"),
  ];
}
