// Health, and each day's turns, latency and tokens.

import { h } from "../../shared/dom.js";
import { emptyState, notice } from "../../shared/states.js";
import { formatNumber } from "../../shared/strings.js";
import { timeChart } from "../charts/time-chart.js";
import { panel, statTile } from "../layout.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { t } from "./words.js";

const PERIODS = [7, 30, 90];

const milliseconds = (value) => t("usage.ms", { number: formatNumber(Math.round(value)) });

export async function usage({ query }) {
  const period = PERIODS.find((each) => each === Number(query.get("days"))) ?? PERIODS[0];
  const [health, { days }] = await Promise.all([api.get("health"), api.get("stats", { days: period })]);
  const sum = (name) => days.reduce((total, day) => total + day[name], 0);
  const latest = days.findLast((day) => day.turns);
  const tokens = sum("input_tokens") + sum("output_tokens");
  const choice = (count) =>
    h(
      "a.chip",
      { href: link("system", "usage", { days: count }), "aria-current": count === period ? "true" : null },
      t("usage.days", { count }),
    );
  const chart = (name, series, more) =>
    panel(
      t(`usage.${name}`),
      timeChart({
        title: t(`usage.${name}`),
        days: days.map(({ day }) => day),
        series: series.map(([key, tone, value = (day) => day[key]]) => ({
          name: t(`usage.${key}`),
          tone,
          values: days.map(value),
        })),
        kind: "bars",
        ...more,
      }),
    );
  const timed = (key) => (day) => (day.turns ? day[key] : null);
  const charts = () => [
    chart("turns", [
      ["answered", "1", (day) => day.turns - day.failed],
      ["failed", "bad"],
    ]),
    chart(
      "latency",
      [
        ["median_ms", "1", timed("median_ms")],
        ["p95_ms", "2", timed("p95_ms")],
      ],
      { kind: "lines", format: milliseconds },
    ),
    tokens > 0 &&
      chart("tokens", [
        ["input_tokens", "1"],
        ["output_tokens", "2"],
      ]),
  ];
  return [
    standing(health),
    h("nav.row", { "aria-label": t("usage.period") }, PERIODS.map(choice)),
    h(
      "div.stats",
      statTile(t("usage.turns"), formatNumber(sum("turns"))),
      statTile(t("usage.failed"), formatNumber(sum("failed"))),
      statTile(t("usage.latency"), latest ? milliseconds(latest.median_ms) : "–", t("usage.latest_median")),
      statTile(t("usage.tokens"), formatNumber(tokens), health.model ?? t("usage.no_model")),
    ),
    latest
      ? h("div.panels", charts())
      : h("div.card", emptyState({ icon: "pulse", title: t("usage.none"), text: t("usage.none_text") })),
  ];
}

function standing({ problems, version }) {
  if (!problems.length) return notice(t("usage.well", { version }), "good");
  return notice([h("strong", t("usage.degraded")), problems.map((problem) => h("div", problem))], "warn");
}
