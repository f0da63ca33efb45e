// A request that failed, with a message that is fit to show.

import { language, t } from "./strings.js";

const INTERNAL = /\b[a-z]+[_=][a-z]+\b|\b[a-z]+-\d+\b|^[\w.]+: /;

export class Problem extends Error {
  /** `status` is 0 when no answer came. `document` is the RFC 9457 body. */
  constructor(status, document = {}) {
    const code = document.code ?? (status ? "unavailable" : "offline");
    super(wording(status, code, document));
    Object.assign(this, { status, code, document, detail: document.detail ?? "" });
  }

  static async of(response) {
    return new Problem(response.status, (await response.json().catch(() => null)) ?? {});
  }

  /** Whether the same request may succeed later. */
  get isPassing() {
    return this.status === 0 || this.status === 429 || this.status > 500;
  }
}

/** The service explains to programs, in English. A page says it in its own words, where it has any. */
function wording(status, code, { detail, field, rule, limit }) {
  if (status === 429) return t("problems.throttled");
  if (t.has(`problems.${code}`)) return t(`problems.${code}`);
  if (!detail) return t("problems.fault");
  if (field && code === "invalid") return aboutField(field, rule, limit, detail);
  const keys = [refusalKey(code, limit), `refused_with.${status}`, "problems.refused"];
  // English keeps the service's particulars, such as the hours, unless they come with its own names.
  const isPlain = language === "en" && !(t.has(keys[0]) && INTERNAL.test(detail));
  return isPlain ? withLabels(detail) : t(keys.find(t.has), { detail, limit });
}

/** Words that give the owner's figure, such as the shortest booking, come first. */
function refusalKey(code, limit) {
  return limit && t.has(`limits.${code}`) ? `limits.${code}` : `refusals.${code}`;
}

function aboutField(field, rule, limit, detail) {
  const name = field.split(".").findLast((part) => !/^\d+$/.test(part)) ?? "";
  const unlisted = language === "en" ? `The ${name.replaceAll("_", " ")}` : t("invalid.unnamed");
  const label = t.has(`arguments.${name}`) ? t(`arguments.${name}`) : unlisted;
  if (t.has(`invalid.${rule}`)) return t(`invalid.${rule}`, { label, limit });
  if (language === "en") return `${label}: ${withLabels(detail.replace(`${field}: `, ""))}`;
  return t([`invalid.${name}`, "invalid.other"].find(t.has), { label });
}

function withLabels(text) {
  const label = (name) => (t.has(`arguments.${name}`) ? `“${t(`arguments.${name}`)}”` : name);
  return text.replace(/\b[a-z]+(?:_[a-z]+)+\b(?!\.\w)/g, label);
}

/** Gives a problem the words that a page has for its code, if it has any. */
export function reworded(problem, words) {
  const key = `refusals.${problem.code}`;
  const hasFigure = refusalKey(problem.code, problem.document?.limit) !== key;
  if (words.has(key) && !hasFigure) problem.message = words(key, { detail: problem.detail });
  return problem;
}
