// One customer: their details and their history.

import { h } from "../../shared/dom.js";
import { badge, button, facts } from "../../shared/fields.js";
import { loadStrings } from "../../shared/strings.js";
import { formatDay } from "../../shared/time.js";
import { detailHeader, panel } from "../layout.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { activity } from "./activity.js";
import { editCustomer, openTicket, signOutEverywhere } from "./forms.js";
import { showRecord } from "./record.js";
import { ticketRow } from "./ticket-row.js";

const t = await loadStrings("console/strings/customers");

export function showCustomer(pane, id, { back, signal }) {
  const read = () => api.tool("customers", "get_complete_history", { customer_id: Number(id) }, { signal });

  let elsewhere;

  function draw({ customer, tickets }, refresh) {
    elsewhere ??= activity(customer.customer_id, signal);
    const { name, email, phone, account_status, external_id, created_at } = customer;
    const action = (label, icon, ask) =>
      button(label, { icon, small: true, onclick: () => ask(customer).then(refresh) });
    const actions = [
      action(t("customer.sign_out"), "sign-out", signOutEverywhere),
      action(t("edit"), "edit", editCustomer),
    ];
    const status = badge(t(`statuses.${account_status}`), account_status === "active" ? "good" : "bad");
    const details = facts([
      [
        t("fields.email"),
        email ? h("a", { href: `mailto:${encodeURIComponent(email).replace("%40", "@")}` }, email) : "–",
      ],
      [t("fields.phone"), phone ? h("a", { href: `tel:${phone.replace(/[^+\d]/g, "")}` }, phone) : "–"],
      [t("fields.external_id"), external_id],
      [t("fields.since"), formatDay(created_at, { dateStyle: "medium" })],
    ]);
    const rows = tickets.map((ticket) =>
      h(
        "li",
        ticketRow({ ...ticket, href: link("customers", "tickets", ticket.ticket_id, { show: "all" }) }),
      ),
    );
    return [
      detailHeader({ back, title: name, note: [t("customer.number", customer), status] }),
      h(
        "div.detail-body",
        panel(t("customer.details"), { actions }, details),
        panel(
          t("tabs.tickets"),
          { actions: action(t("ticket.add"), "plus", openTicket) },
          rows.length ? h("ul.list", rows) : h("p.muted", t("customer.no_tickets")),
        ),
        elsewhere,
      ),
    ];
  }
  return showRecord(pane, { read, draw, back, signal });
}
