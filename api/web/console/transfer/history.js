// Earlier imports, each of which can be undone once staff have seen what that would remove.

import { formDialog } from "../../shared/dialogs.js";
import { h } from "../../shared/dom.js";
import { button, table } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { formatNumber } from "../../shared/strings.js";
import { formatDateTime } from "../../shared/time.js";
import { toast } from "../../shared/toasts.js";
import { api } from "../session.js";
import { businessChanged } from "../shell.js";
import { counted, t } from "./words.js";

export async function earlierImports(kind, onUndone) {
  const { items } = await api.get("imports", { kind });
  const row = (item) => {
    const name = item.file_name || t("undo.unnamed", item);
    const onclick = async () => (await undo(item.import_id, name)) && onUndone();
    return [
      [h("div", name), h("div.muted.small-text", formatDateTime(item.created_at))],
      formatNumber(item.added),
      button(t("undo.button"), { small: true, "aria-label": t("undo.title", { name }), onclick }),
    ];
  };
  const headings = [t("undo.earlier"), t("undo.rows"), h("span.visually-hidden", t("undo.button"))];
  return items.length > 0 && table(headings, items.map(row), { label: t("undo.earlier") });
}

async function undo(id, name) {
  const send = async (dry_run) =>
    (await api.request("POST", `imports/${id}/undo`, { query: { dry_run } })).json();
  const { removed, kept, kept_count } = await send(true);
  const unlisted = kept_count - kept.length;
  const undone = await formDialog({
    title: t("undo.title", { name }),
    body: [
      h("p", counted("undo.would_remove", removed)),
      kept.length > 0 && [
        notice(t("undo.kept"), "info"),
        h(
          "ul",
          kept.map((each) => h("li", t(`undo.${each.reason}`, each))),
        ),
        unlisted > 0 && h("p.muted", counted("unlisted", unlisted)),
      ],
    ],
    submitLabel: t("undo.confirm"),
    danger: true,
    submit: () => send(false),
  });
  if (!undone) return false;
  toast(counted("undo.removed", undone.removed), "good");
  if (undone.changed_settings) await businessChanged();
  return true;
}
