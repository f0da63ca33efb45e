// What a new booking or block starts out as.

import { wallTime } from "../../shared/time.js";
import { DAY, minutesInto, spanOf, timesOf } from "./minutes.js";
import { hoursShown } from "./timeline.js";

/** The day's next whole hour in which a room is open and free. After closing, the next opening. */
export function nextFreeHour(plan) {
  const { day, rooms, bookings, blocks } = plan;
  const shown = hoursShown(plan);
  const hourIn = ({ room_id }, start) => ({ room_id, ...timesOf(day, { start, end: start + 60 }) });
  const spans = (timed) => timed.map((each) => spanOf(day, each));
  const taken = (room) => spans([...bookings, ...blocks].filter(({ room_id }) => room_id === room.room_id));
  const isFree = (room, from) =>
    spans(room.open).some(({ start, end }) => start <= from && from + 60 <= end) &&
    !taken(room).some(({ start, end }) => start < from + 60 && from < end);

  const earliest = Math.max(shown.start, Math.ceil(minutesInto(day, wallTime()) / 60) * 60);
  for (let start = earliest; start < shown.end; start += 60) {
    const room = rooms.find((each) => isFree(each, start));
    if (room) return hourIn(room, start);
  }
  // A day that is full or closed stays the one that was asked for.
  if (earliest < shown.end) return hourIn(rooms[0], earliest);
  return hourIn(rooms[0], shown.start + Math.ceil((earliest - shown.start) / DAY) * DAY);
}
