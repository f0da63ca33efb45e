// A tool's arguments in plain words.

import { locationName, roomName } from "./business.js";
import { h } from "./dom.js";
import { facts } from "./fields.js";
import { t } from "./strings.js";
import { formatDateTime, formatDay } from "./time.js";

const UNSEEN = /[^\P{Cc}\n\t]|[\p{Cf}\p{Co}\p{Zl}\p{Zp}\u{E0100}-\u{E01EF}]/gu;

/** `title` is what the tool's own schema calls it. */
export function labelOf(name, title) {
  if (title) return visible(title);
  if (t.has(`arguments.${name}`)) return t(`arguments.${name}`);
  const words = name.replace(/[_-]+|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return visible(words.charAt(0).toUpperCase() + words.slice(1));
}

export function showValue(name, value) {
  if (value === null || value === undefined || value === "") return "—";
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  if (name === "room_id") return visible(`${roomName(value)}`);
  if (name === "location") return visible(`${locationName(value)}`);
  if (t.has(`values.${name}.${value}`)) return t(`values.${name}.${value}`);
  // Only what is surely a date: a third party's tool may send anything.
  if (!Number.isNaN(Date.parse(`${value}`.replace(" ", "T")))) {
    if (/^\d{4}-\d\d-\d\d \d\d:\d\d:00$/.test(value)) return formatDateTime(value);
    if (/^\d{4}-\d\d-\d\d$/.test(value)) return formatDay(value);
  }
  return visible(String(value));
}

/** Every argument, even a null one, which may clear a field. One that differs from `before` shows both. */
export function argumentList(args, { labels = {}, before, title } = {}) {
  const spread = (values) => (title ? values : withoutUpdates(values));
  const earlier = spread(before ?? {});
  const rows = Object.entries(spread(args)).map(([name, value]) => {
    const shown = (each) => valueOf(name, each, labels, `${name}.`);
    // Only the tool knows whether null clears a field or leaves it alone.
    const isComparable = value !== null && Object.hasOwn(earlier, name);
    const isChanged = isComparable && JSON.stringify(earlier[name]) !== JSON.stringify(value);
    const was = isChanged && typeof value !== "object" && [h("del", [shown(earlier[name])]), " → "];
    return [labelOf(name, titleAt(labels, name)), [was, was ? h("ins", shown(value)) : shown(value)]];
  });
  return rows.length ? facts(rows) : h("p.muted.small-text", t("approval.no_details"));
}

/** What a tool asked, each with the answer that will be sent to it. */
export function answerList(answers = []) {
  return answers.map(({ message = "", content, action = "accept" }) => [
    h("p.words", visible(message)),
    action === "accept" && Object.keys(content ?? {}).length
      ? valueOf("", content, {}, "")
      : h("p.muted", t(action === "accept" ? "yes" : "no")),
  ]);
}

/** A list or an object is shown as labelled values too, however deep. */
export function valueOf(name, value, labels, within) {
  if (value === null || typeof value !== "object") return showValue(name, value);
  if (!Object.keys(value).length) return "—";
  if (Array.isArray(value))
    return h(
      "div.values",
      value.map((each) => h("div", valueOf(name, each, labels, within))),
    );
  return facts(
    Object.entries(value).map(([inner, each]) => [
      labelOf(inner, titleAt(labels, within + inner)),
      valueOf(inner, each, labels, `${within}${inner}.`),
    ]),
  );
}

export function titleAt(labels, path) {
  return Object.hasOwn(labels, path) ? labels[path] : null;
}

function withoutUpdates({ updates, ...rest }) {
  return { ...rest, ...updates };
}

/** What an approver cannot see, they cannot approve. */
function visible(text) {
  return text.replace(UNSEEN, (letter) => `<U+${letter.codePointAt(0).toString(16).toUpperCase()}>`);
}
