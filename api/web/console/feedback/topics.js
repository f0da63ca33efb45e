// Feedback's topics, as people say them. An owner's own topic goes by its name.

import { loadStrings } from "../../shared/strings.js";

const t = await loadStrings("console/strings/feedback");

export const BUILT_IN = [
  "food",
  "service",
  "waiting",
  "price",
  "ambience",
  "cleanliness",
  "delivery",
  "rooms",
];

export function topicName(topic) {
  return BUILT_IN.includes(topic) ? t(`topics.${topic}`) : topic;
}
