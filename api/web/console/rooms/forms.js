// The dialogs that make, move, cancel and block. Each resolves to the record, unless it is dismissed.

import { formatMoney, placeOf, roomName } from "../../shared/business.js";
import { formDialog, openDialog } from "../../shared/dialogs.js";
import { h } from "../../shared/dom.js";
import { button, facts, field, select } from "../../shared/fields.js";
import { loadStrings, nameOf } from "../../shared/strings.js";
import { formatRange, wallTime } from "../../shared/time.js";
import { toast } from "../../shared/toasts.js";
import { link } from "../routes.js";
import { writeTool } from "../writes.js";
import { minutesInto, timeAt } from "./minutes.js";

const t = await loadStrings("console/strings/rooms");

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
  // A new start takes the end along, so that the length stays.
  const day = place.start_time.slice(0, 10);
  let started = start.value;
  start.addEventListener("input", () => {
    if (!start.validity.valid) return;
    const by = minutesInto(day, start.value) - minutesInto(day, started);
    if (end.validity.valid) end.value = asInput(timeAt(day, minutesInto(day, end.value) + by));
    started = start.value;
  });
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
  };
  function submit() {
    const given = Object.entries(who).filter(([, input]) => input.value.trim());
    const details = given.map(([name, { value }]) => [
      name,
      name === "people" ? Number(value) : value.trim(),
    ]);
    return writeTool("rooms", "book_meeting_room", { ...values(), ...Object.fromEntries(details) });
  }
  const optional = Object.entries(who).map(([name, input]) => field(t(`fields.${name}`), input));
  const body = [fields, h("div.booking-details", optional)];
  return formDialog({ title: t("booking.new"), body, submitLabel: t("booking.book"), submit });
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
  return formDialog({
    title: t("booking.cancel_title", booking),
    body: h("p", whereAndWhen(booking)),
    submitLabel: t("booking.cancel"),
    cancelLabel: t("booking.keep"),
    danger: true,
    submit: () =>
      writeTool("rooms", "cancel_booking", { booking_id: booking.booking_id, last_seen: placeOf(booking) }),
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

export function showBooking(booking, { onMove, onCancel }) {
  const { customer_id, customer_name, price } = booking;
  const name = customer_id
    ? h("a", { href: link("customers", customer_id), onclick: () => dialog.close() }, customer_name)
    : customer_name;
  const then = (next) => () => {
    dialog.close();
    next();
  };
  const revoke = then(() => revokeLink(booking));
  const dialog = openDialog({
    title: t("booking.title", booking),
    body: facts([
      [t("fields.room"), nameOf(booking.room)],
      [t("fields.when"), formatRange(booking.start_time, booking.end_time)],
      [t("fields.customer_name"), name],
      ...["people", "phone", "email"].map((detail) => [t(`fields.${detail}`), booking[detail]]),
      [t("fields.price"), price > 0 && formatMoney(price)],
      [t("fields.link"), booking.has_link && button(t("booking.revoke"), { small: true, onclick: revoke })],
    ]),
    actions: booking.end_time > wallTime() && [
      button(t("booking.cancel"), { icon: "trash", onclick: then(onCancel) }),
      button(t("booking.move"), { icon: "calendar", kind: "primary", onclick: then(onMove) }),
    ],
  });
}
