// The blocks of Markdown, built as elements. HTML in the text stays text.

import { h } from "./dom.js";
import { inline } from "./markdown-inline.js";

const FENCE = /^\s*(```|~~~)/;
const HEADING = /^(#{1,6})\s+(.*)$/;
const RULE = /^\s*(-{3,}|\*{3,}|_{3,})\s*$/;
const QUOTE = /^\s*> ?/;
const ITEM = /^(\s*)(?:[-*+•]|(\d{1,9})[.)])\s+/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const DEEPEST = 8;

export function markdown(text) {
  return h("div.prose", blocks(String(text ?? "").split(/\r?\n/), 0));
}

/** Each reader takes its block's lines off the front of `lines`. */
function blocks(lines, depth) {
  if (depth > DEEPEST) return h("p", lines.join("\n"));
  const built = [];
  while (lines.length) {
    if (lines[0].trim()) built.push((readerOf(lines) ?? paragraph)(lines, depth));
    else lines.shift();
  }
  return built;
}

function readerOf([line, next = ""]) {
  if (FENCE.test(line)) return code;
  if (HEADING.test(line)) return heading;
  if (RULE.test(line)) return rule;
  if (QUOTE.test(line)) return quote;
  if (ITEM.test(line)) return list;
  return line.includes("|") && TABLE_RULE.test(next) ? table : null;
}

function takeWhile(lines, belongs) {
  const taken = [];
  while (lines.length && belongs(lines[0])) taken.push(lines.shift());
  return taken;
}

function paragraph(lines) {
  const own = [lines.shift(), ...takeWhile(lines, (line) => line.trim() && !readerOf(lines))];
  return h("p", inline(own.join("\n")));
}

function code(lines) {
  const [, fence] = FENCE.exec(lines.shift());
  const own = takeWhile(lines, (line) => !line.trim().startsWith(fence));
  lines.shift();
  return h("pre", h("code", own.join("\n")));
}

function heading(lines) {
  const [, marks, words] = HEADING.exec(lines.shift());
  // The page keeps the first two levels for itself.
  return h(`h${Math.min(marks.length + 2, 6)}`, inline(words));
}

function rule(lines) {
  lines.shift();
  return h("hr");
}

function quote(lines, depth) {
  const own = takeWhile(lines, (line) => QUOTE.test(line)).map((line) => line.replace(QUOTE, ""));
  return h("blockquote", blocks(own, depth + 1));
}

function list(lines, depth) {
  const [, { length: indent }, start] = ITEM.exec(lines[0]);
  const isSibling = (match) => match && match[1].length <= indent + 1 && !match[2] === !start;
  const items = [];
  while (lines.length && isSibling(ITEM.exec(lines[0]))) {
    const first = lines.shift().replace(ITEM, "");
    const rest = takeWhile(lines, (line) => !line.trim() || line.search(/\S/) > indent + 1);
    items.push(h("li", blocks([first, ...rest.map((line) => line.slice(indent + 2))], depth + 1)));
  }
  return start ? h("ol", { start }, items) : h("ul", items);
}

function table(lines) {
  const cellsOf = (line) =>
    line
      .trim()
      .replace(/^\||\|$/g, "")
      .split(/(?<!\\)\|/)
      .map((cell) => cell.trim());
  const [headings, rules] = lines.splice(0, 2).map(cellsOf);
  const cell = (tag, words, column) =>
    h(tag, { class: /^-+:$/.test(rules[column]) && "number" }, inline(words));
  const row = (tag, cells) =>
    h(
      "tr",
      cells.map((words, column) => cell(tag, words, column)),
    );
  const rows = takeWhile(lines, (line) => line.includes("|")).map((line) => row("td", cellsOf(line)));
  return h("div.table-wrap", { tabindex: 0 }, h("table", h("thead", row("th", headings)), h("tbody", rows)));
}
