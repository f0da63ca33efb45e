// How tickets show in a list.

import { badge } from "../../shared/fields.js";
import { loadStrings } from "../../shared/strings.js";
import { formatDay } from "../../shared/time.js";
import { iconMark, listRow } from "../layout.js";

const t = await loadStrings("console/strings/customers");
const STATUS_TONES = { open: "warn", in_progress: "info", resolved: "good" };

export const PRIORITIES = ["low", "medium", "high"].map((level) => [level, t(`priorities.${level}`)]);

/** A visitor's contact details begin with their name, if they gave one. */
export function requesterOf({ customer_name, contact }) {
  return customer_name ?? (contact?.split(",")[0] || t("visitor"));
}

export function ticketBadges({ status, priority_level }) {
  return [
    badge(t(`statuses.${status}`), STATUS_TONES[status]),
    priority_level === "high" && badge(t("ticket.urgent"), "bad"),
  ];
}

export function ticketRow(ticket) {
  const isUrgent = ticket.priority_level === "high" && ticket.status !== "resolved";
  return listRow({
    href: ticket.href,
    current: ticket.current,
    mark: iconMark("ticket", isUrgent && "bad"),
    title: `#${ticket.ticket_id} · ${requesterOf(ticket)}`,
    text: ticket.issue_description,
    end: formatDay(ticket.created_at, { month: "short", day: "numeric" }),
    tags: [...ticketBadges(ticket), ticket.assignee && badge(ticket.assignee)],
  });
}
