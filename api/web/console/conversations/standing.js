// Where a thread stands, as a badge.

import { badge } from "../../shared/fields.js";
import { loadStrings } from "../../shared/strings.js";

const t = await loadStrings("console/strings/conversations");
const TONES = { needs_approval: "warn", failed: "bad" };

export function standing({ status, taken_by, wants_staff }) {
  return [
    wants_staff && badge(t(taken_by ? "standing.unanswered" : "standing.wanted"), "warn"),
    taken_by && badge(t("standing.taken", { name: taken_by }), "info"),
    status in TONES && badge(t(`standing.${status}`), TONES[status]),
  ];
}
