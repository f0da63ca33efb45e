// Runs before the rest has loaded, so that a sign-in link's key leaves the address bar at once.

import { keepLinkKey } from "../shared/storage.js";

export const OFFERED = "staff-key-offered";

keepLinkKey("key", OFFERED);
