// Where a thread stands, as a badge.

import { badge } from "../../shared/fields.js";
import { loadStrings } from "../../shared/strings.js";

const t = await loadStrings("console/strings/conversations");
const TONES = { needs_approval: "warn", failed: "bad" };

export function standing({ status, taken_by, wants_staff, unanswered }) {
  return [
    unanswered && badge(t(wants_staff && !taken_by ? "standing.wanted" : "standing.unanswered"), "warn"),
    taken_by && badge(t("standing.taken", { name: taken_by }), "info"),
    status in TONES && badge(t(`standing.${status}`), TONES[status]),
  ];
}
