// A day's timeline: a column for each room, with time running down.

import { formatMoney } from "../../shared/business.js";
import { h } from "../../shared/dom.js";
import { badge } from "../../shared/fields.js";
import { icon } from "../../shared/icons.js";
import { loadStrings, nameOf } from "../../shared/strings.js";
import { formatTime, wallTime } from "../../shared/time.js";
import { DAY, minutesInto, spanOf, timeAt } from "./minutes.js";

const t = await loadStrings("console/strings/rooms");
const BRIEF_MINUTES = 45;
const USUAL = { start: 8 * 60, end: 18 * 60 };

export const clockSpan = (day, { start, end }) =>
  `${formatTime(timeAt(day, start))}–${formatTime(timeAt(day, end))}`;

/** The whole hours that hold all that is open, booked or blocked. A block of the whole day needs no more. */
export function hoursShown({ day, rooms, bookings, blocks }) {
  const spans = [
    ...[...rooms.flatMap(({ open }) => open), ...bookings].map((each) => spanOf(day, each)),
    ...blocks.map((each) => spanOf(day, each)).filter(({ start, end }) => start > 0 || end < DAY),
  ];
  if (!spans.length) return USUAL;
  const start = Math.floor(Math.min(...spans.map(({ start }) => start)) / 60) * 60;
  const end = Math.ceil(Math.max(...spans.map(({ end }) => end)) / 60) * 60;
  return { start: Math.max(0, start), end: Math.min(DAY, end) };
}

/** The style that puts a span in its place. */
export function placed(shown, { start, end }) {
  const [from, to] = [Math.max(start, shown.start), Math.min(end, shown.end)];
  return { "--from": from - shown.start, "--minutes": Math.max(0, to - from) };
}

export function timeline(plan, { onBooking, onBlock }) {
  const { day, rooms, bookings, blocks } = plan;
  const shown = hoursShown(plan);
  const at = (timed) => placed(shown, spanOf(day, timed));
  const now = minutesInto(day, wallTime());

  function stay(item, room) {
    const name = item.block_id ? item.reason : (item.customer_name ?? item.booking_id);
    const times = clockSpan(day, spanOf(day, item));
    return h(
      "button.stay",
      {
        type: "button",
        class: [
          item.block_id && "blocked",
          at(item)["--minutes"] < BRIEF_MINUTES && "brief",
          spanOf(day, item).end <= now && "over",
        ],
        style: at(item),
        dataset: { id: item.booking_id ?? item.block_id },
        onclick: () => (item.block_id ? onBlock(item) : onBooking(item)),
      },
      h("strong", item.block_id && [icon("lock"), h("span.visually-hidden", t("block.title"))], name),
      h("span", times, item.people && ` · ${t("people", { count: item.people })}`),
      item.booking_id && standing(item),
      h("span.visually-hidden", nameOf(room)),
      item.booking_id && h("span.stay-end"),
    );
  }

  function column(room) {
    const stays = [...bookings, ...blocks].filter(
      (each) => each.room_id === room.room_id && at(each)["--minutes"],
    );
    return h(
      "div.room-day",
      { role: "group", "aria-label": nameOf(room), dataset: { room: room.room_id } },
      room.open.map((hours) => h("div.room-open", { style: at(hours) })),
      !room.open.length && h("p.room-closed", t("closed")),
      stays.sort((a, b) => a.start_time.localeCompare(b.start_time)).map((each) => stay(each, room)),
      now > shown.start &&
        now < shown.end &&
        h("div.now", { style: placed(shown, { start: now, end: now }) }),
    );
  }

  const hours = Array.from({ length: (shown.end - shown.start) / 60 }, (_, hour) => shown.start + hour * 60);
  return h(
    "div.timeline",
    { style: { "--rooms": rooms.length } },
    h("div.timeline-corner"),
    rooms.map(heading),
    h(
      "div.timeline-hours",
      { "aria-hidden": "true" },
      hours.map((minutes) => h("span", formatTime(timeAt(day, minutes)))),
    ),
    rooms.map(column),
  );
}

/** Whether the guest has come, or has said that they are late. */
export function standing({ attendance = "expected", late_minutes: count = null }) {
  if (attendance !== "expected")
    return badge(t(`values.attendance.${attendance}`), attendance === "arrived" ? "good" : "bad");
  return count !== null && badge(count ? t("late_by", { count }) : t("late"), "warn");
}

function heading(room) {
  const price = room.price_per_hour > 0 && t("per_hour", { price: formatMoney(room.price_per_hour) });
  return h(
    "div.room-head",
    h("strong.clipped", nameOf(room)),
    h("span", [t("seats", { count: room.seats }), price].filter(Boolean).join(" · ")),
  );
}
