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

export const link = {
  booking: () => api.get("booking-links/booking", {}, options).catch(explain),
  idleRooms: (times) => api.get("booking-links/idle-rooms", times, options).catch(explain),
  move: (to) => api.post("booking-links/move", to, options).catch(explain),
  cancel: () => api.post("booking-links/cancel", undefined, options).catch(explain),
};

function explain(problem) {
  throw reworded(problem, t);
}
