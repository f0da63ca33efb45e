// Stacked bars or lines over days, with the same figures as a table.

import { fill, h, svg } from "../../shared/dom.js";
import { table } from "../../shared/fields.js";
import { formatNumber, loadStrings } from "../../shared/strings.js";
import { formatDay } from "../../shared/time.js";
import { go } from "../routes.js";

const t = await loadStrings("console/strings/shell");

const HEIGHT = 200;
const MARGIN = { top: 10, right: 6, bottom: 24 };
const LABEL_WIDTH = 72;
const DIGIT_WIDTH = 7;

const shortDay = (day) => formatDay(day, { month: "short", day: "numeric" });

/** A null value is a gap. `href(index, series?)` makes the marks, and the table's rows, lead somewhere. */
export function timeChart({ title, days, series, format = formatNumber, label = shortDay, ...more }) {
  const chart = { title, days, series, format, label, ...more };
  const plot = h("div.chart-plot");
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) fill(plot, drawing(chart, contentRect.width));
  }).observe(plot);
  const rows = days.map((day, index) => [
    chart.href ? h("a", { href: chart.href(index) }, label(day)) : label(day),
    ...series.map(({ values }) => (values[index] === null ? "–" : format(values[index]))),
  ]);
  const headings = [t("chart.date"), ...series.map(({ name }) => name)];
  return h(
    "figure.chart",
    plot,
    series.length > 1 && legend(series),
    h("details.fold", h("summary", t("chart.as_table")), table(headings, rows, { label: title })),
  );
}

export function legend(series) {
  return h(
    "ul.legend",
    series.map(({ name, tone }) => h("li", h("span.swatch", { class: `tone-${tone}` }), name)),
  );
}

function drawing(chart, width) {
  const { days, series, format, kind, min = 0 } = chart;
  const stacks = days.map((_, index) => series.map(({ values }) => values[index] ?? 0));
  const peaks = stacks.map((stack) =>
    kind === "lines" ? Math.max(...stack) : stack.reduce((a, b) => a + b),
  );
  const ticks = ticksFor(min, chart.max ?? Math.max(min + 1, ...peaks));
  const left = 12 + DIGIT_WIDTH * Math.max(...ticks.map((tick) => format(tick).length));
  const band = (width - left - MARGIN.right) / days.length;
  const tall = HEIGHT - MARGIN.top - MARGIN.bottom;
  const scale = {
    band,
    x: (index) => left + band * (index + 0.5),
    y: (value) => MARGIN.top + tall * (1 - (value - min) / (ticks.at(-1) - min)),
  };
  const every = Math.ceil(LABEL_WIDTH / band);
  const isLabelled = (index) => index % every === 0 && scale.x(index) < width - LABEL_WIDTH / 3;
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": t("chart.label", chart) },
    ticks.map((tick) => [
      svg("line.chart-rule", { x1: left, x2: width - MARGIN.right, y1: scale.y(tick), y2: scale.y(tick) }),
      svg("text", { x: left - 8, y: scale.y(tick) + 4, "text-anchor": "end" }, format(tick)),
    ]),
    days.map(
      (day, index) =>
        isLabelled(index) &&
        svg("text", { x: scale.x(index), y: HEIGHT - 6, "text-anchor": "middle" }, chart.label(day)),
    ),
    kind === "lines" ? lines(chart, scale) : bars(chart, scale),
  );
}

function bars(chart, { band, x, y }) {
  const width = Math.max(1, Math.min(band * 0.72, 40));
  return chart.days.map((_, index) => {
    let below = 0;
    return chart.series.map((one) => {
      const [bottom, top] = [y(below), y((below += one.values[index] ?? 0))];
      const box = {
        x: x(index) - width / 2,
        y: top,
        width,
        height: Math.max(0.5, bottom - top - 1),
        rx: 1.5,
      };
      return one.values[index] > 0 && mark("rect", box, chart, one, index);
    });
  });
}

function lines(chart, { band, x, y }) {
  return chart.series.map((one) => {
    const known = one.values.flatMap((value, index) => (value === null ? [] : [index]));
    const points = known.map((index) => `${x(index)},${y(one.values[index])}`).join(" ");
    const r = band < 8 ? 2 : 3.5;
    return [
      svg("polyline.chart-line", { points, class: `tone-${one.tone}` }),
      known.map((index) => mark("circle", { cx: x(index), cy: y(one.values[index]), r }, chart, one, index)),
    ];
  });
}

function mark(shape, place, chart, one, index) {
  const words = `${chart.label(chart.days[index])} · ${one.name}: ${chart.format(one.values[index])}`;
  const leads = chart.href && { onclick: () => go(chart.href(index, one)) };
  const classes = [`tone-${one.tone}`, leads && "leads"];
  return svg(`${shape}.chart-mark`, { ...place, ...leads, class: classes }, svg("title", words));
}

/** At most five whole steps of 1, 2 or 5 times a power of ten. */
function ticksFor(min, max) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10((max - min) / 4)));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => (max - min) / each <= 5);
  return Array.from({ length: Math.ceil((max - min) / step) + 1 }, (_, index) => min + index * step);
}
