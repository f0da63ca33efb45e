// The fields of a form, made from a tool's JSON schema.

import { labelOf, showValue, titleAt, valueOf } from "./arguments.js";
import { h } from "./dom.js";
import { endFollowsStart, facts, field } from "./fields.js";
import { controlFor, hasPlainControl } from "./schema-controls.js";
import { t } from "./strings.js";

const DEEPEST = 4;

/**
 * `element` goes inside a form. `changes()` is what differs from `given`, by top-level name, with null for
 * what was cleared. `fixed` names are shown, and cannot be changed. Empty optional fields are folded away.
 * A value that could be edited only as JSON can be edited only by staff.
 */
export function schemaForm(schema, given = {}, { fixed = [], labels = {}, isStaff } = {}) {
  const hidden = fixed.filter((name) => (given[name] ?? null) === null);
  const { parts, read } = group({ root: schema, labels, isStaff }, schema, given, {
    fixed,
    hidden,
    isNeeded: true,
  });
  const [start, end] = ["start_time", "end_time"].map((name) => parts.find((part) => part.name === name));
  if ([start, end].every((part) => part?.control?.type === "datetime-local"))
    endFollowsStart(start.control, end.control);
  function changes() {
    const now = read();
    const differs = (name) => JSON.stringify(now[name] ?? null) !== JSON.stringify(given[name] ?? null);
    const names = Object.keys({ ...given, ...now }).filter(differs);
    return Object.fromEntries(names.map((name) => [name, now[name] ?? null]));
  }
  const isSpare = ({ name }) => (given[name] ?? null) === null && !schema.required?.includes(name);
  const grid = (shown, ...more) =>
    h(
      "div.form-grid",
      shown.map(({ node }) => node),
      more,
    );
  const spare = parts.filter((part) => part.node && isSpare(part));
  const fold = spare.length > 0 && h("details.fold", h("summary", t("form.more")), grid(spare));
  // The browser cannot point at a field that is folded away.
  if (fold) fold.addEventListener("invalid", () => (fold.open = true), { capture: true });
  return {
    element: grid(
      parts.filter((part) => !isSpare(part)),
      fold,
    ),
    changes,
  };
}

function group(form, schema, given, { fixed = [], hidden = [], path = [], isNeeded }) {
  const parts = Object.entries(schema.properties ?? {})
    .filter(([name]) => !hidden.includes(name))
    .map(([name, declared]) => {
      const own = resolved(form.root, declared);
      const value = Object.hasOwn(given, name) ? (given[name] ?? undefined) : undefined;
      const required = Boolean(isNeeded && schema.required?.includes(name) && !own.nullable);
      const label = labelOf(name, titleAt(form.labels, [...path, name].join(".")));
      const part = { form, name, label, schema: own, value, required, path: [...path, name] };
      if (fixed.includes(name)) return { name, ...fixedPart(part) };
      if (own.properties && path.length < DEEPEST) return { name, ...nestedPart(part) };
      return { name, ...(form.isStaff || hasPlainControl(own) ? plainPart(part) : fixedPart(part)) };
    });
  function read() {
    const values = { ...given };
    for (const part of parts) {
      const value = part.read();
      if (value !== undefined) values[part.name] = value;
      else if (values[part.name] !== null) delete values[part.name];
    }
    return values;
  }
  return { parts, read };
}

function fixedPart({ form, name, label, value, path }) {
  const node =
    typeof value === "object"
      ? facts([[label, valueOf(name, value, form.labels, `${path.join(".")}.`)]])
      : value !== undefined && field(label, h("input", { readonly: true, value: showValue(name, value) }));
  return { node, read: () => value };
}

function nestedPart({ form, label, schema, value, required, path }) {
  const { parts, read } = group(form, schema, value ?? {}, { path, isNeeded: required });
  return {
    node: h(
      "fieldset",
      h("legend", label),
      h(
        "div.form-grid",
        parts.map(({ node }) => node),
      ),
    ),
    read: () => (required || value || Object.keys(read()).length ? read() : undefined),
  };
}

function plainPart({ name, label, schema, value, required }) {
  const { control, read } = controlFor(name, schema, value, required);
  const hint = t.has(`arguments.${name}`) ? null : schema.description;
  // A control may round what it is given, so one that was not touched answers with the original.
  const untouched = control.value;
  return {
    control,
    node: field(label, control, { hint }),
    read: () => (control.value === untouched ? value : read()),
  };
}

/** Follows `$ref`, and reads "this or null" as this. */
function resolved(root, schema, hops = 0) {
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  if (hops > DEEPEST) return own;
  if ($ref) {
    const target = $ref
      .split("/")
      .slice(1)
      .reduce((within, name) => within?.[name], root);
    return { ...resolved(root, target ?? {}, hops + 1), ...own };
  }
  const kinds =
    anyOf ?? oneOf ?? allOf ?? (Array.isArray(own.type) ? own.type.map((type) => ({ type })) : null);
  if (!kinds) return own;
  const real = kinds.filter((kind) => kind.type !== "null");
  const only = real.length === 1 ? resolved(root, real[0], hops + 1) : {};
  return { ...only, ...own, type: only.type, nullable: real.length < kinds.length };
}
