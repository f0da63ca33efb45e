// Import and export, as the pages offer them.

import { button } from "../shared/fields.js";
import { loadStrings } from "../shared/strings.js";
import { exportMenu, importDialog } from "./transfer.js";

const t = await loadStrings("console/strings/shell");

export function transferButtons(kind, onImported) {
  const onclick = () => void importDialog(kind).then((changed) => changed && onImported());
  return [button(t("import"), { icon: "upload", onclick }), exportMenu(kind)];
}
