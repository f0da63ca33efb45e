// Which feedback is meant. The address holds the filters, so that every view can be linked to.

import { business } from "../../shared/business.js";
import { fill, h } from "../../shared/dom.js";
import { field, select } from "../../shared/fields.js";
import { loadStrings, nameOf } from "../../shared/strings.js";
import { addDays, today } from "../../shared/time.js";
import { link } from "../routes.js";
import { topicName } from "./topics.js";

const t = await loadStrings("console/strings/feedback");

const NAMES = ["period", "from", "to", "location", "topic", "sentiment", "rating"];
const PERIODS = ["7", "28", "90", "365", "all"];
const USUAL_PERIOD = "28";
export const SENTIMENTS = ["positive", "neutral", "negative"];

export function filtersIn(query) {
  return Object.fromEntries(NAMES.flatMap((name) => (query.get(name) ? [[name, query.get(name)]] : [])));
}

/** The link to the words behind a figure. */
export function wordsLink(filters, narrower) {
  return link("feedback", "words", { ...filters, ...narrower });
}

export function toolArguments(filters) {
  const { location, topic, sentiment, rating } = filters;
  const stars = rating ? Number(rating) : undefined;
  return { ...daysOf(filters), location, topic, sentiment, min_rating: stars, max_rating: stars };
}

function periodOf({ period, from, to }) {
  return from || to ? "custom" : PERIODS.includes(period) ? period : USUAL_PERIOD;
}

function daysOf(filters) {
  const period = periodOf(filters);
  if (period === "custom") return { first_day: filters.from, last_day: filters.to };
  return period === "all" ? {} : { first_day: addDays(today(), 1 - Number(period)), last_day: today() };
}

export function filterBar(onChange) {
  let filters = {};
  const topics = new Set(business.built_in_topics);
  const change = (changes) => onChange({ ...filters, ...changes });
  const any = (name, options) => [
    ["", t(name === "location" ? "filters.any_location" : "filters.any")],
    ...options,
  ];
  const choice = (name, options) =>
    select(any(name, options), { onchange: ({ target }) => change({ [name]: target.value }) });
  const date = (name) =>
    h("input", {
      type: "date",
      min: "1971-01-01",
      onchange: ({ target }) => target.value && target.validity.valid && change({ [name]: target.value }),
    });

  function choosePeriod({ target }) {
    if (target.value !== "custom") return change({ period: target.value, from: "", to: "" });
    const { first_day = addDays(today(), -27), last_day = today() } = daysOf(filters);
    change({ period: "", from: first_day, to: last_day });
  }

  const controls = {
    period: select(
      [...PERIODS, "custom"].map((period) => [period, t(`periods.${period}`)]),
      { onchange: choosePeriod },
    ),
    from: date("from"),
    to: date("to"),
    location: choice(
      "location",
      business.locations.map((place) => [place.id, nameOf(place)]),
    ),
    topic: choice("topic", []),
    sentiment: choice(
      "sentiment",
      SENTIMENTS.map((name) => [name, t(`sentiments.${name}`)]),
    ),
    rating: choice(
      "rating",
      [5, 4, 3, 2, 1].map((count) => [count, t("filters.stars", { count })]),
    ),
  };
  const fields = Object.fromEntries(NAMES.map((name) => [name, field(t(`filters.${name}`), controls[name])]));
  fields.location.hidden = business.locations.length < 2;

  function offerTopics(more) {
    for (const topic of more) if (topic) topics.add(topic);
    const options = any(
      "topic",
      [...topics].map((topic) => [topic, topicName(topic)]),
    );
    if (options.length === controls.topic.length) return;
    fill(
      controls.topic,
      options.map(([value, label]) => h("option", { value }, label)),
    );
    controls.topic.value = filters.topic ?? "";
  }

  function show(latest) {
    filters = latest;
    offerTopics([filters.topic]);
    // A chart also leads to the feedback of a location that has been removed.
    if (filters.location && ![...controls.location.options].some(({ value }) => value === filters.location)) {
      controls.location.append(h("option", { value: filters.location }, filters.location));
      fields.location.hidden = false;
    }
    const values = { ...filters, period: periodOf(filters) };
    for (const name of NAMES) {
      // Setting a date, even to what it is, would restart the typing of it.
      if (controls[name].value !== (values[name] ?? "")) controls[name].value = values[name] ?? "";
    }
    fields.from.hidden = fields.to.hidden = values.period !== "custom";
  }

  const element = h(
    "div.filter-bar",
    { role: "group", "aria-label": t("filters.title") },
    Object.values(fields),
  );
  return { element, show, offerTopics };
}
