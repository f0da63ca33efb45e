import { loadStrings } from "../../shared/strings.js";

export const t = await loadStrings("console/system/strings");

/** For a name that the service may add to: one with no words of ours stands as it is. */
export function wordFor(group, name) {
  return t.has(`${group}.${name}`) ? t(`${group}.${name}`) : name;
}
