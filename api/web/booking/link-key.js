// Runs before the rest has loaded, so that the link's key leaves the address bar at once.

import { session, takeFromAddress } from "../shared/storage.js";

function keepKey() {
  const key = takeFromAddress("key");
  if (key) session.set("booking-key", key);
  return key;
}

keepKey();
addEventListener("hashchange", () => keepKey() && location.reload());
