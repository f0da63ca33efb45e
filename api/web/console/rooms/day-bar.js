// Chooses the day, and the location where rooms are at more than one.

import { business } from "../../shared/business.js";
import { fill, h } from "../../shared/dom.js";
import { button, select } from "../../shared/fields.js";
import { loadStrings, nameOf } from "../../shared/strings.js";
import { addDays, formatDay, today } from "../../shared/time.js";
import { go, link } from "../routes.js";

const t = await loadStrings("console/strings/rooms");

export function dayBar() {
  let place;
  const change = (changes) => {
    const { day, location } = { ...place, ...changes };
    go(link("rooms", day, { location }), { replace: true });
  };
  const step = (label, icon, by) =>
    button(label, { icon, iconOnly: true, onclick: () => change({ day: addDays(place.day, by) }) });
  const date = h("input", { type: "date", min: "1971-01-01", max: "2998-12-31", "aria-label": t("day") });
  date.addEventListener("change", () => date.value && date.validity.valid && change({ day: date.value }));
  const withRooms = business.locations.filter(({ id }) =>
    business.rooms.some((room) => room.location === id),
  );
  const locations = select([["", t("all_locations")], ...withRooms.map((each) => [each.id, nameOf(each)])], {
    "aria-label": t("location"),
    hidden: withRooms.length < 2,
    onchange: () => change({ location: locations.value }),
  });
  const title = h("h2.grow", { "aria-live": "polite" });
  const element = h(
    "div.day-bar",
    title,
    locations,
    h(
      "div.row",
      button(t("today"), { onclick: () => change({ day: today() }) }),
      step(t("previous_day"), "left", -1),
      date,
      step(t("next_day"), "right", 1),
    ),
  );

  function show(latest) {
    place = latest;
    if (date.value !== place.day) date.value = place.day;
    locations.value = place.location ?? "";
    fill(title, formatDay(place.day, { weekday: "long", day: "numeric", month: "long" }));
  }
  return { element, show };
}
