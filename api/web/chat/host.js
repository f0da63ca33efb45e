// The site around the widget. Messages are taken only from the parent window, and only from an allowed site.

import { business } from "../shared/business.js";

export const isWidget = window.parent !== window && new URLSearchParams(location.search).has("widget");

/** What the site last said. It fires `change` when that is news. */
export const host = Object.assign(new EventTarget(), { isOpen: !isWidget, token: null, kept: {} });

let origin = null;

export function meetHost() {
  const allowed = [location.origin, ...business.allowed_sites.map((site) => new URL(site).origin)];
  return new Promise((resolve) => {
    addEventListener("message", ({ source, origin: from, data }) => {
      if (source !== window.parent || !allowed.includes(from) || data?.frontdesk !== "state") return;
      origin = from;
      for (const name of ["isOpen", "token", "kept"]) if (name in data) host[name] = data[name];
      host.dispatchEvent(new Event("change"));
      resolve();
    });
    // The one message that goes to an origin not yet known. It holds nothing.
    window.parent.postMessage({ frontdesk: "ready" }, "*");
  });
}

export function tellHost(kind, facts) {
  if (origin) window.parent.postMessage({ frontdesk: kind, ...facts }, origin);
}
