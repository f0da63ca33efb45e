// The dialogs that make, move, cancel and block. Each resolves to the record, unless it is dismissed.

import { formatMoney, placeOf, roomName } from "../../shared/business.js";
import { formDialog, openDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { button, endFollowsStart, facts, field, select } from "../../shared/fields.js";
import { loadStrings, nameOf } from "../../shared/strings.js";
import { addDays, formatDay, formatRange, today, wallTime } from "../../shared/time.js";
import { toast } from "../../shared/toasts.js";
import { oneAtATime } from "../lists.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { writeTool } from "../writes.js";
import { minutesInto, timeAt } from "./minutes.js";
import { standing } from "./timeline.js";

const t = await loadStrings("console/strings/rooms");
const LONGEST_SERIES = 100;

export const whereAndWhen = ({ room_id, start_time, end_time }) =>
  `${roomName(room_id)}, ${formatRange(start_time, end_time)}`;

function placeFields(rooms, place) {
  const options = rooms.map((room) => [
    room.room_id,
    `${nameOf(room)} · ${t("seats", { count: room.seats })}`,
  ]);
  const room = select(options, { value: place.room_id, required: true });
  const asInput = (time) => time.slice(0, 16).replace(" ", "T");
  const [start, end] = [place.start_time, place.end_time].map((time) =>
    h("input", { type: "datetime-local", required: true, max: "2999-01-01T00:00", value: asInput(time) }),
  );
  endFollowsStart(start, end);
  return {
    fields: [field(t("fields.room"), room), field(t("fields.start"), start), field(t("fields.end"), end)],
    values: () => ({ room_id: room.value, start_time: wallTime(start.value), end_time: wallTime(end.value) }),
  };
}

export function makeBooking(rooms, place) {
  const { fields, values } = placeFields(rooms, place);
  const who = {
    customer_name: h("input", { maxlength: 200, autocomplete: "off", autofocus: true }),
    people: h("input", { type: "number", min: 1 }),
    phone: h("input", { type: "tel", autocomplete: "off" }),
    email: h("input", { inputmode: "email", autocomplete: "off" }),
    note: h("input", { maxlength: 1000, autocomplete: "off" }),
  };
  const account = accountField(who.customer_name);
  const weeks = h("input", { type: "number", min: 1, max: LONGEST_SERIES, value: 1 });
  let agreed = null;

  /** The first try names the dates that clash. A second, with nothing changed, leaves them out. */
  async function freeDays({ room_id, ...times }) {
    const days = Array.from({ length: weeks.value }, (_, week) => addDays(times.start_time, 7 * week));
    const found = await api.tool("rooms", "list_rooms_for_series", { ...times, repeat_on: days.slice(1) });
    const clashes = found.rooms.find((room) => room.room_id === room_id).clashes.map(({ day }) => day);
    const free = days.filter((day) => !clashes.includes(day));
    const [seen, dates] = [agreed, clashes.map((day) => formatDay(day)).join(", ")];
    agreed = JSON.stringify([room_id, times, days, clashes]);
    if (!free.length) throw new Error(t("booking.all_clash"));
    if (clashes.length && seen !== agreed)
      throw new Error(t("booking.clashes", { dates, count: free.length }));
    return free;
  }

  async function submit() {
    const given = Object.entries(who).filter(([, input]) => input.value.trim());
    const details = given.map(([name, { value }]) => [
      name,
      name === "people" ? Number(value) : value.trim(),
    ]);
    const args = { ...values(), ...Object.fromEntries(details), ...account.values() };
    if (!(weeks.value > 1)) return writeTool("rooms", "book_meeting_room", args);
    const [first, ...repeat_on] = await freeDays(values());
    const by = minutesInto(args.start_time.slice(0, 10), `${first} 00:00`);
    const shifted = (time) => timeAt(time.slice(0, 10), minutesInto(time.slice(0, 10), time) + by);
    Object.assign(args, { start_time: shifted(args.start_time), end_time: shifted(args.end_time) });
    return repeat_on.length
      ? writeTool("rooms", "book_series", { ...args, repeat_on })
      : writeTool("rooms", "book_meeting_room", args);
  }
  const optional = Object.entries(who).map(([name, input]) => field(t(`fields.${name}`), input));
  const details = h("div.booking-details", optional, field(t("fields.weeks"), weeks), account.element);
  return formDialog({
    title: t("booking.new"),
    body: [fields, details],
    submitLabel: t("booking.book"),
    submit,
  });
}

/** Offers the accounts that match the name. Staff pick one, since a name alone may be a namesake's. */
function accountField(name) {
  const accounts = select([]);
  const element = h("div.wide", { hidden: true }, field(t("fields.account"), accounts));
  const option = ({ customer_id, name, email, phone }) =>
    h(
      "option",
      { value: customer_id },
      [name, email ?? phone, `#${customer_id}`].filter(Boolean).join(" · "),
    );
  let customers = [];
  const look = oneAtATime(async () => {
    const search = name.value.trim();
    const asking = search.length > 1 && api.tool("customers", "list_customers", { search, max_results: 10 });
    // Without the accounts, it can still be booked under the name.
    customers = (await Promise.resolve(asking).catch(() => null))?.customers ?? [];
    fill(accounts, h("option", { value: "" }, t("booking.no_account")), customers.map(option));
    element.hidden = !customers.length;
  });
  name.addEventListener("input", look);
  function values() {
    const picked = customers.find(({ customer_id }) => String(customer_id) === accounts.value);
    return picked && { customer_id: picked.customer_id, customer_name: picked.name };
  }
  return { element, values };
}

export function blockRoom(rooms, place) {
  const { fields, values } = placeFields(rooms, place);
  const reason = h("input", { required: true, maxlength: 200 });
  return formDialog({
    title: t("block.new"),
    body: [fields, field(t("fields.reason"), reason, { hint: t("block.hint") })],
    submitLabel: t("block.block"),
    submit: () => writeTool("rooms", "block_room", { ...values(), reason: reason.value.trim() }),
  });
}

export function unblockRoom(block) {
  return formDialog({
    title: t("block.title"),
    body: [h("p.words", block.reason), h("p.muted", whereAndWhen(block))],
    submitLabel: t("block.lift"),
    submit: () => writeTool("rooms", "unblock_room", { block_id: block.block_id }),
  });
}

/** A refusal's message says why, and that the booking stands. */
export async function move(booking, place) {
  const seen = { booking_id: booking.booking_id, last_seen: placeOf(booking) };
  try {
    return await writeTool("rooms", "move_booking", { ...seen, ...place });
  } catch (error) {
    const isRefused =
      error.status >= 400 && error.status < 500 && !["booking_over", "booking_moved"].includes(error.code);
    if (isRefused) error.message = t("booking.not_moved", { why: error.message });
    throw error;
  }
}

export function moveBooking(rooms, booking) {
  const { fields, values } = placeFields(rooms, booking);
  const submit = () => move(booking, values());
  return formDialog({
    title: t("booking.move_title", booking),
    body: fields,
    submitLabel: t("booking.move"),
    submit,
  });
}

export function cancelBooking(booking) {
  const { booking_id, series_id, fee_if_cancelled: fee } = booking;
  const [later, charge] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  return formDialog({
    title: t("booking.cancel_title", booking),
    body: [
      h("p", whereAndWhen(booking)),
      series_id && field(t("arguments.and_later"), later),
      fee && field(t("booking.charge", { fee: formatMoney(fee) }), charge),
    ],
    submitLabel: t("booking.cancel"),
    cancelLabel: t("booking.keep"),
    danger: true,
    submit: () =>
      writeTool("rooms", "cancel_booking", {
        booking_id,
        last_seen: placeOf(booking),
        ...(later.checked && { and_later: true }),
        ...(charge.checked && { fee }),
      }),
  });
}

function editNote({ booking_id, note }) {
  const words = h("textarea", { rows: 3, maxlength: 1000, value: note ?? "" });
  return formDialog({
    title: t("booking.title", { booking_id }),
    body: field(t("fields.note"), words, { hint: t("booking.note_hint") }),
    submit: () => writeTool("rooms", "note_booking", { booking_id, note: words.value }),
  });
}

function revokeLink(booking) {
  return formDialog({
    title: t("booking.revoke_title", booking),
    body: h("p", t("booking.revoke_text")),
    submitLabel: t("booking.revoke"),
    danger: true,
    async submit() {
      await writeTool("rooms", "revoke_booking_link", { booking_id: booking.booking_id });
      toast(t("booking.revoked", booking));
    },
  });
}

export function showBooking(booking, { onMove, onCancel, onChange }) {
  const { customer_id, customer_name, price } = booking;
  const name = customer_id
    ? h("a", { href: link("customers", customer_id), onclick: () => dialog.close() }, customer_name)
    : customer_name;
  const then = (next) => () => {
    dialog.close();
    next();
  };
  const revoke = then(() => revokeLink(booking));
  const isStanding = booking.end_time > wallTime();
  const note =
    isStanding &&
    button(t("booking.edit_note"), { small: true, onclick: then(() => editNote(booking).then(onChange)) });
  const mark = (attendance) =>
    attendance !== booking.attendance &&
    button(t(`booking.mark_${attendance}`), {
      small: true,
      async onclick() {
        await writeTool("rooms", "mark_attendance", { booking_id: booking.booking_id, attendance });
        then(onChange)();
      },
    });
  const isDue = booking.attendance && booking.start_time.slice(0, 10) <= today();
  const marks = isDue && [
    mark("arrived"),
    booking.start_time <= wallTime() && mark("no_show"),
    mark("expected"),
  ];
  const dialog = openDialog({
    title: t("booking.title", booking),
    body: facts([
      [t("fields.room"), nameOf(booking.room)],
      [t("fields.when"), formatRange(booking.start_time, booking.end_time)],
      [t("fields.customer_name"), name],
      ...["people", "phone", "email"].map((detail) => [t(`fields.${detail}`), booking[detail]]),
      [t("fields.price"), price > 0 && formatMoney(price)],
      [t("fields.series"), booking.series_id],
      [
        t("fields.note"),
        (booking.note || note) && h("div.row.wrap", booking.note && h("span.words", booking.note), note),
      ],
      [
        t("arguments.attendance"),
        (marks || standing(booking)) && h("div.row.wrap", standing(booking), marks),
      ],
      [t("fields.link"), booking.has_link && button(t("booking.revoke"), { small: true, onclick: revoke })],
    ]),
    actions: isStanding && [
      button(t("booking.cancel"), { icon: "trash", onclick: then(onCancel) }),
      onMove && button(t("booking.move"), { icon: "calendar", kind: "primary", onclick: then(onMove) }),
    ],
  });
}
