// What outlasts a reload. A browser may deny a frame its storage, so in the widget the site keeps it.

import { local } from "../shared/storage.js";
import { host, isWidget, tellHost } from "./host.js";

const withHost = {
  get: (name) => host.kept[name] ?? null,
  set(name, value) {
    host.kept[name] = value;
    tellHost("keep", { name, value });
  },
};

export const kept = isWidget ? withHost : local;

/** One person's own value, so that whoever uses this browser next does not get it. */
export function keptFor(person, name) {
  return { get: () => kept.get(`${person}.${name}`), set: (value) => kept.set(`${person}.${name}`, value) };
}
