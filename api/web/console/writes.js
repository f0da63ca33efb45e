// Makes a write happen once, however often it is clicked.

import { newKey } from "../shared/api.js";
import { reworded } from "../shared/problem.js";
import { loadStrings } from "../shared/strings.js";
import { api } from "./session.js";

const t = await loadStrings("console/strings/shell");

const DOUBLE_CLICK_MS = 600;
let last = null;

/** The same write shares one Idempotency-Key: during a double click, and for as long as no answer came. */
async function once(what, send) {
  const signature = JSON.stringify(what);
  const write = (last = last?.signature === signature ? last : { signature, key: newKey() });
  const release = () => last === write && (last = null);
  try {
    const result = await send({ key: write.key });
    setTimeout(release, DOUBLE_CLICK_MS);
    return result;
  } catch (error) {
    if (error.status >= 400 && error.status < 500) release();
    throw reworded(error, t);
  }
}

export function writeTool(server, tool, args) {
  return once([server, tool, args], (options) => api.tool(server, tool, args, options));
}

export function post(path, body) {
  return once([path, body], (options) => api.post(path, body, options));
}
