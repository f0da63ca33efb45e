// The files that the desk answers from.

import { confirmDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { badge, iconButton } from "../../shared/fields.js";
import { Problem } from "../../shared/problem.js";
import { emptyState } from "../../shared/states.js";
import { formatNumber } from "../../shared/strings.js";
import { ago, iconMark, panel } from "../layout.js";
import { api } from "../session.js";
import { entries, entry, keepFocusIn, removeButton } from "../entries.js";
import { documentPath, uploader } from "./uploader.js";
import { t, unreadPages } from "./words.js";

const LOOK_AGAIN_MS = 1500;

export async function documents(signal) {
  const list = h("div");
  let timer, drawn;

  async function draw() {
    const { items } = await api.get("documents", {}, { signal });
    clearTimeout(timer);
    if (items.some(({ status }) => status === "reading"))
      timer = setTimeout(() => draw().catch(() => {}), LOOK_AGAIN_MS);
    if (drawn === (drawn = JSON.stringify(items))) return;
    const none = { icon: "file", title: t("documents.none"), text: t("documents.none_text") };
    fill(list, items.length ? entries(items.map(row)) : emptyState(none));
  }

  async function remove(file) {
    const question = { title: t("documents.remove"), text: t("documents.remove_text", { name: file }) };
    if (!(await confirmDialog({ ...question, confirmLabel: t("delete"), danger: true }))) return;
    await api.delete(documentPath(file));
    await draw();
    keepFocusIn(list);
  }

  function row({ file, staff_only, size, modified_at, status, passages, problem, code, unread_pages }) {
    const download = () => api.download(documentPath(file), {}, file.split("/").at(-1));
    return entry({
      mark: iconMark(problem ? "alert" : staff_only ? "lock" : "file", problem && "bad"),
      title: file,
      text: unreadPages(unread_pages),
      notes: [
        staff_only && badge(t("documents.staff_only"), "info"),
        status === "reading" && badge(t("documents.reading"), "warn"),
        status === "skipped" && badge(t("documents.skipped"), "bad"),
        problem && new Problem(422, { code, detail: problem }).message,
        status === "ready" && t("documents.passages", { count: passages }),
        sizeOf(size),
        modified_at && ago(modified_at),
      ],
      actions: [
        iconButton(t("documents.download", { name: file }), "download", download),
        removeButton(file, () => remove(file)),
      ],
    });
  }

  await draw();
  return [uploader(draw), panel(t("documents.title"), { hint: t("documents.hint") }, list)];
}

function sizeOf(bytes) {
  const [unit, size] = bytes < 1e6 ? ["kilobyte", Math.max(bytes / 1e3, 0.1)] : ["megabyte", bytes / 1e6];
  return formatNumber(size, { style: "unit", unit, maximumFractionDigits: 1 });
}
