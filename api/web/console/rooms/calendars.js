// The addresses at which a calendar program can follow each room.

import { address } from "../../shared/api.js";
import { roomName } from "../../shared/business.js";
import { openDialog } from "../../shared/dialogs.js";
import { h } from "../../shared/dom.js";
import { loadStrings } from "../../shared/strings.js";
import { api } from "../session.js";
import { copyable } from "../settings/copyable.js";

const t = await loadStrings("console/strings/rooms");

export async function showCalendars() {
  const paths = Object.entries(await api.get("room-calendars"));
  const rooms = paths.map(([id, path]) => h("div", h("strong", roomName(id)), copyable(address(path))));
  openDialog({
    title: t("calendars.title"),
    body: h("div.stack", h("p", t("calendars.text")), rooms),
    wide: true,
  });
}
