// Markdown, as the server reads it. Until its answer comes, or if none does, the words show as plain text.

import { createApi } from "./api.js";
import { fill, h } from "./dom.js";
import { pause } from "./event-stream.js";

const [MOST_TEXTS, MOST_CHARACTERS] = [200, 20_000];
const [GAP_MS, PATIENCE_MS] = [100, 10_000];
const api = createApi();
/** The latest text of each element that waits, so a reply that streams is read only as often as can be. */
const waiting = new Map();
let isReading = false;

/** The element has `show(text)`, for a text that grows. It fires `formatted` with how much taller it got. */
export function markdown(text) {
  const node = h("div.prose", h("p", text));
  node.show = (latest) => {
    waiting.set(node, latest);
    if (!isReading) readWaiting();
  };
  node.show(text);
  return node;
}

async function readWaiting() {
  isReading = true;
  // Lets a whole transcript join one request.
  await null;
  while (waiting.size) {
    const batch = takeBatch();
    const texts = batch.map(([, text]) => text);
    const options = { signal: AbortSignal.timeout(PATIENCE_MS) };
    const fits = texts[0].length <= MOST_CHARACTERS;
    const trees = fits ? await api.post("markdown", texts, options).catch(() => []) : [];
    batch.forEach(([node, text], place) => {
      const before = node.offsetHeight;
      fill(node, trees[place]?.map(build) ?? h("p", text));
      node.dispatchEvent(new CustomEvent("formatted", { bubbles: true, detail: node.offsetHeight - before }));
    });
    await pause(GAP_MS);
  }
  isReading = false;
}

function takeBatch() {
  const batch = [];
  let size = 0;
  for (const [node, text] of waiting) {
    size += text.length;
    if (batch.length && (size > MOST_CHARACTERS || batch.length === MOST_TEXTS)) break;
    batch.push([node, text]);
    waiting.delete(node);
  }
  return batch;
}

function build(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, children] = node;
  const outward = tag === "a" && { title: attributes.href, target: "_blank", rel: "noopener noreferrer" };
  const element = h(tag, { ...attributes, ...outward }, children.map(build));
  return tag === "table" ? h("div.table-wrap", { tabindex: 0 }, element) : element;
}
