// Takes files that are chosen or dropped, and says what became of each.

import { confirmDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { button, field, whileBusy } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { messageOf, toastError } from "../../shared/toasts.js";
import { api } from "../session.js";
import { t, unreadPages } from "./words.js";

const ENDINGS = [".md", ".markdown", ".txt", ".html", ".htm", ".pdf", ".docx", ".xlsx", ".csv"];

export function documentPath(file) {
  return `documents/${file.split("/").map(encodeURIComponent).join("/")}`;
}

export function uploader(onStored) {
  const results = h("div.stack.upload-results", { "aria-live": "polite" });
  const staffOnly = h("input", { type: "checkbox" });
  const picker = h("input", { type: "file", multiple: true, hidden: true, accept: ENDINGS.join() });
  const choose = button(t("upload.choose"), {
    icon: "upload",
    kind: "primary",
    onclick: () => picker.click(),
  });
  const zone = h(
    "div.drop-zone",
    choose,
    h("p.muted", t("upload.hint")),
    field(t("upload.staff_only"), staffOnly),
    picker,
  );
  let queue = Promise.resolve();

  function take(files) {
    const folder = staffOnly.checked ? "staff/" : "";
    const sendAll = async () => {
      fill(results);
      for (const file of files) results.append(await outcomeOf(file, folder));
      await onStored();
    };
    queue = queue.then(() => whileBusy(choose, sendAll)).catch(toastError);
  }

  picker.addEventListener("change", () => {
    take([...picker.files]);
    picker.value = "";
  });
  for (const kind of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(kind, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", kind === "dragover");
      if (kind === "drop") take([...event.dataTransfer.files]);
    });
  }
  return [zone, results];
}

async function outcomeOf(file, folder) {
  const { name } = file;
  const refused = (why) => notice([h("strong", t("upload.refused", { name })), h("div", why)], "bad");
  if (!ENDINGS.some((ending) => name.toLowerCase().endsWith(ending))) return refused(t("upload.wrong_kind"));
  if (!file.size) return refused(t("upload.empty"));
  try {
    const stored = await store(file, documentPath(folder + name));
    if (!stored) return notice(t("upload.left", { name }));
    const done = t(stored.staff_only ? "upload.stored_for_staff" : "upload.stored", { name });
    const unread = unreadPages(stored.unread_pages);
    return unread ? notice([h("strong", done), h("div", unread)], "warn") : notice(done, "good");
  } catch (error) {
    return refused(messageOf(error));
  }
}

async function store(file, path) {
  try {
    return await api.put(path, file);
  } catch (error) {
    if (!["document_exists", "public_copy"].includes(error.code)) throw error;
    const question = error.code === "public_copy" ? await withdrawing(file.name) : replacing(file.name);
    const agreed = await confirmDialog({ ...question, danger: true });
    return agreed && api.put(path, file, { query: { replace: true } });
  }
}

function replacing(name) {
  const text = t("upload.replace_text", { name });
  return { title: t("upload.replace_title"), text, confirmLabel: t("upload.replace") };
}

async function withdrawing(name) {
  const folded = (file) => file.split("/").at(-1).normalize().toLowerCase();
  const { items } = await api.get("documents");
  const copies = items.filter(({ file, staff_only }) => !staff_only && folded(file) === folded(name));
  const text = t("upload.withdraw_text", { names: copies.map(({ file }) => file).join(", ") });
  return { title: t("upload.withdraw_title"), text, confirmLabel: t("upload.withdraw") };
}
