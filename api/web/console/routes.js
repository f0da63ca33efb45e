// Addresses within the console: #/page/more/segments?query

/** link("rooms", "2027-01-05", { location: "main" }). Empty values are left out. */
export function link(...parts) {
  const query = typeof parts.at(-1) === "object" && parts.at(-1) !== null ? parts.pop() : {};
  const given = (value) => value !== null && value !== undefined && value !== "";
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => given(value))));
  return `#/${parts.filter(given).map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** With `replace`, the Back button skips the address that is left. */
export function go(href, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", href);
  // At once, so that a key pressed next acts on the new address.
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function currentRoute() {
  const [, segments, search] = location.hash.match(/^(?:#\/([^?]*)\??(.*))?/);
  const [page = "inbox", ...path] = (segments ?? "").split("/").filter(Boolean).map(decoded);
  return { page, path, query: new URLSearchParams(search) };
}

function decoded(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
