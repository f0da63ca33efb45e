// A week's opening hours, as the API writes them: { mon: "09:00-12:00, 13:00-18:00", sun: "closed", … }

import { fill, h } from "../../shared/dom.js";
import { button, field, iconButton } from "../../shared/fields.js";
import { t, weekdayName } from "./words.js";

const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const USUAL_SHIFT = ["09:00", "17:00"];

export function weekEditor(week) {
  const days = DAYS.map((day, number) => dayEditor(weekdayName(number), week[day]));
  const copy = button(t("hours.copy"), {
    icon: "copy",
    small: true,
    kind: "quiet",
    onclick: () => days.slice(1).forEach((day) => day.show(days[0].read())),
  });
  return {
    element: h(
      "div.week",
      days.map((day) => day.element),
      h("div.row", copy),
    ),
    read: () => Object.fromEntries(DAYS.map((day, number) => [day, days[number].read()])),
  };
}

/** "Mon–Fri 09:00–18:00 · Sat–Sun closed" */
export function weekInBrief(week) {
  const stretches = [];
  DAYS.forEach((day, number) => {
    if (stretches.at(-1)?.hours === week[day]) stretches.at(-1).last = number;
    else stretches.push({ first: number, last: number, hours: week[day] });
  });
  const words = ({ first, last, hours }) => {
    const days = [...new Set([first, last])].map((number) => weekdayName(number, "short")).join("–");
    return `${days} ${hours === "closed" ? t("hours.closed") : hours.replaceAll("-", "–")}`;
  };
  return stretches.map(words).join(" · ");
}

function dayEditor(day, written) {
  const isOpen = h("input", { type: "checkbox", onchange: draw });
  const times = h("div.shifts");
  let shifts;

  function show(hours) {
    isOpen.checked = hours !== "closed";
    // A time field has no 24:00. A shift that ends at 00:00 means the same.
    const parts = isOpen.checked ? hours.replaceAll("24:00", "00:00").split(", ") : [];
    shifts = parts.length ? parts.map((part) => part.split("-")) : [[...USUAL_SHIFT]];
    draw();
  }

  function draw() {
    fill(times, isOpen.checked ? shifts.map(shiftRow) : h("span.muted", t("hours.closed")));
  }

  function shiftRow(shift, number) {
    const time = (end, label) =>
      h("input", {
        type: "time",
        required: true,
        value: shift[end],
        "aria-label": t(label, { day }),
        oninput: ({ target }) => (shift[end] = target.value),
      });
    const onclick = () => {
      if (number) shifts.splice(number, 1);
      else shifts.push([shifts.at(-1)[1], ""]);
      draw();
      times.lastElementChild.querySelector("input").focus();
    };
    const [label, icon] = number ? ["hours.remove", "minus"] : ["hours.add", "plus"];
    const change = iconButton(t(label, { day }), icon, onclick);
    return h("div.row", time(0, "hours.opens"), h("span.muted", "–"), time(1, "hours.closes"), change);
  }

  show(written);
  return {
    element: h("div.day", field(day, isOpen), times),
    read: () => (isOpen.checked ? shifts.map((shift) => shift.join("-")).join(", ") : "closed"),
    show,
  };
}
