// The dialogs that add and change customers and tickets. Each resolves to the record, unless it is dismissed.

import { formDialog } from "../../shared/dialogs.js";
import { h } from "../../shared/dom.js";
import { field, select } from "../../shared/fields.js";
import { loadStrings } from "../../shared/strings.js";
import { toast } from "../../shared/toasts.js";
import { api } from "../session.js";
import { writeTool } from "../writes.js";
import { PRIORITIES, requesterOf } from "./ticket-row.js";

const t = await loadStrings("console/strings/customers");

const fieldsOf = (controls) =>
  Object.entries(controls).map(([name, control]) => field(t(`fields.${name}`), control));

function filledIn(controls) {
  const values = Object.entries(controls).map(([name, control]) => [name, control.value.trim()]);
  return Object.fromEntries(values.filter(([, value]) => value));
}

/** The tool can change a detail but not remove it, so one that is there is required. */
function details({ name = "", email, phone } = {}) {
  return {
    name: h("input", { value: name, required: true, maxlength: 200, autocomplete: "off" }),
    email: h("input", { value: email, required: Boolean(email), inputmode: "email", autocomplete: "off" }),
    phone: h("input", { value: phone, required: Boolean(phone), type: "tel", autocomplete: "off" }),
  };
}

export function addCustomer() {
  const controls = details();
  return formDialog({
    title: t("customer.add"),
    body: fieldsOf(controls),
    submit: () => writeTool("customers", "add_customer", filledIn(controls)),
  });
}

export function editCustomer(customer) {
  const statuses = ["active", "disabled"].map((status) => [status, t(`statuses.${status}`)]);
  const controls = {
    ...details(customer),
    account_status: select(statuses, { value: customer.account_status }),
  };
  function submit() {
    // Only what was changed is sent, so that a colleague's change to another field stands.
    const changes = Object.entries(filledIn(controls)).filter(([name, value]) => value !== customer[name]);
    const args = { customer_id: customer.customer_id, updates: Object.fromEntries(changes) };
    return changes.length ? writeTool("customers", "modify_customer", args) : customer;
  }
  return formDialog({ title: t("customer.edit"), body: fieldsOf(controls), submit });
}

/** With no customer, it is a visitor's ticket. */
export function openTicket(customer) {
  const controls = {
    issue_description: h("textarea", { rows: 4, required: true }),
    priority_level: select(PRIORITIES, { value: "medium" }),
    ...(!customer && { contact: h("input", { maxlength: 200 }) }),
  };
  const args = () => ({ customer_id: customer?.customer_id ?? null, ...filledIn(controls) });
  return formDialog({
    title: customer ? t("ticket.add_for", customer) : t("ticket.add"),
    body: fieldsOf(controls),
    submitLabel: t("ticket.open"),
    submit: () => writeTool("customers", "create_ticket", args()),
  });
}

export function assignTicket({ ticket_id, assignee }, colleagues) {
  const name = h("input", { value: assignee, maxlength: 200, list: "colleagues", autocomplete: "off" });
  const options = colleagues.map((value) => h("option", { value }));
  return formDialog({
    title: t("ticket.assign"),
    body: [
      field(t("fields.assignee"), name, { hint: t("ticket.assign_hint") }),
      h("datalist", { id: "colleagues" }, options),
    ],
    // Saved untouched, it must not undo what a colleague has done meanwhile.
    submit: () =>
      name.value !== (assignee ?? "") &&
      writeTool("customers", "assign_ticket", { ticket_id, assignee: name.value.trim() || null }),
  });
}

/** Their own other open tickets are offered first. */
export async function mergeTicket({ ticket_id, customer_id }) {
  const { tickets } = await api.tool("customers", "list_tickets", { status: "open", max_results: 500 });
  const isTheirs = (each) => Boolean(customer_id) && each.customer_id === customer_id;
  const options = tickets
    .filter((each) => each.ticket_id !== ticket_id)
    .sort((one, other) => isTheirs(other) - isTheirs(one))
    .map((each) => [
      String(each.ticket_id),
      `#${each.ticket_id} · ${requesterOf(each)} · ${each.issue_description.slice(0, 60)}`,
    ]);
  const into = select([["", t("tickets.choose")], ...options], { required: true });
  return formDialog({
    title: t("ticket.merge_title", { ticket_id }),
    body: field(t("ticket.merge_into"), into, { hint: t("ticket.merge_hint") }),
    submitLabel: t("ticket.merge_go"),
    submit: () => writeTool("customers", "merge_tickets", { ticket_id, into_ticket_id: Number(into.value) }),
  });
}

export function signOutEverywhere(customer) {
  return formDialog({
    title: t("customer.sign_out_title", customer),
    body: h("p", t("customer.sign_out_text")),
    submitLabel: t("customer.sign_out"),
    danger: true,
    async submit() {
      await api.delete(`customer-tokens/${customer.customer_id}`);
      toast(t("customer.signed_out", customer));
    },
  });
}
