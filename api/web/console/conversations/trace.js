// What really ran in each turn: the path through the graph, and the messages between the parts.

import { h } from "../../shared/dom.js";
import { badge, table } from "../../shared/fields.js";
import { emptyState } from "../../shared/states.js";
import { formatNumber, loadStrings } from "../../shared/strings.js";
import { jsonBlock } from "../json.js";
import { panel } from "../layout.js";
import { api } from "../session.js";
import { threadPath } from "./following.js";

const t = await loadStrings("console/strings/conversations");

const milliseconds = (ms) =>
  t("trace.ms", { ms: formatNumber(ms, { maximumFractionDigits: ms < 10 ? 1 : 0 }) });

export async function trace(thread) {
  const { messages, path, statistics } = await api.get(`${threadPath(thread.thread_id)}/trace`);
  if (!messages.length) return emptyState({ icon: "pulse", title: t("trace.empty") });
  const senders = Object.entries(statistics.by_sender).map(([name, { count, total_ms }]) => [
    name,
    formatNumber(count),
    milliseconds(total_ms),
  ]);
  const headings = ["part", "messages", "time"].map((column) => t(`trace.${column}`));
  const turns = path.map(({ turn_id, nodes }, index) => {
    const asked = thread.messages.find((each) => each.turn_id === turn_id && each.role === "user");
    return panel(
      t("trace.turn", { number: index + 1 }),
      { hint: asked?.content },
      h(
        "ol.trace-path",
        { "aria-label": t("trace.path") },
        nodes.map((node) => h("li", h("code", node))),
      ),
      h("div", messages.filter((each) => each.turn_id === turn_id).map(handOff)),
    );
  });
  return [turns, panel(t("trace.totals"), table(headings, senders, { label: t("trace.totals") }))];
}

function handOff({ sender, receiver, msg_type, duration_ms, content }) {
  return h(
    "details.hand-off",
    h(
      "summary",
      h(
        "span.grow",
        sender === receiver ? sender : `${sender} → ${receiver}`,
        " ",
        h("code.muted", content.tool ?? content.node),
      ),
      badge(msg_type),
      h("span.hand-off-time", duration_ms ? milliseconds(duration_ms) : ""),
    ),
    jsonBlock(content),
  );
}
