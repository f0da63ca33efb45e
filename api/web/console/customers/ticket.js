// One ticket: reply to it, assign it, comment on it, merge it, close it.

import { locationName } from "../../shared/business.js";
import { h } from "../../shared/dom.js";
import { button, facts, select } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { formatDateTime } from "../../shared/time.js";
import { toastError } from "../../shared/toasts.js";
import { clearDraft, draftBox } from "../drafts.js";
import { writtenEntry } from "../entries.js";
import { detailHeader, panel } from "../layout.js";
import { link } from "../routes.js";
import { api, me } from "../session.js";
import { writeTool } from "../writes.js";
import { assignTicket, mergeTicket } from "./forms.js";
import { showRecord } from "./record.js";
import { ticketMessages } from "./ticket-messages.js";
import { PRIORITIES, ticketBadges } from "./ticket-row.js";

const t = await loadStrings("console/strings/customers");

export function showTicket(pane, id, { back, signal }) {
  const [ticket_id, draft] = [Number(id), `ticket ${id}`];
  const read = async () =>
    (await api.tool("customers", "list_tickets", { ticket_id }, { signal })).tickets[0];
  const box = draftBox(draft, {
    rows: 3,
    "aria-label": t("ticket.comment"),
    placeholder: t("ticket.comment"),
  });
  const messages = ticketMessages(ticket_id);

  function draw(ticket, refresh) {
    const write = (tool, args) => writeTool("customers", tool, { ticket_id, ...args }).then(refresh);
    const withComment = (tool) => async (event) => {
      // The second click of a double click would land on the opposite button.
      if (event.detail > 1) return;
      const typed = box.value;
      if (tool === "comment_on_ticket" && !typed.trim()) return box.focus();
      await write(tool, { comment: typed.trim() || undefined });
      clearDraft(draft, box, typed);
    };
    const ending =
      ticket.status === "resolved"
        ? button(t("ticket.reopen"), { small: true, onclick: withComment("reopen_ticket") })
        : button(t("ticket.close"), {
            icon: "check",
            kind: "primary",
            small: true,
            onclick: withComment("close_ticket"),
          });
    const merge = () => mergeTicket(ticket).then(refresh);
    const commenting = { small: true, onclick: withComment("comment_on_ticket") };
    const isOwn = !ticket.merged_into;
    const actions = isOwn && [button(t("ticket.merge"), { small: true, onclick: merge }), ending];
    const note = [ticketBadges(ticket), formatDateTime(ticket.created_at)];
    return [
      detailHeader({ back, title: t("ticket.number", ticket), note, actions }),
      h(
        "div.detail-body",
        !isOwn && mergedNotice(ticket),
        h("div.card.stack", h("blockquote.words", ticket.issue_description), details(ticket, write, refresh)),
        ticket.merged.length > 0 && panel(t("ticket.merged"), h("ul.list", ticket.merged.map(mergedTicket))),
        messages(ticket, refresh),
        panel(
          t("ticket.comments"),
          { hint: t("ticket.internal") },
          ticket.comments.length > 0 && h("ul.list", ticket.comments.map(comment)),
          isOwn && [box, h("div.row", button(t("ticket.add_comment"), commenting))],
        ),
      ),
    ];
  }
  return showRecord(pane, { read, draw, back, signal });
}

function details(ticket, write, refresh) {
  const { customer_id, customer_name, assignee, priority_level } = ticket;
  const isOpen = ticket.status !== "resolved" && !ticket.merged_into;
  const priority = select(PRIORITIES, {
    value: priority_level,
    "aria-label": t("fields.priority_level"),
    disabled: !isOpen,
  });
  priority.addEventListener("change", () =>
    write("set_ticket_priority", { priority_level: priority.value }).catch((error) => {
      priority.value = priority_level;
      toastError(error);
    }),
  );
  const take = (event) => event.detail > 1 || write("assign_ticket", { assignee: me.id });
  const choose = async () => assignTicket(ticket, await colleagues()).then(refresh);
  const assignment = h(
    "span.row.wrap",
    assignee ?? h("span.muted", t("ticket.nobody")),
    isOpen && assignee !== me.id && button(t("ticket.take"), { small: true, onclick: take }),
    isOpen && button(t("ticket.assign"), { small: true, kind: "quiet", onclick: choose }),
  );
  const list = facts([
    [
      t("fields.customer"),
      customer_id ? h("a", { href: link("customers", customer_id) }, customer_name) : t("visitor"),
    ],
    [t("fields.contact"), ticket.contact ?? [ticket.email, ticket.customer_phone].filter(Boolean).join(", ")],
    [
      t("fields.conversation"),
      ticket.thread_id && h("a", { href: link("conversations", ticket.thread_id) }, t("ticket.read_it")),
    ],
    [t("fields.location"), locationName(ticket.location)],
    [t("fields.assignee"), assignment],
    [t("fields.priority_level"), priority],
  ]);
  list.classList.add("with-controls");
  return list;
}

async function colleagues() {
  const { items } = await api.get("staff-keys");
  return [...new Set([me.id, ...items.filter(({ revoked_at }) => !revoked_at).map(({ name }) => name)])];
}

function comment({ author, comment: text, created_at }) {
  return writtenEntry(author, created_at, text);
}

function mergedTicket(ticket) {
  const name = ticket.customer_name ?? ticket.contact ?? t("visitor");
  const title = h("a", { href: link("customers", "tickets", ticket.ticket_id) }, t("ticket.number", ticket));
  return writtenEntry([title, " · ", name], ticket.created_at, ticket.issue_description);
}

function mergedNotice({ merged_into: ticket_id }) {
  const href = link("customers", "tickets", ticket_id);
  return notice(h("a", { href }, t("ticket.merged_into", { ticket_id })), "info");
}
