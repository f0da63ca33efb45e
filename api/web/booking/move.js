// Picks another time, and one of the rooms that are free then.

import { formatMoney, locationName, placeOf } from "../shared/business.js";
import { formDialog } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { endFollowsStart, field } from "../shared/fields.js";
import { load, notice } from "../shared/states.js";
import { nameOf } from "../shared/strings.js";
import { addDays, formatDateTime, formatRange, today } from "../shared/time.js";
import { link, t } from "./link.js";

const TYPING_MS = 250;
const DAY_MS = 86_400_000;

/** Resolves to the booking as it then is, or to undefined. */
export function moveDialog(booking) {
  const input = (type, value, more) => h("input", { type, value, required: true, oninput, ...more });
  const day = input("date", booking.start_time.slice(0, 10), { min: today() });
  const [start, end] = [booking.start_time, booking.end_time].map((time) =>
    input("time", time.slice(11, 16)),
  );
  endFollowsStart(start, end);
  const rooms = h("div.free-rooms", { "aria-live": "polite" });
  // The fields cannot say that a booking lasts more than a day, so its whole days move with it.
  const nights = (Date.parse(booking.end_time.slice(0, 10)) - Date.parse(day.value)) / DAY_MS;
  const wholeDays = nights - Number(end.value <= start.value);
  let roomId = booking.room_id;
  let timer = null;

  function times() {
    const lastDay = addDays(day.value, wholeDays + Number(end.value <= start.value));
    return { start_time: `${day.value} ${start.value}:00`, end_time: `${lastDay} ${end.value}:00` };
  }

  function oninput() {
    clearTimeout(timer);
    timer = setTimeout(() => load(rooms, freeRooms), TYPING_MS);
  }

  async function freeRooms() {
    if (![day, start, end].every(({ value }) => value)) return notice(t("move.incomplete"));
    try {
      const wanted = times();
      const { rooms: free, nearest_start: nearest } = await link.idleRooms(booking, wanted);
      const legend = h("legend", t("move.free", { when: formatRange(wanted.start_time, wanted.end_time) }));
      if (free.length) return h("fieldset", legend, free.map(option));
      return notice(nearest ? t("move.nearest", { when: formatDateTime(nearest) }) : t("move.none"), "warn");
    } catch (problem) {
      if (problem.isPassing) throw problem;
      return notice(problem.message, "warn");
    }
  }

  /** Another room is never chosen for the person: they must pick it. */
  function option(room) {
    const onchange = () => (roomId = room.room_id);
    return h(
      "label.row",
      h("input", { type: "radio", name: "room", required: true, checked: room.room_id === roomId, onchange }),
      h(
        "span.grow",
        t("room", { room: nameOf(room), count: room.seats }),
        h("span.where", locationName(room.location)),
      ),
      room.price > 0 && h("span", formatMoney(room.price)),
    );
  }

  load(rooms, freeRooms);
  return formDialog({
    title: t("move.open"),
    body: [
      field(t("move.day"), day),
      h("div.times", field(t("arguments.start_time"), start), field(t("arguments.end_time"), end)),
      rooms,
      h("p.hint", t("move.safe")),
      booking.fee_if_cancelled && h("p.hint", t("move.fee", { fee: formatMoney(booking.fee_if_cancelled) })),
    ],
    submitLabel: t("move.submit"),
    submit: () => link.move(booking, { ...times(), room_id: roomId, last_seen: placeOf(booking) }),
  });
}
