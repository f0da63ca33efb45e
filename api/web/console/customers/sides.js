// The two things that the Customers page lists, in one shape.

import { badge } from "../../shared/fields.js";
import { loadStrings } from "../../shared/strings.js";
import { initialMark, listRow } from "../layout.js";
import { api } from "../session.js";
import { showCustomer } from "./customer.js";
import { addCustomer, openTicket } from "./forms.js";
import { ticketRow } from "./ticket-row.js";
import { showTicket } from "./ticket.js";

const t = await loadStrings("console/strings/customers");
const PAGE = 50;

export const customers = {
  name: "customers",
  segment: "",
  icon: "users",
  filters: {
    all: {},
    with_open_tickets: { with_open_tickets: true },
    disabled: { account_status: "disabled" },
  },
  async fetchPage(args, after) {
    const found = await api.tool("customers", "list_customers", { ...args, after, max_results: PAGE });
    return { items: found.customers, next: found.customers[PAGE - 1]?.customer_id };
  },
  idOf: ({ customer_id }) => customer_id,
  row: ({ href, current, customer_id, name, email, phone, open_tickets, account_status }) =>
    listRow({
      href,
      current,
      mark: initialMark(name),
      title: name,
      text: email ?? phone,
      end: `#${customer_id}`,
      tags: [
        open_tickets > 0 && badge(t("customer.open_tickets", { count: open_tickets }), "warn"),
        account_status === "disabled" && badge(t("statuses.disabled"), "bad"),
      ],
    }),
  add: addCustomer,
  show: showCustomer,
};

export const tickets = {
  name: "tickets",
  segment: "tickets",
  icon: "ticket",
  filters: {
    open: { status: "open" },
    mine: { status: "open", mine: true },
    unassigned: { status: "open", unassigned: true },
    resolved: { status: "resolved" },
    all: {},
  },
  async fetchPage(args, before) {
    const found = await api.tool("customers", "list_tickets", { ...args, before, max_results: PAGE });
    return { items: found.tickets, next: found.next };
  },
  idOf: ({ ticket_id }) => ticket_id,
  row: ticketRow,
  add: () => openTicket(null),
  show: showTicket,
};
