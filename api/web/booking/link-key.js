// Runs before the rest has loaded, so that the link's key leaves the address bar at once.

import { keepLinkKey } from "../shared/storage.js";

keepLinkKey("key", "booking-key");
