// Who is chatting: a customer whom the site or an e-mailed link signed in, or else a visitor.

import { createApi } from "../shared/api.js";
import { toast } from "../shared/toasts.js";
import { host, tellHost } from "./host.js";
import { kept, keptFor } from "./kept.js";
import { t } from "./words.js";

const OWN_VALUES = ["draft", "outbox", "current", "seen"];
const SIGNED = /^[\w-]+\.[\w-]+\.[\w-]+$/;

/** Fires `change` when the person may be another. */
export const identity = new EventTarget();
export const api = createApi({ token, onUnauthorized: dropToken });

let refusedToken = null;
let newVisitor = null;
let revoking = null;

export function token() {
  return siteToken() ?? kept.get("customer")?.token ?? kept.get("visitor");
}

/** "visitor", or such as "customer:2". */
export function person() {
  return token() && token() !== kept.get("visitor") ? subjectOf(token()) : "visitor";
}

/** Null for a visitor. Someone whom the site signed in also signs out there. */
export function customer() {
  return siteToken() ? { bySite: true } : kept.get("customer");
}

/** A visitor gets a token only once they have something to say. */
export async function ensureToken() {
  if (token()) return;
  newVisitor ??= api.post("visitors").finally(() => (newVisitor = null));
  const made = await newVisitor;
  if (!token()) kept.set("visitor", made.token);
}

/** Takes the answer of `POST /sign-in/redeem`. */
export function signIn({ token, name, email, adopted, thread_id: threadId }) {
  if (adopted) {
    const own = (value) => keptFor(subjectOf(token), value);
    for (const value of OWN_VALUES) own(value).set(keptFor("visitor", value).get());
    if (threadId) own("current").set({ ...own("current").get(), threadId });
  }
  // Other tabs switch on seeing this, so what they will read is written first.
  kept.set("customer", { token, name, email });
  if (adopted) {
    forget("visitor");
    kept.set("visitor", null);
  }
  changed();
}

export function signOut() {
  kept.set("leaving", kept.get("customer")?.token ?? null);
  kept.set("customer", null);
  finishSigningOut();
  changed();
}

/** Revokes the token that was given up, so that no copy of it works. Until the service answers, it is kept. */
export async function finishSigningOut() {
  const leaving = kept.get("leaving");
  if (!leaving || leaving === revoking) return;
  revoking = leaving;
  forget(subjectOf(leaving));
  try {
    await createApi({ token: () => leaving }).post("sign-out");
  } catch (problem) {
    if (problem.isPassing) return;
  }
  kept.set("leaving", null);
}

/** Only a signed token will do. A staff key that was put in a site by mistake opens nothing here. */
function siteToken() {
  return SIGNED.test(host.token) && host.token !== refusedToken ? host.token : null;
}

function dropToken() {
  if (customer()) toast(t("account.expired"), "warn");
  if (siteToken()) {
    refusedToken = host.token;
    tellHost("token-refused");
  } else if (customer()) {
    kept.set("customer", null);
  } else {
    kept.set("visitor", null);
    keptFor("visitor", "current").set(null);
  }
  changed();
}

function forget(whom) {
  for (const value of OWN_VALUES) keptFor(whom, value).set(null);
}

function changed() {
  identity.dispatchEvent(new Event("change"));
}

/** Only to tell people apart in storage: the service is what checks a token. */
function subjectOf(signed) {
  try {
    return JSON.parse(atob(signed.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))).sub;
  } catch {
    return "unknown";
  }
}
