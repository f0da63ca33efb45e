// The graph as one column of nodes. An edge that skips ahead arcs to the right, and one that goes back to the left.

import { h, svg, uid } from "../../shared/dom.js";
import { panel } from "../layout.js";
import { api } from "../session.js";
import { t, wordFor } from "./words.js";

const [START, END] = ["__start__", "__end__"];
const NODE = { width: 148, height: 36 };
const ROW = 66;
const ARC = { least: 16, perRow: 13 };
const PORT_GAP = 8;

const nameOf = (node) => ({ [START]: "START", [END]: "END" })[node] ?? node;

export async function graph() {
  const { nodes, edges } = await api.get("graph", { format: "json" });
  const order = inOrder(nodes, edges);
  const described = order
    .filter((node) => node !== END)
    .map((node) => {
      const next = edges.filter(({ source }) => source === node).map(({ target }) => nameOf(target));
      return h(
        "li",
        h("code", nameOf(node)),
        t.has(`nodes.${node}`) && h("div", wordFor("nodes", node)),
        h("div.muted.small-text", t("graph.leads_to", { nodes: next.join(", ") })),
      );
    });
  return panel(
    t("graph.title"),
    { hint: t("graph.hint") },
    h("div.graph", drawing(order, edges), h("ul.list.stack", described)),
  );
}

/** Depth first, so that as few edges as can be lead backwards. */
function inOrder(nodes, edges) {
  const [seen, order] = [new Set([END]), []];
  function visit(node) {
    if (seen.has(node)) return;
    seen.add(node);
    nodes
      .filter((next) => edges.some(({ source, target }) => source === node && target === next))
      .forEach(visit);
    order.unshift(node);
  }
  visit(START);
  const isLast = (node) => edges.some(({ source, target }) => source === node && target === END);
  const all = [...order, ...nodes.filter((node) => !seen.has(node))].sort((a, b) => isLast(a) - isLast(b));
  return [...all, END].filter((node) => nodes.includes(node));
}

function drawing(order, edges) {
  const links = edges.map(({ source, target, conditional }) => {
    const [from, to] = [order.indexOf(source), order.indexOf(target)];
    return { from, to, conditional, side: to === from + 1 ? 0 : to > from ? 1 : -1 };
  });
  const half = NODE.width / 2 + 4 + Math.max(0, ...links.map(reachOf));
  const arrow = uid();
  const head = svg(
    "marker",
    { id: arrow, viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 5.5, markerHeight: 5.5, orient: "auto" },
    svg("path.graph-arrow", { d: "M0 0 8 4 0 8z" }),
  );
  const box = [-half, -NODE.height / 2 - 2, 2 * half, (order.length - 1) * ROW + NODE.height + 4];
  return svg(
    "svg",
    { viewBox: box.join(" "), width: box[2], role: "img", "aria-label": t("graph.label") },
    svg("defs", head),
    links.map((link) =>
      svg("path.graph-edge", {
        d: pathOf(link, links),
        class: link.conditional && "conditional",
        "marker-end": `url(#${arrow})`,
      }),
    ),
    order.map(nodeBox),
  );
}

function nodeBox(node, row) {
  const isTerminal = node === START || node === END;
  const { width, height } = NODE;
  return svg(
    "g.graph-node",
    { class: isTerminal && "terminal", transform: `translate(0 ${row * ROW})` },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: isTerminal ? height / 2 : 8 }),
    svg("text", { y: 4.5, "text-anchor": "middle" }, nameOf(node)),
  );
}

function reachOf({ from, to }) {
  return ARC.least + ARC.perRow * Math.abs(to - from);
}

function pathOf(link, links) {
  const { from, to, side } = link;
  if (!side) return `M0 ${from * ROW + NODE.height / 2} V${to * ROW - NODE.height / 2}`;
  const [edge, out] = [(side * NODE.width) / 2, side * (NODE.width / 2 + (reachOf(link) * 4) / 3)];
  const [start, end] = [portOf(link, from, links), portOf(link, to, links)];
  return `M${edge} ${start} C${out} ${start} ${out} ${end} ${edge} ${end}`;
}

/** Arcs that share a node's side meet it at different heights, the shortest outermost, so that they nest. */
function portOf(link, row, links) {
  const away = ({ from, to }) => from + to - 2 * row;
  const sharing = links
    .filter(({ from, to, side }) => side === link.side && (from === row || to === row))
    .sort((one, other) => 1 / away(one) - 1 / away(other));
  return row * ROW + (sharing.indexOf(link) - (sharing.length - 1) / 2) * PORT_GAP;
}
