// Import and export, as the pages offer them.

import { button } from "../shared/fields.js";
import { loadStrings } from "../shared/strings.js";
import { toastError } from "../shared/toasts.js";
import { exportMenu, importDialog } from "./transfer.js";

const t = await loadStrings("console/strings/shell");

export function importButton(kind, onImported) {
  const onclick = () => void importDialog(kind).then((changed) => changed && onImported(), toastError);
  return button(t("import"), { icon: "upload", onclick });
}

export function transferButtons(kind, onImported) {
  return [importButton(kind, onImported), exportMenu(kind)];
}
