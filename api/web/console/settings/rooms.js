// Meeting rooms, and the rules for booking them.

import { formatMoney } from "../../shared/business.js";
import { h } from "../../shared/dom.js";
import { field, select } from "../../shared/fields.js";
import { nameOf } from "../../shared/strings.js";
import { namedList } from "./named-list.js";
import { settingsForm } from "./saving.js";
import { LANGUAGE_CODES, t } from "./words.js";

/** The least and the most of each. */
const NUMBERS = {
  days_ahead: [1, 3650],
  shortest_minutes: [0, 1440],
  longest_minutes: [0, 525_600],
  gap_minutes: [0, 720],
  cancel_notice_hours: [0, 8760],
  late_cancel_percent: [0, 100],
  reminder_hours: [0, 720],
};

export function rooms(settings) {
  const list = namedList(settings, {
    key: "rooms",
    icon: "calendar",
    editor: (room) => editor(room, settings.values),
    notes: ({ location, seats, price_per_hour: price, features }) => [
      nameOf(settings.values.locations.find(({ id }) => id === location)),
      t("rooms.seat_count", { count: seats }),
      price && t("rooms.an_hour", { amount: formatMoney(price) }),
      features.join(", "),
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
  const features = h("input", { value: (room.features ?? []).join(", ") });
  return {
    body: [
      h(
        "div.form-grid.names",
        field(t("rooms.location"), location),
        field(t("rooms.seats"), seats),
        field(t("rooms.price", { currency }), price),
      ),
      field(t("rooms.features"), features, { hint: t("rooms.features_hint") }),
    ],
    read: () => ({
      location: location.value,
      seats: Number(seats.value),
      price_per_hour: price.value === "" ? null : Number(price.value),
      features: features.value
        .split(/[,，、]/)
        .map((each) => each.trim())
        .filter(Boolean),
    }),
  };
}

function rules(settings) {
  const { bookings } = settings.values;
  const contact = h("input", { type: "checkbox", checked: bookings.require_contact });
  const numbers = Object.entries(NUMBERS).map(([name, [min, max]]) => [
    name,
    h("input", { type: "number", required: true, min, max, value: bookings[name] }),
  ]);
  const lateRules = LANGUAGE_CODES.map((code) => [
    code,
    h("textarea", { rows: 2, maxlength: 500, lang: code, value: bookings.late_rule[code] ?? "" }),
  ]);
  const valuesOf = (boxes, as) => Object.fromEntries(boxes.map(([name, box]) => [name, as(box.value)]));
  const read = () => ({
    bookings: {
      ...bookings,
      require_contact: contact.checked,
      ...valuesOf(numbers, Number),
      late_rule: valuesOf(
        lateRules.filter(([, box]) => box.value.trim()),
        String,
      ),
    },
  });
  return settingsForm(
    settings,
    { title: t("rooms.rules"), hint: t("rooms.rules_hint"), read },
    field(t("rooms.require_contact"), contact),
    h(
      "div.form-grid",
      numbers.map(([name, box]) => field(t(`rooms.${name}`), box)),
    ),
    h(
      "div.form-grid",
      lateRules.map(([code, box]) => field(t("rooms.late_rule", { language: t(`languages.${code}`) }), box)),
    ),
  );
}
