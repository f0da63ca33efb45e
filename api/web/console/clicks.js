// Keeps a click that was meant for one thing from landing on what has just taken its place.

const HOLD_MS = 500;

export function holdClicks(node) {
  node.style.pointerEvents = "none";
  setTimeout(() => (node.style.pointerEvents = ""), HOLD_MS);
}
