// The business's name, contact details, language, greeting, zone, hours and instructions.

import { h, uid } from "../../shared/dom.js";
import { button, field, select } from "../../shared/fields.js";
import { weekEditor } from "./hours.js";
import { samplePanel } from "./sample.js";
import { settingsForm } from "./saving.js";
import { LANGUAGE_CODES, t } from "./words.js";

export function general(settings) {
  const week = weekEditor(settings.values.hours);
  const hours = { title: t("hours.title"), hint: t("hours.hint"), read: () => ({ hours: week.read() }) };
  return [
    settings.values.sample && samplePanel(settings),
    businessForm(settings),
    settingsForm(settings, hours, week.element),
    instructionsForm(settings),
  ];
}

function instructionsForm(settings) {
  const box = h("textarea", { rows: 6, value: settings.values.instructions });
  // A `maxlength` would cut pasted text short without a word.
  box.addEventListener("input", () =>
    box.setCustomValidity([...box.value.trim()].length > 4000 ? t("instructions.too_long") : ""),
  );
  const read = () => ({ instructions: box.value });
  return settingsForm(
    settings,
    { title: t("instructions.title"), hint: t("instructions.hint"), read },
    field(t("instructions.label"), box, { hint: t("instructions.limit") }),
  );
}

function businessForm(settings) {
  const { values } = settings;
  const name = h("input", { required: true, maxlength: 200, value: values.name });
  const phone = h("input", { type: "tel", maxlength: 50, pattern: "(\\D*\\d){3}.*", value: values.phone });
  const email = h("input", { type: "email", maxlength: 200, pattern: ".+@.+\\..{2,}", value: values.email });
  const language = select(
    LANGUAGE_CODES.map((code) => [code, t(`languages.${code}`)]),
    { value: values.language },
  );
  const zones = h(
    "datalist",
    { id: uid() },
    Intl.supportedValuesOf("timeZone").map((value) => h("option", { value })),
  );
  const zone = h("input", {
    required: true,
    list: zones.id,
    value: values.timezone,
    readonly: values.timezone_is_fixed,
  });
  zone.addEventListener("input", () =>
    zone.setCustomValidity(zoneNamed(zone.value) ? "" : t("general.no_zone")),
  );
  const dateOrder = select(
    ["", "day_first", "month_first"].map((order) => [order, t(`general.date_orders.${order || "usual"}`)]),
    { value: values.date_order ?? "" },
  );
  const currency = h("input", { required: true, maxlength: 8, value: values.currency });
  const wait = h("input", {
    type: "number",
    required: true,
    min: 0.1,
    max: 1440,
    step: "any",
    value: values.handover_minutes,
  });
  const greetings = LANGUAGE_CODES.map((code) => [
    code,
    h("textarea", { rows: 2, maxlength: 4000, lang: code, value: values.greeting[code] ?? "" }),
  ]);
  const read = () => ({
    name: name.value,
    phone: phone.value,
    email: email.value,
    language: language.value,
    timezone: zone.value,
    date_order: dateOrder.value || null,
    currency: currency.value,
    handover_minutes: Number(wait.value),
    greeting: {
      ...values.greeting,
      ...Object.fromEntries(greetings.map(([code, box]) => [code, box.value])),
    },
  });
  return settingsForm(
    settings,
    { title: t("general.title"), read },
    h(
      "div.form-grid",
      field(t("name"), name),
      field(t("general.language"), language, { hint: t("general.language_hint") }),
      field(t("general.phone"), phone, { hint: t("general.contact_hint") }),
      field(t("general.email"), email, { hint: t("general.contact_hint") }),
      field(t("general.zone"), zone, {
        hint: t(values.timezone_is_fixed ? "general.zone_fixed" : "general.zone_hint"),
      }),
      field(t("general.date_order"), dateOrder),
      field(t("general.currency"), currency),
      field(t("general.wait"), wait, { hint: t("general.wait_hint") }),
      greetings.map(([code, box]) =>
        field(t("general.greeting", { language: t(`languages.${code}`) }), box, {
          hint: t("general.greeting_hint"),
        }),
      ),
    ),
    zones,
    !values.timezone_is_fixed && ownZoneOffer(zone),
  );
}

/** A server's zone is often UTC, and seldom what its owner means. */
function ownZoneOffer(input) {
  const own = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zoneNamed(input.value) === own) return null;
  function onclick() {
    input.value = own;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    input.focus();
    offer.remove();
  }
  const use = button(t("general.use_zone", { zone: own }), { icon: "clock", small: true, onclick });
  const offer = h("div.row", use);
  return offer;
}

function zoneNamed(timeZone) {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: timeZone.trim() }).resolvedOptions().timeZone;
  } catch {
    return null;
  }
}
