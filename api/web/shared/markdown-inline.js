// Emphasis, code and links within a block. An image becomes a link, so reading never makes a request.

import { h } from "./dom.js";

const PROTOCOLS = new Set(["http:", "https:", "mailto:"]);
const SPAN = new RegExp(
  [
    /\\(?<escaped>[!-/:-@[-`{-~])/,
    /`(?<code>[^`\n]+)`/,
    /!?\[(?<label>[^[\]\n]*)\]\((?<target>(?:[^\s()]|\([^\s()]*\))+)(?: "[^"\n]*")?\)/,
    /(?<bare>https?:\/\/[!#-'*-;=?-Z_a-z~]*[\w/#=-])/,
    /\*\*(?<strong>\S(?:.{0,500}?\S)??)\*\*(?!\*)/,
    /~~(?<struck>\S(?:.{0,500}?\S)??)~~/,
    /(?<![\w*])\*(?<starred>[^\s*](?:[^*\n]*[^\s*])?)\*(?![\w*])/,
    /(?<!\w)_(?<underscored>[^\s_](?:[^_\n]*[^\s_])?)_(?!\w)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

export function inline(text) {
  const nodes = [];
  let read = 0;
  for (const match of text.matchAll(SPAN)) {
    nodes.push(text.slice(read, match.index), span(match.groups) ?? match[0]);
    read = match.index + match[0].length;
  }
  return [...nodes, text.slice(read)];
}

function span({ escaped, code, label, target, bare, strong, struck, starred, underscored }) {
  if (escaped) return escaped;
  if (code) return h("code", code);
  if (strong) return h("strong", inline(strong));
  if (struck) return h("s", inline(struck));
  if (starred ?? underscored) return h("em", inline(starred ?? underscored));
  return link(target ?? bare, label || (target ?? bare));
}

function link(target, label) {
  try {
    const { protocol, href } = new URL(target);
    if (!PROTOCOLS.has(protocol)) return null;
    return h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, label);
  } catch {
    return null;
  }
}
