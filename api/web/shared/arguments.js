// A tool's arguments in plain words.

import { locationName, roomName } from "./business.js";
import { t } from "./strings.js";
import { formatDateTime, formatDay } from "./time.js";

export function labelOf(name, schema = {}) {
  if (t.has(`arguments.${name}`)) return t(`arguments.${name}`);
  const words = schema.title ?? name.replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function showValue(name, value) {
  if (value === null || value === undefined || value === "") return "—";
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  if (typeof value === "object") return JSON.stringify(value);
  if (name === "room_id") return roomName(value);
  if (name === "location") return locationName(value);
  if (t.has(`values.${name}.${value}`)) return t(`values.${name}.${value}`);
  // Only what is surely a date: a third party's tool may send anything.
  if (!Number.isNaN(Date.parse(`${value}`.replace(" ", "T")))) {
    if (/^\d{4}-\d\d-\d\d \d\d:\d\d:00$/.test(value)) return formatDateTime(value);
    if (/^\d{4}-\d\d-\d\d$/.test(value)) return formatDay(value);
  }
  return String(value);
}

/** `[name, value]` for each argument, even a null one, which may clear a field. `updates` is spread out. */
export function flatten(args) {
  return Object.entries(args).flatMap(([name, value]) =>
    name === "updates" && value?.constructor === Object ? Object.entries(value) : [[name, value]],
  );
}
