import { LANGUAGES, loadStrings, locale } from "../../shared/strings.js";

export const t = await loadStrings("console/settings/strings");

export const LANGUAGE_CODES = Object.keys(LANGUAGES);

/** 0 is Monday. */
export function weekdayName(number, weekday = "long") {
  return new Date(Date.UTC(2024, 0, 1 + number)).toLocaleDateString(locale, { weekday, timeZone: "UTC" });
}
