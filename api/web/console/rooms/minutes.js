// Wall-clock times as minutes from a day's midnight. The browser's own zone plays no part.

const asUtc = (time) => Date.parse(`${time.replace(" ", "T")}Z`);

export const DAY = 24 * 60;

export function minutesInto(day, time) {
  return (asUtc(time) - asUtc(`${day} 00:00`)) / 60_000;
}

/** "YYYY-MM-DD HH:mm:ss" */
export function timeAt(day, minutes) {
  return new Date(asUtc(`${day} 00:00`) + minutes * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

export function spanOf(day, { start_time, end_time }) {
  return { start: minutesInto(day, start_time), end: minutesInto(day, end_time) };
}

export function timesOf(day, { start, end }) {
  return { start_time: timeAt(day, start), end_time: timeAt(day, end) };
}
