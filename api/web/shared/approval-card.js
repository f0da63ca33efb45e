// An approval in plain words, with Allow, Deny and Edit. Nothing can be allowed before it is on the screen.

import { answerList, argumentList } from "./arguments.js";
import { formatMoney, loadBusiness } from "./business.js";
import { fill, h, uid } from "./dom.js";
import { button, field, firstClick, whileBusy } from "./fields.js";
import { icon } from "./icons.js";
import { schemaForm } from "./schema-form.js";
import { load, notice } from "./states.js";
import { t } from "./strings.js";
import { timeLeft } from "./time.js";
import { messageOf } from "./toasts.js";

const TICK_MS = 20_000;

/**
 * `decide({decision, args, reason})` sends a decision. `ready` resolves once the card has loaded. For keyboard
 * shortcuts, it has `allow()`, `deny()` and `edit()`, which are good only while `isShowing()`.
 */
export function approvalCard(approval, { api, canDecide = true, decide, isStaff }) {
  const path = `threads/${approval.thread_id}/approvals/${approval.id}`;
  const heading = h("strong.grow", { id: uid() }, t(canDecide ? "approval.asking" : "approval.waiting"));
  const [body, trouble] = [h("div.approval-body"), h("div.trouble")];
  const card = h(
    "div.approval",
    { class: !canDecide && "waiting", role: "group", tabindex: -1, "aria-labelledby": heading.id },
    h("div.approval-head", icon(canDecide ? "bell" : "clock"), heading, countdown(approval.expires_at)),
    body,
    trouble,
  );
  let details = null;
  /** "proposal", "form" (which holds what the person typed), "deciding" or "lapsed". */
  let state = "proposal";

  /** One thing at a time, so that Allow and Deny cannot race. */
  const attempt = (work) =>
    whileBusy(card, async () => {
      if (state === "lapsed") return;
      fill(trouble);
      await work().catch((error) =>
        fill(trouble, notice(messageOf(error), "bad")).scrollIntoView({ block: "nearest" }),
      );
    });

  const send = (decision) =>
    attempt(async () => {
      const before = state;
      state = "deciding";
      await decide(decision).catch((error) => {
        state = before;
        throw error;
      });
    });

  const allow = () => send({ decision: "approve" });

  function deny() {
    if (!isStaff) return send({ decision: "reject" });
    const reason = h("input", { maxlength: 1000 });
    const submit = () => send({ decision: "reject", reason: reason.value.trim() || undefined });
    showForm([proposed(), field(t("approval.reason"), reason)], t("approval.deny"), "danger", submit);
  }

  function edit() {
    return attempt(async () => {
      // The rooms to choose from may have changed since the page was opened.
      await loadBusiness();
      const { input_schema: schema, fixed, labels } = details;
      const { element, changes } = schemaForm(schema ?? {}, approval.args, { fixed, labels, isStaff });
      const editing = () => showForm(element, t("approval.review"), "primary", submit);
      const submit = () => attempt(() => review(changes(), editing));
      editing();
    });
  }

  /** What the edit would really do and cost is shown before it can be allowed. */
  async function review(args, editAgain) {
    if (!Object.keys(args).length) return showProposal();
    const edited = await api.post(`${path}/rehearse`, { args });
    const onclick = firstClick(() => send({ decision: "edit", args }));
    fill(
      body,
      h("p.approval-summary", edited.title),
      argumentList(edited.args, { ...details, before: details.before ?? approval.args }),
      answerList(approval.answers),
      edited.price > 0 && h("p.approval-summary", t("approval.price", { price: formatMoney(edited.price) })),
      h(
        "div.row.wrap",
        button(t("approval.allow_edited"), { icon: "check", kind: "primary", onclick }),
        button(t("edit"), { icon: "edit", onclick: editAgain }),
        button(t("cancel"), { kind: "quiet", onclick: showProposal }),
      ),
    );
    // Not on the button, where the Enter that asked for this could also press it.
    card.focus();
  }

  function proposed() {
    const listed = argumentList(approval.args, details);
    return [
      h("p.approval-summary", details.title ?? approval.summary),
      isStaff || details.title ? listed : h("details.fold", h("summary", t("approval.details")), listed),
      answerList(approval.answers),
    ];
  }

  function proposal() {
    const buttons = [
      button(t("approval.allow"), { icon: "check", kind: "primary", onclick: firstClick(allow) }),
      button(t("approval.deny"), { onclick: firstClick(deny) }),
      button(t("edit"), { icon: "edit", kind: "quiet", onclick: edit }),
    ];
    const waits = h("p.muted.small-text", t("approval.waiting_note"));
    return [proposed(), canDecide ? h("div.row.wrap", buttons) : waits];
  }

  function showProposal() {
    if (state === "lapsed") return card.remove();
    state = "proposal";
    fill(trouble);
    fill(body, proposal());
    card.focus();
  }

  function showForm(fields, label, kind, submit) {
    function back(event) {
      event.preventDefault();
      event.stopPropagation();
      showProposal();
    }
    function onsubmit(event) {
      event.preventDefault();
      submit();
    }
    const onkeydown = (event) => event.key === "Escape" && !event.isComposing && back(event);
    const buttons = [
      button(label, { kind, type: "submit" }),
      button(t("cancel"), { kind: "quiet", onclick: back }),
    ];
    if (state !== "lapsed") state = "form";
    fill(body, h("form.stack", { onsubmit, onkeydown }, fields, h("div.row.wrap", buttons)));
    body.querySelector("input:not([readonly]), select, textarea, button").focus();
    body.scrollIntoView({ block: "nearest" });
  }

  /** It no longer waits. Whatever was typed into it stays until the person cancels. */
  function holdsDraft() {
    if (state === "form") {
      state = "lapsed";
      fill(trouble, notice(t("approval.lapsed"), "warn"));
    }
    return state === "lapsed";
  }

  const ready = load(body, async () => {
    details = await api.get(path);
    return proposal();
  });
  const isShowing = () => details !== null && state === "proposal";
  return Object.assign(card, { allow, deny, edit, ready, holdsDraft, isShowing, proposed });
}

function countdown(expiresAt) {
  const node = h("time", { datetime: expiresAt }, timeLeft(expiresAt));
  const timer = setInterval(
    () => (node.isConnected ? fill(node, timeLeft(expiresAt)) : clearInterval(timer)),
    TICK_MS,
  );
  return node;
}
