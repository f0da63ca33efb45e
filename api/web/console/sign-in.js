// The page that asks for a staff key.

import { business } from "../shared/business.js";
import { fill, h } from "../shared/dom.js";
import { button, field } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { languageButton, themeButton } from "../shared/preferences.js";
import { notice } from "../shared/states.js";
import { loadStrings } from "../shared/strings.js";
import { signIn } from "./session.js";

const t = await loadStrings("console/strings/shell");

/** Resolves once a key is accepted. */
export function askForKey(host, wasRefused) {
  const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const problem = h("div", { role: "alert" }, wasRefused && notice(t("sign_in.ended"), "warn"));
  const submit = button(t("sign_in.submit"), { kind: "primary", type: "submit" });
  const form = h(
    "form.card.stack",
    h("span.mark", icon("bell")),
    h("div", h("h1", business.name), h("p.muted", t("sign_in.title"))),
    field(t("sign_in.key"), input, { hint: t("sign_in.hint") }),
    problem,
    submit,
    business.sample && h("p.muted.small-text", t("sample")),
  );
  document.title = `${t("sign_in.submit")} · ${business.name}`;
  fill(host, h("main.gate", form, h("div.row", languageButton(), themeButton())));
  input.focus();

  return new Promise((resolve) => {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      submit.disabled = true;
      try {
        if (await signIn(keyIn(input.value))) return resolve();
        fill(problem, notice(t("sign_in.wrong"), "bad"));
      } catch (error) {
        fill(problem, notice(error.message, "bad"));
      }
      submit.disabled = false;
      input.select();
    });
  });
}

/** People paste the whole sign-in link as often as the key. */
function keyIn(pasted) {
  const [, fragment] = pasted.trim().split("#");
  return new URLSearchParams(fragment).get("key") ?? pasted.trim();
}
