// Staff keys: one for each person, so that the audit log names them and one can be revoked alone.

import { address } from "../../shared/api.js";
import { confirmDialog, formDialog, openDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { badge, button, field } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { formatDateTime } from "../../shared/time.js";
import { entries, entry, keepFocusIn } from "../entries.js";
import { iconMark, panel } from "../layout.js";
import { api, me } from "../session.js";
import { copyable } from "./copyable.js";
import { explain } from "./saving.js";
import { t } from "./words.js";

export async function keys() {
  const list = h("div");

  async function draw() {
    const { items } = await api.get("staff-keys");
    const owner = entry({ mark: iconMark("key"), title: "owner", notes: [t("keys.owner")] });
    fill(list, entries([owner, items.map(row)]));
  }

  async function add() {
    const name = h("input", { required: true, maxlength: 64 });
    const made = await formDialog({
      title: t("keys.add"),
      body: field(t("name"), name, { hint: t("keys.name_hint") }),
      submit: () => api.post("staff-keys", { name: name.value.trim() }).catch(explain),
    });
    if (!made) return;
    openDialog({
      title: t("keys.made", { name: made.name }),
      body: h(
        "div.stack",
        notice(t("keys.once"), "warn"),
        h("h3", t("keys.link")),
        copyable(`${address("console")}#key=${made.key}`),
        h("h3", t("keys.key")),
        copyable(made.key),
      ),
    });
    await draw();
  }

  async function revoke(name) {
    const text = t(name === me.id ? "keys.revoke_own" : "keys.revoke_text");
    const question = { title: t("keys.revoke_named", { name }), text, confirmLabel: t("keys.revoke") };
    if (!(await confirmDialog({ ...question, danger: true }))) return;
    await api.delete(`staff-keys/${encodeURIComponent(name)}`);
    await draw();
    keepFocusIn(list);
  }

  function row({ name, created_at: made, revoked_at: revoked }) {
    const label = t("keys.revoke_named", { name });
    return entry({
      mark: iconMark("key"),
      title: name,
      notes: [
        revoked ? badge(t("keys.revoked")) : badge(t("keys.in_use"), "good"),
        t("keys.since", { time: formatDateTime(made) }),
      ],
      actions:
        !revoked &&
        button(t("keys.revoke"), { small: true, "aria-label": label, onclick: () => revoke(name) }),
    });
  }

  await draw();
  const actions = button(t("keys.add"), { icon: "plus", small: true, kind: "primary", onclick: add });
  return panel(t("keys.tab"), { hint: t("keys.hint"), actions }, list);
}
