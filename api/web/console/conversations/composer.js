// The box in which staff write to the person.

import { fill, h } from "../../shared/dom.js";
import { button } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { clearDraft, draftBox } from "../drafts.js";
import { me } from "../session.js";
import { post } from "../writes.js";
import { threadPath } from "./following.js";

const t = await loadStrings("console/strings/conversations");
const IME_KEY = 229;

export function composer(threadId, onSent) {
  const name = `thread ${threadId}`;
  const box = draftBox(name, { rows: "2", "aria-label": t("reply"), placeholder: t("reply") });
  const [problem, hint] = [h("div", { role: "alert" }), h("p.muted.small-text.grow")];
  const submit = button(t("send"), { icon: "send", kind: "primary", small: true, onclick: send });
  const element = h("div.staff-composer", problem, box, h("div.row", hint, submit));

  box.addEventListener("keydown", (event) => {
    // Safari ends a composition before the Enter that ended it arrives, and says so only by its code.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === IME_KEY) return;
    event.preventDefault();
    submit.click();
  });

  async function send() {
    const typed = box.value;
    if (!typed.trim()) return box.focus();
    try {
      await post(`${threadPath(threadId)}/messages`, { content: typed.trim() });
      clearDraft(name, box, typed);
      fill(problem);
      onSent();
    } catch (error) {
      fill(problem, notice(error.message, "bad"));
    }
    box.focus();
  }

  function show({ taken_by, wants_staff }) {
    const state = taken_by ? (taken_by === me.id ? "mine" : "theirs") : wants_staff ? "wanted" : "desk";
    fill(hint, t(`hints.${state}`, { name: taken_by }));
  }
  return { element, show, focus: () => box.focus() };
}
