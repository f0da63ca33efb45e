// A request that failed, with a message that is fit to show.

import { language, t } from "./strings.js";

// What to say of a refusal whose own code has no words.
const KINDS = { 403: "forbidden", 404: "gone", 413: "too_large", 422: "invalid" };

export class Problem extends Error {
  /** `status` is 0 when no answer came. `document` is the RFC 9457 body. */
  constructor(status, document = {}) {
    const code = document.code ?? (status ? "unavailable" : "offline");
    super(wording(status, code, document.detail));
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

/** The service explains in English, so that comes second to the page's own words. */
function wording(status, code, detail) {
  const known = t.has(`problems.${code}`) ? t(`problems.${code}`) : null;
  if (status === 429) return t("problems.throttled");
  if (known) return known;
  if (!detail) return t("problems.fault");
  if (language === "en") return detail;
  const kind = [code, KINDS[status]].find((each) => t.has(`refusals.${each}`));
  return t(kind ? `refusals.${kind}` : "problems.refused", { detail });
}

/** Gives a problem the words that a page has for its code, if it has any. */
export function reworded(problem, words, section = "refusals") {
  const key = `${section}.${problem.code}`;
  if (words.has(key)) problem.message = words(key, { detail: problem.detail });
  return problem;
}
