// A request that failed, with a message that is fit to show.

import { language, t } from "./strings.js";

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

/** The service explains in English, so any other language says what it can in the page's own words. */
function wording(status, code, detail) {
  if (status === 429) return t("problems.throttled");
  if (t.has(`problems.${code}`)) return t(`problems.${code}`);
  if (!detail) return t("problems.fault");
  if (language === "en") return detail;
  const field = /^[\w.]*?(\w+): /.exec(detail)?.[1];
  const keys = [`refusals.${code}`, `invalid.${field}`, `refused_with.${status}`, "problems.refused"];
  return t(keys.find(t.has), { detail });
}

/** Gives a problem the words that a page has for its code, if it has any. */
export function reworded(problem, words) {
  const key = `refusals.${problem.code}`;
  if (words.has(key)) problem.message = words(key, { detail: problem.detail });
  return problem;
}
