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

/** The service explains in English, so that comes second to the page's own words. */
function wording(status, code, detail) {
  const known = t.has(`problems.${code}`) ? t(`problems.${code}`) : null;
  if (status === 429) return t("problems.throttled");
  if (known) return known;
  if (!detail) return t("problems.fault");
  if (language === "en") return detail;
  return t.has(`refusals.${code}`) ? t(`refusals.${code}`) : t("problems.refused", { detail });
}
