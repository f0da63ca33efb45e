// Feedback: the figures, the words behind them, and the reports.

import { addStyles, fill, h } from "../../shared/dom.js";
import { load } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { linkTabs, pageHeader, searchBox } from "../layout.js";
import { keepingFocus } from "../lists.js";
import { currentRoute, go, link } from "../routes.js";
import { transferButtons } from "../transfer/buttons.js";
import { filterBar, filtersIn } from "./filters.js";
import { overview } from "./overview.js";
import { report, reports } from "./reports.js";
import { responses } from "./responses.js";

const [t] = await Promise.all([
  loadStrings("console/strings/feedback"),
  addStyles("console/feedback/feedback.css"),
]);

export function open({ root, signal, ...route }) {
  const [tabs, body] = [h("div"), h("div.feedback-body")];
  const bar = filterBar(change);
  const finder = searchBox(t("search"), "", (text) => change({ text }));
  const header = pageHeader(
    t("title"),
    transferButtons("feedback", () => show(currentRoute())),
  );
  fill(root, header, tabs, bar.element, finder, body);

  function change(changes) {
    const { path, query } = currentRoute();
    go(link("feedback", path[0], { ...Object.fromEntries(query), ...changes }), { replace: true });
  }

  function show({ path, query }) {
    const [view, reportId] = ["words", "reports"].includes(path[0]) ? path : ["overview"];
    const filters = filtersIn(query);
    const tab = (name) => ({
      href: link("feedback", name === "overview" ? "" : name, filters),
      text: t(`tabs.${name}`),
      current: name === view,
    });
    keepingFocus(tabs, () => fill(tabs, linkTabs(t("title"), ["overview", "words", "reports"].map(tab))));
    bar.show(filters);
    finder.show(query.get("text") ?? "");
    bar.element.hidden = view === "reports";
    finder.hidden = view !== "words";
    if (body.contains(document.activeElement)) tabs.querySelector("[aria-current]").focus();
    load(body, () => {
      if (view === "overview") return overview(filters, { signal, onTopics: bar.offerTopics });
      if (view === "words") return responses(filters, Object.fromEntries(query), signal);
      return reportId ? report(reportId, signal) : reports(signal);
    });
  }

  show(route);
  return show;
}
