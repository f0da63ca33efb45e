// The client of the desk's HTTP API.

import { h } from "./dom.js";
import { follow } from "./event-stream.js";
import { Problem } from "./problem.js";

// Found from this file's own address, so that the desk can be served under any prefix.
const ROOT = new URL("../../", import.meta.url);

export function address(path, query = {}) {
  const url = new URL(path.replace(/^\/+/, ""), ROOT);
  for (const [name, values] of Object.entries(query ?? {})) {
    for (const value of [values].flat()) {
      if (value !== null && value !== undefined && value !== "") url.searchParams.append(name, value);
    }
  }
  return url.href;
}

/** An Idempotency-Key. `crypto.randomUUID` is missing from pages served over plain HTTP. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The first `count` pages of a list, as one. `fetchPage(after)` gives `{items, next}`. */
export async function readPages(fetchPage, count) {
  const items = [];
  let next;
  for (let page = 0; page < count && next !== null; page++) {
    const answer = await fetchPage(next);
    items.push(...answer.items);
    next = answer.next ?? null;
  }
  return { items, hasMore: next !== null };
}

export function createApi({ token = () => null, onUnauthorized } = {}) {
  async function request(method, path, { body, query, key, signal, headers } = {}) {
    const credential = token();
    const isJson = body !== undefined && !(body instanceof Blob);
    const sent = {
      ...(credential && { Authorization: `Bearer ${credential}` }),
      ...(key && { "Idempotency-Key": key }),
      ...(isJson && { "Content-Type": "application/json" }),
      ...headers,
    };
    const options = {
      method,
      headers: sent,
      body: isJson ? JSON.stringify(body) : body,
      signal,
      cache: "no-store",
    };
    const response = await fetch(address(path, query), options).catch(unanswered);
    if (response.ok) return response;
    const problem = await Problem.of(response);
    if (problem.status === 401 && credential === token()) onUnauthorized?.(problem);
    throw problem;
  }

  async function json(method, path, options) {
    const text = await (await request(method, path, options)).text().catch(unanswered);
    return text ? JSON.parse(text) : null;
  }

  async function download(path, query, fallbackName = "download", options = {}) {
    const response = await request("GET", path, { query, ...options });
    const name = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition"))?.[1];
    const href = URL.createObjectURL(await response.blob().catch(unanswered));
    h("a", { href, download: name ?? fallbackName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  return {
    request,
    download,
    get: (path, query, options) => json("GET", path, { query, ...options }),
    post: (path, body, options) => json("POST", path, { body, ...options }),
    put: (path, body, options) => json("PUT", path, { body, ...options }),
    patch: (path, body, options) => json("PATCH", path, { body, ...options }),
    delete: (path, options) => json("DELETE", path, options),
    tool: async (server, tool, args = {}, options) =>
      (await json("POST", `tools/${server}/${tool}`, { body: args, ...options })).result,
    follow: (path, options) => follow((more) => request("GET", path, more), options),
  };
}

function unanswered(error) {
  throw error.name === "AbortError" ? error : new Problem(0);
}
