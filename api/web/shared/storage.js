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

/** Reads a secret from after the `#`, which a browser never sends, and wipes it from the address bar. */
export function takeFromAddress(name) {
  const value = new URLSearchParams(location.hash.slice(1)).get(name);
  if (value !== null) history.replaceState(history.state, "", location.pathname + location.search);
  return value;
}
