// What a ticket's person and staff have written to each other, and the box for staff's next reply.

import { business } from "../../shared/business.js";
import { h } from "../../shared/dom.js";
import { badge, button } from "../../shared/fields.js";
import { loadStrings } from "../../shared/strings.js";
import { toast } from "../../shared/toasts.js";
import { clearDraft, draftBox } from "../drafts.js";
import { writtenEntry } from "../entries.js";
import { panel } from "../layout.js";
import { writeTool } from "../writes.js";
import { requesterOf } from "./ticket-row.js";

const t = await loadStrings("console/strings/customers");

/** Returns what draws the panel. The box is made once, so a redraw keeps its text and its focus. */
export function ticketMessages(ticket_id) {
  const draft = `ticket reply ${ticket_id}`;
  const words = t("ticket.write_reply");
  const box = draftBox(draft, { rows: 3, maxlength: 10000, "aria-label": words, placeholder: words });

  return (ticket, refresh) => {
    async function send(event) {
      const typed = box.value;
      if (event.detail > 1 || !typed.trim()) return box.focus();
      const sent = await writeTool("customers", "reply_to_ticket", { ticket_id, reply: typed.trim() });
      clearDraft(draft, box, typed);
      const hasGone = sent.in_thread || sent.mailed_to.length > 0;
      toast(t(hasGone ? "ticket.replied" : "ticket.reaches.nowhere"), hasGone ? "good" : "warn");
      await refresh();
    }
    const people = [ticket, ...ticket.merged];
    const entry = (each) => {
      const person = people.find((one) => one.ticket_id === each.ticket_id);
      const author = each.from_staff
        ? [each.author, " ", badge(t("ticket.staff"), "info")]
        : requesterOf(person);
      return writtenEntry(author, each.created_at, each.message);
    };
    return panel(
      t("ticket.messages"),
      { hint: ticket.merged_into ? undefined : whereItGoes(people) },
      ticket.messages.length > 0 && h("ul.list", ticket.messages.map(entry)),
      !ticket.merged_into && [
        box,
        h("div.row", button(t("ticket.reply"), { icon: "send", small: true, onclick: send })),
      ],
    );
  };
}

function whereItGoes(people) {
  const emails = business.mail ? [...new Set(people.map(({ email }) => email).filter(Boolean))] : [];
  const hasThread = people.some(({ customer_id, thread_id }) => customer_id || thread_id);
  const ways = [hasThread && "thread", emails.length > 0 && "mail"].filter(Boolean);
  return t(`ticket.reaches.${ways.join("_") || "nowhere"}`, { email: emails.join(", ") });
}
