// The daily and weekly reports.

import { h } from "../../shared/dom.js";
import { button } from "../../shared/fields.js";
import { icon } from "../../shared/icons.js";
import { emptyState } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { ago, iconMark, listRow } from "../layout.js";
import { pagedList } from "../lists.js";
import { go, link } from "../routes.js";
import { api } from "../session.js";
import { post } from "../writes.js";
import { reportFrame } from "./report-frame.js";

const t = await loadStrings("console/strings/feedback");

export function reports(signal) {
  const list = pagedList({
    fetchPage: (after) => api.get("reports", { after }, { signal }),
    row: ({ id, kind, title, count, negative, created_at }) =>
      listRow({
        href: link("feedback", "reports", id),
        mark: iconMark(kind === "weekly" ? "chart" : "file", kind === "weekly" && "info"),
        title,
        text: `${t("found", { count, number: count })} · ${t("negatives", { count: negative })}`,
        end: ago(created_at),
      }),
    empty: () => emptyState({ icon: "file", title: t("reports.empty"), text: t("reports.empty_text") }),
  });
  const write = button(t("reports.write"), {
    icon: "plus",
    async onclick() {
      const run = await post("workflows/weekly_report/runs");
      if (!run.result?.report_id) throw new Error(run.problem ?? t("reports.queued"));
      if (!signal.aborted) go(link("feedback", "reports", run.result.report_id));
    },
  });
  return [h("div.row", write), h("div.card.report-list", list.element)];
}

export async function report(id, signal) {
  const path = `reports/${encodeURIComponent(id)}`;
  const response = await api.request("GET", path, { query: { format: "html" }, signal });
  const frame = reportFrame(await response.text());
  const save = (label, format, extension) =>
    button(label, {
      icon: "download",
      small: true,
      onclick: () => api.download(path, { format }, `report-${id}.${extension}`),
    });
  return [
    h(
      "div.row.wrap",
      h(
        "a.button.small.icon-only.report-back",
        { href: link("feedback", "reports"), "aria-label": t("reports.all") },
        icon("left"),
      ),
      button(t("reports.print"), { icon: "print", small: true, onclick: () => frame.contentWindow.print() }),
      save("HTML", "html", "html"),
      save("Markdown", "markdown", "md"),
    ),
    frame,
  ];
}
