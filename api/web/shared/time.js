// Dates and times as the business's own clock shows them, wherever the reader is.
// A value is an instant (a Date, or ISO text with an offset) or a wall time, "YYYY-MM-DD[ HH:mm:ss]".

import { locale, t } from "./strings.js";

const WALL_TIME = /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/;
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
const formats = new Map();
let zone = "UTC";
let skew = 0;

/** The reader's own clock may be wrong, so the service's is the one that counts. */
export function setClock(zoneName, serviceTime) {
  zone = zoneName;
  skew = new Date(serviceTime) - Date.now();
}

export function now() {
  return new Date(Date.now() + skew);
}

export function wallTime(value = now()) {
  if (typeof value === "string" && WALL_TIME.test(value)) {
    return (value.replace("T", " ") + "0000-00-00 00:00:00".slice(value.length)).slice(0, 19);
  }
  const options = { ...CLOCK, second: "2-digit", year: "numeric", month: "2-digit", day: "2-digit" };
  const parts = formatter("en", { ...options, timeZone: zone }).formatToParts(new Date(value));
  const { year, month, day, hour, minute, second } = Object.fromEntries(
    parts.map((part) => [part.type, part.value]),
  );
  return `${year}-${month}-${day} ${hour}:${minute}:${second}`;
}

export function today() {
  return wallTime().slice(0, 10);
}

export function addDays(day, count) {
  return new Date(asUtc(day).getTime() + count * 86_400_000).toISOString().slice(0, 10);
}

export function formatDay(value, options) {
  const year = wallTime(value).slice(0, 4) === today().slice(0, 4) ? undefined : "numeric";
  return format(value, options ?? { weekday: "short", day: "numeric", month: "short", year });
}

export function formatTime(value) {
  return format(value, CLOCK);
}

export function formatDateTime(value) {
  return t("time.day_and_time", { day: formatDay(value), time: formatTime(value) });
}

export function formatRange(start, end) {
  const sameDay = wallTime(start).slice(0, 10) === wallTime(end).slice(0, 10);
  return formatDateTime(start) + (sameDay ? `–${formatTime(end)}` : ` – ${formatDateTime(end)}`);
}

export function timeAgo(value) {
  const seconds = -secondsUntil(value);
  if (seconds < 60) return t("time.just_now");
  if (seconds > 7 * 86_400) return formatDay(value);
  const [unit, length] = UNITS.find(([, length]) => seconds >= length);
  return new Intl.RelativeTimeFormat(locale, { numeric: "auto" }).format(-Math.floor(seconds / length), unit);
}

export function timeLeft(value) {
  const seconds = secondsUntil(value);
  if (seconds <= 0) return t("time.expired");
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length) ?? UNITS.at(-1);
  return t(`time.left.${unit}`, { count: Math.max(1, Math.round(seconds / length)) });
}

function secondsUntil(value) {
  const isWall = typeof value === "string" && WALL_TIME.test(value);
  return (isWall ? asUtc(value) - asUtc(now()) : new Date(value) - now()) / 1000;
}

/** A date whose UTC fields are the wall clock's, so that the reader's own zone plays no part. */
function asUtc(value) {
  return new Date(`${wallTime(value).replace(" ", "T")}Z`);
}

function format(value, options) {
  return formatter(locale, { ...options, timeZone: "UTC" }).format(asUtc(value));
}

function formatter(tag, options) {
  const key = JSON.stringify([tag, options]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(tag, options));
  return formats.get(key);
}
