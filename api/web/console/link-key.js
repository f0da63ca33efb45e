// Runs before the rest has loaded, so that a sign-in link's key leaves the address bar at once.

import { session, takeFromAddress } from "../shared/storage.js";

export const OFFERED = "staff-key-offered";

function keepKey() {
  const key = takeFromAddress("key");
  if (key) session.set(OFFERED, key);
  return key;
}

keepKey();
// A link that is pasted into an open console changes only the hash.
addEventListener("hashchange", () => keepKey() && location.reload());
