// The staff key that this browser holds, and the API as its holder.

import { createApi } from "../shared/api.js";
import { local, session } from "../shared/storage.js";
import { forgetDrafts } from "./drafts.js";
import { OFFERED } from "./link-key.js";

const KEY = "staff-key";
const REFUSED = "staff-key-refused";

let key = null;

export let me = null;
export const api = createApi({ token: () => key, onUnauthorized: () => signOut({ refused: true }) });

/** Resolves to false if `candidate` is no staff key. */
export async function signIn(candidate) {
  // A header cannot carry anything else, and fetch would report that as a network fault.
  if (!/^[\x20-\x7e]+$/.test(candidate)) return false;
  try {
    const caller = await createApi({ token: () => candidate }).get("me");
    if (caller.role !== "staff") return false;
    [me, key] = [caller, candidate];
  } catch (error) {
    if (error.status === 401) return false;
    throw error;
  }
  local.set(KEY, key);
  shareWithDocs(key);
  return true;
}

/** Tries the link's key, or else the kept one. Resolves to "open", "refused" or "none". */
export async function resumeSession() {
  const offered = session.get(OFFERED);
  const candidate = offered ?? local.get(KEY);
  const wasRefused = session.get(REFUSED);
  session.remove(REFUSED);
  if (!candidate) return wasRefused ? "refused" : "none";
  const isOpen = await signIn(candidate);
  session.remove(OFFERED);
  if (!isOpen && !offered) forget();
  return isOpen ? "open" : "refused";
}

/** Reloads, so that nothing that was read stays on the page or in memory. */
export function signOut({ refused = false } = {}) {
  if (local.get(KEY) === key) forget();
  forgetDrafts();
  if (refused) session.set(REFUSED, true);
  location.reload();
}

function forget() {
  local.remove(KEY);
  shareWithDocs(null);
}

/** Swagger UI reads this entry, so /docs is signed in and out with the console. */
function shareWithDocs(value) {
  const bearer = { name: "bearer", schema: { type: "http", scheme: "bearer" }, value };
  try {
    value
      ? localStorage.setItem("authorized", JSON.stringify({ bearer }))
      : localStorage.removeItem("authorized");
  } catch {
    // Storage is blocked, and /docs has its own Authorize button.
  }
}

// Signing out in one tab signs out all.
addEventListener("storage", () => {
  if (key && local.get(KEY) !== key) location.reload();
});
