// The control for one value of a JSON schema, as `{control, read}`. An empty one reads as undefined.

import { showValue } from "./arguments.js";
import { business } from "./business.js";
import { h } from "./dom.js";
import { select } from "./fields.js";
import { t } from "./strings.js";

const WALL_TIME = /^\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?$/;
const INPUT_TYPES = { date: "date", email: "email", phone: "tel", uri: "url" };

export function hasPlainControl({ type, enum: options }) {
  return Boolean(options) || ["boolean", "integer", "number", "string"].includes(type);
}

export function controlFor(name, schema, value, required) {
  const options = schema.enum ?? (schema.type === "boolean" ? [true, false] : knownIds(name, value));
  if (options) return choice(name, options, value, required);
  if (schema.type === "integer" || schema.type === "number") return number(schema, value, required);
  if (schema.type !== "string") return json(value, required);
  const isTime =
    schema.description?.includes("YYYY-MM-DD HH:mm") && (value === undefined || WALL_TIME.test(value));
  return isTime ? time(value, required) : text(name, schema, value, required);
}

function knownIds(name, value) {
  const listed = name === "room_id" ? business.rooms : name === "location" ? business.locations : [];
  const ids = listed.map((each) => each.id);
  return ids.length && (value === undefined || ids.includes(value)) ? ids : null;
}

function choice(name, options, value, required) {
  const chosen = options.indexOf(value);
  const listed = options.map((option, index) => [index, showValue(name, option)]);
  const blank = required && chosen >= 0 ? [] : [["", "—"]];
  const control = select([...blank, ...listed], { required, value: chosen < 0 ? "" : chosen });
  return { control, read: () => options[control.value] };
}

function number({ type, minimum, maximum }, value, required) {
  const step = type === "integer" ? 1 : "any";
  const control = h("input", { type: "number", min: minimum, max: maximum, step, required, value });
  return { control, read: () => (control.value === "" ? undefined : control.valueAsNumber) };
}

function time(value, required) {
  const control = h("input", {
    type: "datetime-local",
    required,
    value: value?.slice(0, 16).replace(" ", "T"),
  });
  return {
    control,
    read: () => (control.value ? `${control.value.slice(0, 16).replace("T", " ")}:00` : undefined),
  };
}

function text(name, { format, maxLength }, value, required) {
  const isLong = maxLength >= 1000 || /\n|.{80}/.test(value ?? "");
  const kind = [format, name].find((each) => Object.hasOwn(INPUT_TYPES, each));
  const shape = isLong ? { rows: 3 } : { type: INPUT_TYPES[kind] ?? "text" };
  const control = h(isLong ? "textarea" : "input", { ...shape, maxlength: maxLength, required, value });
  return { control, read: () => control.value || undefined };
}

/** For whatever has no better control: lists, unions, and objects of no fixed shape. */
function json(value, required) {
  const control = h("textarea.code", {
    rows: 3,
    required,
    spellcheck: "false",
    value: JSON.stringify(value, null, 2),
  });
  const read = () => (control.value.trim() ? JSON.parse(control.value) : undefined);
  control.addEventListener("input", () => {
    try {
      read();
      control.setCustomValidity("");
    } catch {
      control.setCustomValidity(t("form.not_json"));
    }
  });
  return { control, read };
}
