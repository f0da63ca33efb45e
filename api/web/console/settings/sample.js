// Leaving the sample business for the owner's own.

import { formDialog, openDialog } from "../../shared/dialogs.js";
import { h } from "../../shared/dom.js";
import { button, field } from "../../shared/fields.js";
import { formatNumber, locale } from "../../shared/strings.js";
import { panel } from "../layout.js";
import { go, link } from "../routes.js";
import { api } from "../session.js";
import { businessChanged } from "../shell.js";
import { forgetEdits } from "../unsaved.js";
import { explain } from "./saving.js";
import { t } from "./words.js";

export function samplePanel(settings) {
  const actions = button(t("sample.leave"), { onclick: () => leave(settings.values.name) });
  return panel(t("sample.title"), { hint: t("sample.hint"), actions });
}

async function leave(sampleName) {
  const { records, own_records: own, documents, own_documents: kept } = await api.get("setup/leave-sample");
  const name = h("input", { required: true, maxlength: 200 });
  const typed = h("input", { required: true, autocomplete: "off", spellcheck: "false" });
  const trials = h("input", { type: "checkbox" });
  const departure = () => ({ name: name.value, confirmation: typed.value, remove_own: trials.checked });
  const left = await formDialog({
    title: t("sample.leave"),
    danger: true,
    submitLabel: t("sample.submit"),
    body: [
      h("p", t("sample.removed", { list: counted({ ...records, documents: documents.length }) })),
      h("p", t(kept.length ? "sample.kept" : "sample.kept_no_documents", { count: kept.length })),
      Object.keys(own).length > 0 && [
        h("p", t("sample.own", { list: counted(own) })),
        field(t("sample.remove_own"), trials),
      ],
      field(t("sample.name"), name),
      field(t("sample.confirm", { name: sampleName }), typed),
    ],
    submit: () => api.post("setup/leave-sample", departure()).catch(explain),
  });
  if (!left) return;
  await businessChanged();
  forgetEdits();
  go(link("settings", "locations"));
  openDialog({
    title: t("sample.done"),
    body: h("div.stack", h("p", t("sample.next")), h("p.muted", t("sample.backup")), h("pre", left.backup)),
  });
}

function counted(counts) {
  const parts = Object.entries(counts)
    .filter(([, count]) => count)
    .map(([kind, count]) => t(`sample.kinds.${kind}`, { count, number: formatNumber(count) }));
  return new Intl.ListFormat(locale).format(parts);
}
