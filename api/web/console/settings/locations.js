// Locations, each with its address, hours and closed days.

import { fill, h } from "../../shared/dom.js";
import { button, field } from "../../shared/fields.js";
import { formatDay, today } from "../../shared/time.js";
import { weekEditor, weekInBrief } from "./hours.js";
import { namedList } from "./named-list.js";
import { t } from "./words.js";

export function locations(settings) {
  return namedList(settings, {
    key: "locations",
    icon: "pin",
    editor: (place) => editor(place, settings.values.hours),
    notes: ({ address, hours, closed }) => {
      const count = closed.filter((day) => day >= today()).length;
      return [
        address,
        weekInBrief(hours ?? settings.values.hours),
        count && t("locations.closed_count", { count }),
      ];
    },
    obstacle: ({ id }) => {
      if (settings.values.locations.length === 1) return t("locations.last");
      return settings.values.rooms.some((room) => room.location === id) && t("locations.has_rooms");
    },
  });
}

function editor({ address = "", hours = null, closed = [] }, usualHours) {
  const where = h("input", { maxlength: 4000, value: address });
  const week = weekEditor(hours ?? usualHours);
  const ownWeek = h("div", hours && week.element);
  const onchange = () => fill(ownWeek, hasOwn.checked && week.element);
  const hasOwn = h("input", { type: "checkbox", checked: Boolean(hours), onchange });
  const days = closedDays(closed);
  return {
    body: [
      field(t("locations.address"), where),
      field(t("locations.own_hours"), hasOwn, {
        hint: t("locations.usual_hours", { hours: weekInBrief(usualHours) }),
      }),
      ownWeek,
      days.body,
    ],
    read: () => ({ address: where.value, hours: hasOwn.checked ? week.read() : null, closed: days.read() }),
  };
}

function closedDays(initial) {
  const days = new Set(initial);
  const picker = h("input", { type: "date", max: "2999-12-31" });
  const chips = h("div.row.wrap");

  function draw() {
    const chip = (day) => {
      const name = formatDay(day, { year: "numeric", month: "short", day: "numeric" });
      const onclick = () => (days.delete(day), draw(), picker.focus());
      return button(name, { icon: "close", small: true, "aria-label": t("remove_named", { name }), onclick });
    };
    fill(chips, [...days].sort().map(chip));
  }

  function add() {
    if (picker.value) days.add(picker.value);
    picker.value = "";
    draw();
  }

  draw();
  return {
    body: [
      h("div.row.adding", field(t("locations.closed"), picker), button(t("add"), { onclick: add })),
      chips,
    ],
    // A day that was picked and not yet added is meant too.
    read: () => [...new Set([...days, picker.value])].filter(Boolean).sort(),
  };
}
