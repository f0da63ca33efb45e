// What really ran in each turn: the path through the graph, the messages between the parts, and the state.

import { fill, h } from "../../shared/dom.js";
import { badge, button, table } from "../../shared/fields.js";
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
  const [{ messages, path, statistics }, { items: states }] = await Promise.all(
    ["trace", "states"].map((part) => api.get(`${threadPath(thread.thread_id)}/${part}`)),
  );
  if (!messages.length) return emptyState({ icon: "pulse", title: t("trace.empty") });
  const senders = Object.entries(statistics.by_sender).map(([name, { count, total_ms }]) => [
    name,
    formatNumber(count),
    milliseconds(total_ms),
  ]);
  const headings = ["part", "messages", "time"].map((column) => t(`trace.${column}`));
  const turns = path.map(({ turn_id, nodes }, index) => {
    return panel(
      t("trace.turn", { number: states.find((each) => each.turn_id === turn_id)?.number ?? index + 1 }),
      { hint: askedIn(thread, turn_id) },
      h(
        "ol.trace-path",
        { "aria-label": t("trace.path") },
        nodes.map((node) => h("li", h("code", node))),
      ),
      h("div", messages.filter((each) => each.turn_id === turn_id).map(handOff)),
    );
  });
  const totals = panel(t("trace.totals"), table(headings, senders, { label: t("trace.totals") }));
  return [states.length > 0 && stepper(thread, states), turns, totals];
}

function askedIn(thread, turnId) {
  return thread.messages.find((each) => each.turn_id === turnId && each.role === "user")?.content;
}

/** One state at a time, with the fields that its turn changed marked. Open fields stay open. */
function stepper(thread, states) {
  const [heading, fields, open] = [h("p", { "aria-live": "polite" }), h("div"), new Set()];
  const earlier = button(t("trace.earlier"), { small: true, onclick: () => show(at - 1) });
  const later = button(t("trace.later"), { small: true, onclick: () => show(at + 1) });
  let at;

  function show(index) {
    at = Math.max(0, Math.min(index, states.length - 1));
    // A disabled button would drop the keyboard's focus.
    const [stuck, other] = at === 0 ? [earlier, later] : [later, earlier];
    const hadFocus = document.activeElement === stuck;
    [earlier.disabled, later.disabled] = [at === 0, at === states.length - 1];
    if (hadFocus && stuck.disabled) other.focus();
    const { turn_id, number, forked_from, state } = states[at];
    const before = states.find((each) => each.number === (forked_from ?? number - 1))?.state ?? {};
    const title = t(forked_from === null ? "trace.after" : "trace.forked", { number, from: forked_from });
    fill(heading, h("strong", title), " ", h("span.muted", askedIn(thread, turn_id)));
    const isSame = (name) => JSON.stringify(state[name]) === JSON.stringify(before[name]);
    const field = (name) =>
      h(
        "details.hand-off.state-field",
        { open: open.has(name), ontoggle: ({ target }) => open[target.open ? "add" : "delete"](name) },
        h("summary", h("code.grow", name), !isSame(name) && badge(t("trace.changed"))),
        jsonBlock(state[name]),
      );
    const hasValue = (value) => (typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value);
    const names = Object.keys(state).filter((name) => hasValue(state[name]) || hasValue(before[name]));
    fill(fields, names.sort().map(field));
  }

  show(states.length - 1);
  return panel(t("trace.state"), { actions: [earlier, later] }, heading, fields);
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
