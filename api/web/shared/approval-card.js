// An approval in plain words, with Allow, Deny and Edit.

import { flatten, labelOf, showValue } from "./arguments.js";
import { loadBusiness } from "./business.js";
import { fill, h, uid } from "./dom.js";
import { button, facts, field, whileBusy } from "./fields.js";
import { icon } from "./icons.js";
import { schemaForm } from "./schema-form.js";
import { notice } from "./states.js";
import { t } from "./strings.js";
import { timeLeft } from "./time.js";
import { messageOf } from "./toasts.js";

const TICK_MS = 20_000;

/**
 * `decide({decision, args, reason})` sends a decision. `details()` fetches `input_schema`, `fixed` and `before`.
 * The element has `allow()`, `deny()` and `edit()`, for keyboard shortcuts.
 */
export function approvalCard(approval, { canDecide = true, decide, details, expanded, askReason } = {}) {
  const summary = h("p.approval-summary", { id: uid() }, approval.summary);
  const listed = h("div.approval-facts", argumentList(approval.args));
  const [controls, trouble] = [h("div.approval-controls"), h("div.trouble")];
  const card = h(
    "div.approval",
    { class: !canDecide && "waiting", role: "group", "aria-labelledby": summary.id },
    h(
      "div.approval-head",
      icon(canDecide ? "bell" : "clock"),
      h("strong.grow", t(canDecide ? "approval.asking" : "approval.waiting")),
      countdown(approval.expires_at),
    ),
    summary,
    expanded ? listed : h("details.fold", h("summary", t("approval.details")), listed),
    canDecide ? controls : h("p.muted.small-text", t("approval.waiting_note")),
    trouble,
  );

  /** One thing at a time, so that Allow and Deny cannot race. */
  const attempt = (work) =>
    whileBusy(card, async () => {
      fill(trouble);
      await work().catch((error) => fill(trouble, notice(messageOf(error), "bad")));
    });
  const send = (decision) => attempt(async () => decide(decision));

  const allow = () => send({ decision: "approve" });

  function deny() {
    if (!askReason) return send({ decision: "reject" });
    const reason = h("input", { maxlength: 1000 });
    const decision = () => ({ decision: "reject", reason: reason.value.trim() || undefined });
    showForm(field(t("approval.reason"), reason), t("approval.deny"), "danger", decision);
  }

  function edit() {
    return attempt(async () => {
      // The rooms to choose from may have changed since the page was opened.
      const [{ input_schema: schema, fixed }] = await Promise.all([details(), loadBusiness()]);
      const { element, changes } = schemaForm(schema ?? {}, approval.args, { fixed });
      const decision = () =>
        Object.keys(changes()).length ? { decision: "edit", args: changes() } : { decision: "approve" };
      showForm(element, t("approval.allow_edited"), "primary", decision);
    });
  }

  function showButtons() {
    const buttons = [
      button(t("approval.allow"), { icon: "check", kind: "primary", onclick: allow }),
      button(t("approval.deny"), { onclick: deny }),
      details && button(t("edit"), { icon: "edit", kind: "quiet", onclick: edit }),
    ];
    return fill(controls, h("div.row.wrap", buttons));
  }

  function showForm(fields, label, kind, decision) {
    function back(event) {
      event.preventDefault();
      event.stopPropagation();
      fill(trouble);
      showButtons().querySelector("button").focus();
    }
    function onsubmit(event) {
      event.preventDefault();
      send(decision());
    }
    const onkeydown = (event) => event.key === "Escape" && !event.isComposing && back(event);
    const buttons = [
      button(label, { kind, type: "submit" }),
      button(t("cancel"), { kind: "quiet", onclick: back }),
    ];
    fill(controls, h("form.stack", { onsubmit, onkeydown }, fields, h("div.row.wrap", buttons)));
    controls.querySelector("input:not([readonly]), select, textarea, button").focus();
    controls.scrollIntoView({ block: "nearest" });
  }

  showButtons();
  // Without the record as it stands, the proposed values alone still say what would happen.
  if (expanded)
    details?.().then(
      ({ before }) => fill(listed, argumentList(approval.args, before)),
      () => {},
    );
  return Object.assign(card, { allow, deny, edit });
}

function argumentList(args, before) {
  const rows = flatten(args).map(([name, value]) => {
    // Only the tool knows whether null clears a field or leaves it alone.
    const isComparable = value !== null && Object.hasOwn(before ?? {}, name);
    const isChanged = isComparable && JSON.stringify(before[name]) !== JSON.stringify(value);
    const was = isChanged && [h("del", showValue(name, before[name])), " → "];
    return [labelOf(name), [was, h(isChanged ? "ins" : "span", showValue(name, value))]];
  });
  return rows.length ? facts(rows) : h("p.muted.small-text", t("approval.no_details"));
}

function countdown(expiresAt) {
  const node = h("time", { datetime: expiresAt }, timeLeft(expiresAt));
  const timer = setInterval(
    () => (node.isConnected ? fill(node, timeLeft(expiresAt)) : clearInterval(timer)),
    TICK_MS,
  );
  return node;
}
