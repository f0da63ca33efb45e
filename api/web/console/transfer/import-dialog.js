// Choose a file, see how it reads, settle what is unclear, and import it. Each change is a new dry run.

import { openDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { readEvents } from "../../shared/event-stream.js";
import { button, field } from "../../shared/fields.js";
import { Problem } from "../../shared/problem.js";
import { notice } from "../../shared/states.js";
import { formatNumber, language } from "../../shared/strings.js";
import { messageOf, toast, toastError } from "../../shared/toasts.js";
import { api } from "../session.js";
import { businessChanged } from "../shell.js";
import { earlierImports } from "./history.js";
import { reportView } from "./report.js";
import { counted, t } from "./words.js";

const ACCEPTED = ".csv,.tsv,.txt,.xlsx,.jsonl,.ndjson,.json,.vcf";

/** Resolves when the dialog closes: to true if anything was imported or undone. */
export function openImport(kind) {
  let options, running;
  let hasChanged = false;
  const picker = h("input", { type: "file", accept: ACCEPTED, onchange: start });
  const status = h("div", { role: "status" });
  const details = h("fieldset.import-details");
  const earlier = h("div");
  const go = button(t("import"), { kind: "primary", disabled: true, onclick: store });
  const dialog = openDialog({
    title: t(`titles.${kind}`),
    wide: true,
    body: h(
      "div.stack.import",
      field(t("file"), picker, { hint: t(`hints.${kind}`) }),
      status,
      details,
      earlier,
    ),
    actions: [button(t("cancel"), { onclick: () => dialog.close() }), go],
  });

  async function listEarlier() {
    fill(earlier, await earlierImports(kind, undone));
  }
  listEarlier().catch(toastError);

  function undone() {
    hasChanged = true;
    picker.focus();
    return Promise.all([listEarlier(), picker.files.length > 0 && check()]);
  }

  function start() {
    options = {};
    fill(details);
    return check();
  }

  async function check(changes = {}) {
    Object.assign(options, changes);
    const report = await send(true);
    if (report) show(report);
  }

  function show(report) {
    const focused = document.activeElement?.dataset.control;
    const isOpen = details.querySelector("details")?.open;
    fill(details, reportView(report, { options, isOpen, change: check, startAgain: start }));
    fill(status, verdict(report));
    go.disabled = report.problem_count > 0 || report.added === 0;
    if (focused)
      (details.querySelector(`[data-control="${focused}"]`) ?? (go.disabled ? picker : go)).focus();
  }

  async function store() {
    picker.disabled = details.disabled = true;
    const report = await send(false);
    picker.disabled = details.disabled = false;
    if (!report?.stored) return report ? show(report) : (go.disabled = false);
    hasChanged = true;
    dialog.close();
    toast(counted("added", report.added), "good");
    if (report.changed_settings) await businessChanged();
  }

  /** Resolves to the report, or to null if the request failed or a newer one took its place. */
  async function send(isDryRun) {
    running?.abort();
    const { signal } = (running = new AbortController());
    const [file] = picker.files;
    go.disabled = true;
    if (!file) return (fill(status), null);
    const bar = h("progress", { "aria-label": t("progress") });
    const step = h("span", t("stages.reading"));
    const figures = h("span.muted", { "aria-hidden": "true" });
    fill(status, h("div.import-progress", h("div.row.spread", step, figures), bar));
    const query = { ...options, dry_run: isDryRun, stream: true, file_name: file.name, language };
    try {
      const response = await api.request("POST", `imports/${kind}`, { body: file, query, signal });
      for await (const { kind: event, data } of readEvents(response)) {
        if (signal.aborted) return null;
        if (event === "done") return data;
        if (event === "error") throw new Problem(422, { ...data, code: "import_failed" });
        if (step.textContent !== t(`stages.${data.stage}`)) fill(step, t(`stages.${data.stage}`));
        fill(
          figures,
          [data.done, data.total]
            .filter(Boolean)
            .map((each) => formatNumber(each))
            .join(" / "),
        );
        if (data.total) bar.value = data.done / data.total;
      }
      throw new Problem(0);
    } catch (error) {
      const text = { 0: t("interrupted"), 413: t("too_large") }[error.status] ?? messageOf(error);
      if (!signal.aborted) fill(status, notice(text, "bad"));
      return null;
    }
  }

  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      running?.abort();
      resolve(hasChanged);
    }),
  );
}

function verdict({ problem_count, added, known }) {
  if (problem_count) return notice(counted("problems_found", problem_count), "warn");
  const parts = [
    added ? counted("would_add", added) : t("nothing_new"),
    known > 0 && counted("known", known),
  ];
  return notice(parts.filter(Boolean).join(" "), added ? "good" : "info");
}
