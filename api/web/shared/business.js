// What anyone may know of the business: its name, zone, locations and rooms.

import { createApi } from "./api.js";
import { formatNumber, nameOf, t } from "./strings.js";
import { setClock } from "./time.js";

export let business = { name: "", currency: "", greeting: {}, locations: [], rooms: [] };

export async function loadBusiness() {
  business = await createApi().get("front");
  setClock(business.timezone, business.now);
  return business;
}

/** Whether its address leads nowhere from a phone or another site. */
export function isOnlyOnThisMachine() {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(business.public_url).hostname);
}

export function locationName(id) {
  return nameIn(business.locations, id);
}

export function roomName(id) {
  return nameIn(business.rooms, id);
}

/** An answer that staff taught has a file too, whose name says nothing. */
export function sourceName(file) {
  return file.startsWith("answers/") ? t("taught_answer") : file;
}

/** Sent as `last_seen`, so that a change made from a stale page is refused. */
export function placeOf({ room_id, start_time, end_time }) {
  return { room_id, start_time, end_time };
}

export function formatMoney(amount) {
  const digits = Number.isInteger(Number(amount)) ? 0 : 2;
  return (
    business.currency + formatNumber(amount, { minimumFractionDigits: digits, maximumFractionDigits: digits })
  );
}

function nameIn(list, id) {
  const found = list.find((each) => each.id === id);
  return found ? nameOf(found) : (id ?? "");
}
