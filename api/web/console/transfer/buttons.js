// Import and export, for the toolbars of the pages that show records.

import { h, uid } from "../../shared/dom.js";
import { button } from "../../shared/fields.js";
import { toastError } from "../../shared/toasts.js";
import { api } from "../session.js";
import { t } from "./words.js";

const ROOM_BELOW = 170;

export function transferButtons(kind, onImported) {
  return [importButton(kind, onImported), exportMenu(kind)];
}

export function importButton(kind, onImported) {
  async function ask() {
    const { openImport } = await import("./import-dialog.js");
    if (await openImport(kind)) onImported();
  }
  return button(t("import"), { icon: "upload", onclick: () => void ask().catch(toastError) });
}

export function exportMenu(kind) {
  const formats = ["xlsx", "csv", "jsonl"].map((format) =>
    button(t(`formats.${format}`), {
      kind: "quiet",
      onclick: () => api.download(`exports/${kind}`, { format }).finally(() => menu.hidePopover()),
    }),
  );
  const menu = h("div.export-menu", { id: uid(), popover: "auto", onbeforetoggle: place }, formats);
  const opener = button(t("export"), { icon: "download", popovertarget: menu.id });

  function place() {
    const { top, right, bottom, left } = opener.getBoundingClientRect();
    const sideways = left + right < innerWidth ? { left } : { right: innerWidth - right };
    const upright =
      innerHeight - bottom < ROOM_BELOW ? { bottom: innerHeight - top + 4 } : { top: bottom + 4 };
    menu.style.inset = "auto";
    for (const [side, pixels] of Object.entries({ ...sideways, ...upright }))
      menu.style[side] = `${pixels}px`;
  }

  return h("div", opener, menu);
}
