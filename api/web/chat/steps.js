// What the desk did in a turn, in plain words.

import { h } from "../shared/dom.js";
import { badge } from "../shared/fields.js";
import { t } from "./words.js";

const TONES = { done: "good", failed: "bad", rejected: "warn", unknown: "warn" };

/** `{label, call?}`, or null for a step that only leads to another. */
export function describeStep({ kind, data }) {
  if (kind === "thought") return { label: data.text };
  if (kind === "approval") return { label: t(`steps.ask_${data.approver}`) };
  if (kind === "step")
    return t.has(`steps.nodes.${data.node}`) ? { label: t(`steps.nodes.${data.node}`) } : null;
  const key = `steps.tools.${data.server}.${data.tool}`;
  return { label: t.has(key) ? t(key) : t("steps.use", { tool: data.tool }), call: data };
}

export function stepList(steps) {
  const described = steps.map(describeStep).filter(Boolean);
  return h(
    "ol",
    described.map(({ label, call }) => h("li", call ? toolCall(label, call) : label)),
  );
}

function toolCall(label, { server, tool, args, status, result }) {
  const outcome = status && badge(t(`steps.status.${status}`), TONES[status]);
  const json = (value) => h("pre", { tabindex: 0 }, JSON.stringify(value, null, 2));
  return h(
    "details.fold",
    h("summary", label, outcome),
    h("div.call", h("code", `${server}.${tool}`), json(args), result && [t("steps.result"), json(result)]),
  );
}
