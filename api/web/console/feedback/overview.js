// Feedback in figures. The server counts; this only draws.

import { locationName } from "../../shared/business.js";
import { h } from "../../shared/dom.js";
import { badge } from "../../shared/fields.js";
import { emptyState, load } from "../../shared/states.js";
import { formatNumber, language, loadStrings } from "../../shared/strings.js";
import { addDays, formatDay } from "../../shared/time.js";
import { timeChart } from "../charts/time-chart.js";
import { panel, statTile } from "../layout.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { breakdown, SENTIMENT_SERIES } from "./breakdown.js";
import { toolArguments, wordsLink } from "./filters.js";
import { topicName } from "./topics.js";

const t = await loadStrings("console/strings/feedback");

const TREND_TONES = { better: "good", worse: "bad" };
const rating = (value) => formatNumber(value, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const share = (part, whole) => formatNumber(part / whole, { style: "percent" });

export async function overview(filters, { signal, onTopics }) {
  const args = toolArguments(filters);
  const isAllTime = !args.first_day && !args.last_day;
  const summarize = (find_recurring) =>
    api.tool("feedback", "summarize_feedback", { ...args, all_time: isAllTime, find_recurring }, { signal });
  const summary = await summarize(false);
  const { current, themes, locations } = summary;
  if (!current.count) return nothing(summary, filters);
  onTopics(themes.map(({ topic }) => topic));
  const days = { first_day: current.first_day, last_day: current.last_day };
  const step = stepFor(days);
  const { points } = await api.tool("feedback", "feedback_over_time", { ...args, ...days, step }, { signal });
  // Grouping complaints takes the encoder, so the rest does not wait for it.
  const found = h("div");
  load(found, async () => recurring((await summarize(true)).recurring));
  return [
    h("div.stats", tiles(summary, isAllTime)),
    h(
      "div.feedback-panels",
      overTime(points, step, filters),
      panel(
        t("by_topic"),
        themes.length ? breakdown(themes.map(topicRow(filters))) : h("p.muted", t("no_topics")),
      ),
      h(
        "div.feedback-column",
        panel(t("by_location"), breakdown(locations.map(locationRow(filters)))),
        panel(t("recurring.title"), { hint: t("recurring.hint") }, found),
      ),
    ),
  ];
}

function stepFor({ first_day, last_day }) {
  return last_day <= addDays(first_day, 45) ? "day" : last_day <= addDays(first_day, 280) ? "week" : "month";
}

function tiles({ current, previous, trend }, isAllTime) {
  const before = (value) => !isAllTime && previous.count > 0 && t("before", { value });
  const mean = (span) => (span.average_rating === null ? "–" : rating(span.average_rating));
  const sentiment = (name, mark) =>
    statTile(h("span.row.spread.wrap", t(`sentiments.${name}`), mark), share(current[name], current.count), [
      h("span", t("out_of", { part: formatNumber(current[name]), whole: formatNumber(current.count) })),
      h("span", before(share(previous[name], previous.count))),
    ]);
  return [
    statTile(t("answers"), formatNumber(current.count), before(formatNumber(previous.count))),
    statTile(t("average"), mean(current), [
      h("span", t("ratings", { count: current.rated })),
      h("span", before(mean(previous))),
    ]),
    sentiment("positive"),
    sentiment("negative", trendBadge(trend)),
  ];
}

function trendBadge(trend) {
  return trend in TREND_TONES && badge(t(`trends.${trend}`), TREND_TONES[trend]);
}

function overTime(points, step, filters) {
  const href = (index, series) => {
    const { first_day: from, last_day: to } = points[index];
    return wordsLink(filters, { period: "", from, to, sentiment: series?.sentiment ?? filters.sentiment });
  };
  const format = step === "month" ? { year: "numeric", month: "short" } : { month: "short", day: "numeric" };
  const days = points.map(({ first_day }) => first_day);
  const chart = (title, more) =>
    panel(
      title,
      { hint: t(`steps.${step}`) },
      timeChart({ title, days, href, label: (day) => formatDay(day, format), ...more }),
    );
  const counts = SENTIMENT_SERIES.map((one) => ({
    ...one,
    values: points.map((point) => point[one.sentiment]),
  }));
  const means = [{ name: t("average"), tone: "1", values: points.map((point) => point.average_rating) }];
  return [
    chart(t("sentiment_over_time"), { kind: "bars", series: counts }),
    chart(t("rating_over_time"), { kind: "lines", series: means, min: 1, max: 5, format: rating }),
  ];
}

const topicRow = (filters) => (theme) => ({
  ...theme,
  name: topicName(theme.topic),
  note: trendBadge(theme.trend),
  href: (sentiment = filters.sentiment) => wordsLink(filters, { topic: theme.topic, sentiment }),
});

const locationRow = (filters) => (place) => ({
  ...place,
  name: place.location ? locationName(place.location) : t("no_location"),
  note: place.average_rating !== null && h("span.muted", `★ ${rating(place.average_rating)}`),
  href:
    place.location &&
    ((sentiment = filters.sentiment) => wordsLink(filters, { location: place.location, sentiment })),
});

function recurring(groups) {
  if (!groups.length) return h("p.muted", t("recurring.none"));
  const group = ({ label, labels, count, feedback_ids, quotes }) => {
    const name = labels?.[language] ?? label;
    const href = link("feedback", "words", {
      period: "all",
      group: name,
      ids: feedback_ids.slice(0, 500).join(" "),
    });
    return h(
      "li",
      h("div.row.spread", h("a", { href }, name), badge(t("recurring.count", { count }), "bad")),
      quotes[0] && h("q.list-row-text", quotes[0].text),
    );
  };
  return h("ul.recurring", groups.map(group));
}

function nothing({ latest_day }, filters) {
  const everything = h("a.button", { href: link("feedback", { period: "all" }) }, t("empty.show_all"));
  const isFiltered = latest_day || ["location", "topic", "sentiment", "rating"].some((name) => filters[name]);
  return emptyState({
    icon: "chart",
    title: t(isFiltered ? "empty.filtered" : "empty.title"),
    text: latest_day ? t("empty.latest", { day: formatDay(latest_day) }) : !isFiltered && t("empty.text"),
    action: isFiltered && everything,
  });
}
