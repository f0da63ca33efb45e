// A write to another system that was sent and never answered.

import { fill, h } from "../../shared/dom.js";
import { button, facts } from "../../shared/fields.js";
import { notice } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { formatDateTime } from "../../shared/time.js";
import { jsonBlock } from "../json.js";
import { detailHeader, panel } from "../layout.js";
import { personLink } from "../people.js";
import { api } from "../session.js";
import { post } from "../writes.js";

const t = await loadStrings("console/strings/inbox");

export const unknown = {
  name: "unknown",
  topic: "unknown_writes",
  fetch: (after) => api.get("unknown-writes", { after, limit: 100 }),
  idOf: ({ id }) => id,
  row: ({ server, tool, created_at }) => ({
    icon: "alert",
    tone: "bad",
    title: `${server}.${tool}`,
    text: t("unknown.row"),
    at: created_at,
  }),
  show,
};

function show({ pane, item, back, settled, refresh }) {
  if (!item) return settled();
  const settle = (outcome) => async () => {
    await post(`unknown-writes/${encodeURIComponent(item.id)}`, { outcome });
    settled(t("unknown.settled"), t(`unknown.settled_${outcome}`));
    refresh();
  };
  const sent = facts([
    [t("unknown.for"), personLink(item.caller)],
    [t("unknown.at"), formatDateTime(item.created_at)],
  ]);
  const answers = h(
    "div.row.wrap",
    button(t("unknown.done"), { icon: "check", onclick: settle("done") }),
    button(t("unknown.failed"), { icon: "close", onclick: settle("failed") }),
  );
  fill(
    pane,
    detailHeader({ back, title: `${item.server}.${item.tool}`, note: t("unknown.row") }),
    h(
      "div.detail-body",
      notice(t("unknown.explained", item), "warn"),
      panel(t("unknown.sent"), sent, jsonBlock(item.args)),
      panel(t("unknown.question"), { hint: t("unknown.sends_nothing") }, answers),
    ),
  );
  return { update: (latest) => latest || settled() };
}
