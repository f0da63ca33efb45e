// The box in which staff write to the person.

import { fill, h } from "../../shared/dom.js";
import { button, isSendKey } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { messageOf } from "../../shared/toasts.js";
import { clearDraft, draftBox } from "../drafts.js";
import { me } from "../session.js";
import { post } from "../writes.js";
import { threadPath } from "./following.js";

const t = await loadStrings("console/strings/conversations");

export function composer(threadId, onSent) {
  const name = `thread ${threadId}`;
  const box = draftBox(name, { rows: "2", "aria-label": t("reply"), placeholder: t("reply") });
  const [problem, hint] = [h("div", { role: "alert" }), h("p.muted.small-text.grow")];
  const submit = button(t("send"), { icon: "send", kind: "primary", small: true, onclick: send });
  const element = h("div.staff-composer", problem, box, h("div.row", hint, submit));

  box.addEventListener("keydown", (event) => {
    if (!isSendKey(event)) return;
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
      fill(problem, notice(messageOf(error), "bad"));
    }
    box.focus();
  }

  function show({ taken_by, wants_staff }) {
    const state = taken_by ? (taken_by === me.id ? "mine" : "theirs") : wants_staff ? "wanted" : "desk";
    fill(hint, t(`hints.${state}`, { name: taken_by }));
  }
  return { element, show, focus: () => box.focus() };
}
