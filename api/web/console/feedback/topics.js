// Feedback's topics, as people say them.

import { business } from "../../shared/business.js";
import { language, loadStrings } from "../../shared/strings.js";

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
  const usual = BUILT_IN.includes(topic) ? t(`topics.${topic}`) : topic;
  return business.topic_names[topic]?.[language] || usual;
}
