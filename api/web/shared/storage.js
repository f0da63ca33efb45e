// The browser's storage. Where it is blocked or full, values last as long as the page does.

const PREFIX = "frontdesk.";

function store(area) {
  const unsaved = new Map();
  return {
    get(name) {
      if (unsaved.has(name)) return unsaved.get(name);
      try {
        return JSON.parse(window[area].getItem(PREFIX + name));
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        if (value === null || value === undefined) window[area].removeItem(PREFIX + name);
        else window[area].setItem(PREFIX + name, JSON.stringify(value));
        unsaved.delete(name);
      } catch {
        unsaved.set(name, value ?? null);
      }
    },
    remove(name) {
      this.set(name, null);
    },
  };
}

export const local = store("localStorage");
export const session = store("sessionStorage");

/** Moves a secret from after the `#`, which a browser never sends, out of the address bar into the session. */
export function keepLinkKey(name, keptAs) {
  function take() {
    const key = new URLSearchParams(location.hash.slice(1)).get(name);
    if (key !== null) history.replaceState(history.state, "", location.pathname + location.search);
    if (key) session.set(keptAs, key);
    return key;
  }
  take();
  // A link that is pasted into an open page changes only the hash.
  addEventListener("hashchange", () => take() && location.reload());
}
