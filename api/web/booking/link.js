// The routes that a booking's private link opens.

import { createApi } from "../shared/api.js";
import { reworded } from "../shared/problem.js";
import { session } from "../shared/storage.js";
import { loadStrings } from "../shared/strings.js";

export const t = await loadStrings("booking/strings");

const api = createApi();
const key = session.get("booking-key") ?? "";
const options = { headers: { "Booking-Key": key } };

export const hasKey = /^[\w-]+$/.test(key);

const about = ({ booking_id }) => ({ ...options, query: { booking_id } });

/** A link to a series opens several bookings, so each call says which. */
export const link = {
  booking: (booking_id) => api.get("booking-links/booking", { booking_id }, options).catch(explain),
  idleRooms: ({ booking_id }, times) =>
    api.get("booking-links/idle-rooms", { booking_id, ...times }, options).catch(explain),
  move: (booking, to) => api.post("booking-links/move", to, about(booking)).catch(explain),
  cancel: (booking, terms) => api.post("booking-links/cancel", terms, about(booking)).catch(explain),
  calendar: () => api.download("booking-links/calendar", {}, "booking.ics", options).catch(explain),
};

function explain(problem) {
  throw reworded(problem, t);
}
