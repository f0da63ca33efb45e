// The rooms' takings and occupancy over any days.

import { formatMoney } from "../../shared/business.js";
import { openDialog } from "../../shared/dialogs.js";
import { h } from "../../shared/dom.js";
import { field, table } from "../../shared/fields.js";
import { load, notice } from "../../shared/states.js";
import { formatNumber, loadStrings, nameOf } from "../../shared/strings.js";
import { addDays } from "../../shared/time.js";
import { api } from "../session.js";

const t = await loadStrings("console/strings/rooms");
const COLUMNS = ["takings", "occupancy", "bookings", "hours_booked", "no_shows", "cancellations", "fees"];

/** Opens on the week of the day in view. */
export function showTakings({ day, location }) {
  const monday = addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
  const figures = h("div", { "aria-live": "polite" });
  const onchange = () => load(figures, read);
  const [first, last] = [monday, addDays(monday, 6)].map((value) =>
    h("input", { type: "date", min: "1971-01-01", max: "2998-12-31", required: true, value, onchange }),
  );

  async function read() {
    const isSound = first.validity.valid && last.validity.valid && first.value <= last.value;
    if (!isSound) return notice(t("refusals.bad_period"), "warn");
    const asked = { first_day: first.value, last_day: last.value, location };
    const all = await api.tool("rooms", "summarize_bookings", asked);
    const rows = [
      row(h("strong", t("takings.all")), all),
      ...all.rooms.map((each) => row(nameOf(each.room), each)),
    ];
    const headings = [t("fields.room"), ...COLUMNS.map((name) => t(`takings.${name}`))];
    return table(headings, rows, { label: t("takings.title") });
  }

  const days = h("div.booking-details", field(t("takings.first"), first), field(t("takings.last"), last));
  openDialog({
    title: t("takings.title"),
    body: h("div.stack", days, figures, h("p.hint", t("takings.hint"))),
    wide: true,
  });
  onchange();
}

function row(name, usage) {
  function cell(column) {
    if (column === "takings" || column === "fees") return formatMoney(usage[column]);
    const style = column === "occupancy" ? "percent" : "decimal";
    return formatNumber(usage[column] ?? 0, { style, maximumFractionDigits: 1 });
  }
  return [name, ...COLUMNS.map(cell)];
}
