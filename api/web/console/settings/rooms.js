// Meeting rooms, and the rules for booking them.

import { formatMoney } from "../../shared/business.js";
import { h } from "../../shared/dom.js";
import { field, select } from "../../shared/fields.js";
import { nameOf } from "../../shared/strings.js";
import { namedList } from "./named-list.js";
import { settingsForm } from "./saving.js";
import { t } from "./words.js";

export function rooms(settings) {
  const list = namedList(settings, {
    key: "rooms",
    icon: "calendar",
    editor: (room) => editor(room, settings.values),
    notes: ({ location, seats, price_per_hour: price }) => [
      nameOf(settings.values.locations.find(({ id }) => id === location)),
      t("rooms.seat_count", { count: seats }),
      price && t("rooms.an_hour", { amount: formatMoney(price) }),
    ],
  });
  return [list, rules(settings)];
}

function editor(room, { locations, currency }) {
  const location = select(
    locations.map((place) => [place.id, nameOf(place)]),
    { value: room.location ?? locations[0].id },
  );
  const seats = h("input", { type: "number", required: true, min: 1, max: 100_000, value: room.seats });
  const price = h("input", {
    type: "number",
    min: 0,
    max: 1_000_000,
    step: 0.01,
    value: room.price_per_hour,
  });
  return {
    body: h(
      "div.form-grid.names",
      field(t("rooms.location"), location),
      field(t("rooms.seats"), seats),
      field(t("rooms.price", { currency }), price),
    ),
    read: () => ({
      location: location.value,
      seats: Number(seats.value),
      price_per_hour: price.value === "" ? null : Number(price.value),
    }),
  };
}

function rules(settings) {
  const { bookings } = settings.values;
  const contact = h("input", { type: "checkbox", checked: bookings.require_contact });
  const ahead = h("input", { type: "number", required: true, min: 1, max: 3650, value: bookings.days_ahead });
  const read = () => ({
    bookings: { ...bookings, require_contact: contact.checked, days_ahead: Number(ahead.value) },
  });
  return settingsForm(
    settings,
    { title: t("rooms.rules"), read },
    field(t("rooms.require_contact"), contact),
    h("div.form-grid", field(t("rooms.days_ahead"), ahead)),
  );
}
