// What the desk did in a turn, in plain words.

import { argumentList } from "../shared/arguments.js";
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
  return { label: data.title ?? t(t.has(key) ? key : "steps.use"), call: data };
}

export function stepList(steps) {
  const described = steps.map(describeStep).filter(Boolean);
  return h(
    "ol",
    described.map(({ label, call }) => h("li", call ? toolCall(label, call) : label)),
  );
}

function toolCall(label, { args, status, title, labels }) {
  const outcome = status && badge(t(`steps.status.${status}`), TONES[status]);
  // The desk's own tools also take arguments that mean nothing to the person, and those have no label.
  const shown = Object.entries(args).filter(([name]) => title || t.has(`arguments.${name}`));
  if (!shown.length) return [label, " ", outcome];
  const values = argumentList(Object.fromEntries(shown), { title, labels });
  return h("details.fold", h("summary", label, outcome), values);
}
