// Takes files that are chosen or dropped, and says what became of each.

import { confirmDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { button, field, whileBusy } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { messageOf, toastError } from "../../shared/toasts.js";
import { api } from "../session.js";
import { t } from "./words.js";

const ENDINGS = [".md", ".markdown", ".txt", ".html", ".htm", ".pdf", ".docx"];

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
    return stored ? notice(t("upload.stored", { name }), "good") : notice(t("upload.left", { name }));
  } catch (error) {
    return refused(messageOf(error));
  }
}

async function store(file, path) {
  try {
    return await api.put(path, file);
  } catch (error) {
    if (error.code !== "document_exists") throw error;
  }
  const question = { title: t("upload.replace_title"), text: t("upload.replace_text", { name: file.name }) };
  const agreed = await confirmDialog({ ...question, confirmLabel: t("upload.replace"), danger: true });
  return agreed && api.put(path, file, { query: { replace: true } });
}
