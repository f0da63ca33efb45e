// Signing in by an e-mailed link, and out again.

import { business } from "../shared/business.js";
import { formDialog } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { pause } from "../shared/event-stream.js";
import { button, field } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { Problem, reworded } from "../shared/problem.js";
import { session } from "../shared/storage.js";
import { language } from "../shared/strings.js";
import { toast, toastError } from "../shared/toasts.js";
import { isWidget } from "./host.js";
import { api, customer, ensureToken, signIn, signOut } from "./identity.js";
import { t } from "./words.js";

const MOST_TRIES = 10;

/** Nothing, for someone who is signed in or where no link can be mailed. */
export function signInButton(chat, look) {
  const onclick = () => void askForLink(chat);
  return business.mail && !customer() && button(t("account.sign_in"), { ...look, onclick });
}

export function account(chat) {
  const known = customer();
  if (!known) return signInButton(chat, { icon: "mail" });
  return h(
    "div.row.account",
    h("span.mark", icon("user")),
    h(
      "div.grow",
      h("strong", known.name || t("account.signed_in")),
      known.email !== known.name && h("p.muted", known.email),
    ),
    !known.bySite &&
      button(t("account.sign_out"), { icon: "sign-out", iconOnly: true, kind: "quiet", onclick: signOut }),
  );
}

/** Uses the key that the page was opened with. One that met no answer is kept for a reload. */
export async function redeemLink() {
  const key = session.get("sign-in");
  if (!key) return;
  try {
    await redeem(key);
  } catch (error) {
    toastError(error);
    if (error.isPassing) return;
  }
  session.remove("sign-in");
}

async function askForLink(chat) {
  const email = h("input", { type: "email", required: true, autocomplete: "email", maxlength: 254 });
  const asked = await formDialog({
    title: t("account.sign_in"),
    body: [h("p.muted", t("account.why")), field(t("arguments.email"), email)],
    submitLabel: t("account.send_link"),
    async submit() {
      await ensureToken();
      const wanted = { email: email.value, language, thread_id: chat.threadId };
      const { mail } = await api.post("sign-in", wanted).catch(explain);
      if (mail === "failed") throw reworded(new Problem(409, { code: "mail_failed" }), t);
      return { email: email.value, mail };
    },
  });
  if (asked) awaitLink(asked);
}

/** A link opens outside the widget, or in the mail app's own browser, so it can be pasted here too. */
function awaitLink({ email, mail }) {
  const news = mail !== "done" ? "unsent" : isWidget ? "sent_to_widget" : "sent";
  const link = h("input", { required: true, autocomplete: "off", spellcheck: "false" });
  formDialog({
    title: t(mail === "done" ? "account.sent_title" : "account.unsent_title"),
    body: [h("p", t(`account.${news}`, { email })), field(t("account.paste"), link)],
    submitLabel: t("account.sign_in"),
    submit: () => redeem(link.value.trim().split("sign-in=").at(-1)),
  });
}

async function redeem(key, tries = 1) {
  let answer;
  try {
    answer = await api.post("sign-in/redeem", { key });
  } catch (problem) {
    // After a 401 the stale token is gone, and the link is still good.
    const isWorthRetrying = problem.code === "turn_running" || problem.status === 401;
    if (!isWorthRetrying || tries >= MOST_TRIES) explain(problem);
    await pause(1000);
    return redeem(key, tries + 1);
  }
  signIn(answer);
  toast(t("account.welcome", { email: answer.email }));
}

function explain(problem) {
  throw reworded(problem, t);
}
