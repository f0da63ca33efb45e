// Runs before the rest has loaded, so that a sign-in link's key leaves the address bar at once.

import { session, takeFromAddress } from "../shared/storage.js";

function keepKey() {
  const key = takeFromAddress("sign-in");
  if (key) session.set("sign-in", key);
  return key;
}

keepKey();
addEventListener("hashchange", () => keepKey() && location.reload());
