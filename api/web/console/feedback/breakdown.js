// One bar for each topic or location, split by sentiment. Each leads to its words.

import { h, svg } from "../../shared/dom.js";
import { formatNumber, loadStrings } from "../../shared/strings.js";
import { legend } from "../charts/time-chart.js";
import { SENTIMENTS } from "./filters.js";

const t = await loadStrings("console/strings/feedback");
const TONES = { positive: "good", neutral: "neutral", negative: "bad" };

export const SENTIMENT_SERIES = SENTIMENTS.map((sentiment) => ({
  sentiment,
  name: t(`sentiments.${sentiment}`),
  tone: TONES[sentiment],
}));

/** A row is a tally with a `name`, a `note`, and `href(sentiment?)` unless nothing can be filtered by it. */
export function breakdown(rows) {
  const most = Math.max(...rows.map(({ count }) => count));
  const line = (row) =>
    h(
      "li",
      h("span.breakdown-name", row.href ? h("a", { href: row.href() }, row.name) : row.name, row.note),
      h("span.breakdown-figures", formatNumber(row.count), " · ", negatives(row)),
      bar(row, most),
    );
  return [h("ul.breakdown", rows.map(line)), legend(SENTIMENT_SERIES)];
}

function negatives({ negative, href }) {
  const words = t("negatives", { count: formatNumber(negative) });
  return negative && href ? h("a", { href: href("negative") }, words) : words;
}

function bar(row, most) {
  let reached = 0;
  const parts = SENTIMENT_SERIES.map(({ sentiment, name, tone }) => {
    const [x, width] = [reached, (100 * row[sentiment]) / most];
    const onclick = row.href && (() => location.assign(row.href(sentiment)));
    reached += width;
    return svg(
      "rect.chart-mark",
      {
        class: [`tone-${tone}`, onclick && "leads"],
        x: `${x}%`,
        width: `${width}%`,
        height: "100%",
        onclick,
      },
      svg("title", `${name}: ${row[sentiment]}`),
    );
  });
  const label = SENTIMENT_SERIES.map(({ sentiment, name }) => `${name}: ${row[sentiment]}`).join(", ");
  return svg("svg", { role: "img", "aria-label": label }, parts);
}
