// One ticket: assign it, comment on it, close it.

import { locationName } from "../../shared/business.js";
import { h } from "../../shared/dom.js";
import { button, facts, select } from "../../shared/fields.js";
import { loadStrings } from "../../shared/strings.js";
import { formatDateTime } from "../../shared/time.js";
import { toastError } from "../../shared/toasts.js";
import { clearDraft, draftBox } from "../drafts.js";
import { detailHeader, panel } from "../layout.js";
import { link } from "../routes.js";
import { api, me } from "../session.js";
import { writeTool } from "../writes.js";
import { assignTicket } from "./forms.js";
import { showRecord } from "./record.js";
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
    const actions =
      ticket.status === "resolved"
        ? button(t("ticket.reopen"), { small: true, onclick: withComment("reopen_ticket") })
        : button(t("ticket.close"), {
            icon: "check",
            kind: "primary",
            small: true,
            onclick: withComment("close_ticket"),
          });
    const note = [ticketBadges(ticket), formatDateTime(ticket.created_at)];
    return [
      detailHeader({ back, title: t("ticket.number", ticket), note, actions }),
      h(
        "div.detail-body",
        h("div.card.stack", h("blockquote.words", ticket.issue_description), details(ticket, write, refresh)),
        panel(
          t("ticket.comments"),
          { hint: t("ticket.internal") },
          ticket.comments.length > 0 && h("ul.list", ticket.comments.map(comment)),
          box,
          h(
            "div.row",
            button(t("ticket.add_comment"), { small: true, onclick: withComment("comment_on_ticket") }),
          ),
        ),
      ),
    ];
  }
  return showRecord(pane, { read, draw, back, signal });
}

function details(ticket, write, refresh) {
  const { customer_id, customer_name, assignee, priority_level } = ticket;
  const isOpen = ticket.status !== "resolved";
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
    [t("fields.contact"), ticket.contact],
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
  const when = h("span.list-row-end.entry-when", formatDateTime(created_at));
  return h("li", h("div.entry", h("div.row", h("strong", author), when), h("p.words", text)));
}
