// One stream tells the whole console what has changed. Pages then read it again through the API.

import { api, signOut } from "./session.js";

const news = new EventTarget();
const RETRY_MS = 5000;
let marks = null;

/** How many wait, by topic. */
export let counts = {};
export let connection = "connecting";

/** Besides the stream's topics, there are "counts" and "connection". */
export function onChange(topics, callback, signal) {
  const listener = ({ detail }) => topics.some((topic) => detail.includes(topic)) && callback(detail);
  news.addEventListener("change", listener, { signal });
}

export function followInbox() {
  // A browser has six connections to a host, so only one hidden tab keeps listening.
  let leads = !navigator.locks;
  navigator.locks?.request("frontdesk-inbox", () => new Promise(() => (leads = true)));
  const follow = () =>
    api.follow("inbox/events", { onEvent, onState, whileHidden: () => leads }).catch((error) => {
      if (error.status === 401) return signOut({ refused: true });
      onState("lost");
      setTimeout(follow, RETRY_MS);
    });
  follow();
}

function onEvent({ kind, data }) {
  if (kind !== "inbox") return;
  // The first event names every topic: something may have come since the page read its lists.
  const changed = Object.keys(data.marks).filter((topic) => data.marks[topic] !== marks?.[topic]);
  ({ marks, counts } = data);
  tell([...changed, "counts"]);
}

function onState(state) {
  if (state === connection) return;
  // What failed to load during the gap is read again.
  if (state === "lost") marks = null;
  connection = state;
  tell(["connection"]);
}

function tell(topics) {
  news.dispatchEvent(new CustomEvent("change", { detail: topics }));
}
