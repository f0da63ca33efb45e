// Shows a report, which is a whole HTML document, in a frame where no script can run.
//
// A frame cannot send the staff key, so the report is fetched and put into it. The console's content
// security policy holds there too and forbids inline styles, so the report's go in through the CSSOM.

import { h } from "../../shared/dom.js";

const STYLE = /<style[^>]*>(.*?)<\/style>/gs;
const STYLE_ATTRIBUTE = /(<[a-z][^<>]*\s)style=/g;
// An empty frame is in quirks mode, where a table inherits no type.
const STANDARD_TABLES = "table { font: inherit; color: inherit; }";

const asIs = { createHTML: (html) => html };
const reportPolicy = window.trustedTypes?.createPolicy("report", asIs) ?? asIs;

export function reportFrame(html) {
  const styles = [...html.matchAll(STYLE)].map(([, rules]) => rules);
  const unstyled = html.replace(STYLE, "").replace(STYLE_ATTRIBUTE, "$1data-style=");
  const report = new DOMParser().parseFromString(reportPolicy.createHTML(unstyled), "text/html");
  const frame = h("iframe.report", {
    title: report.title,
    sandbox: "allow-same-origin allow-modals",
    onload,
  });

  function onload() {
    const { contentDocument: inside, contentWindow } = frame;
    const sheet = new contentWindow.CSSStyleSheet();
    sheet.replaceSync([STANDARD_TABLES, ...styles].join("\n"));
    inside.adoptedStyleSheets = [sheet];
    inside.documentElement.replaceWith(inside.importNode(report.documentElement, true));
    for (const node of inside.querySelectorAll("[data-style]")) node.style.cssText = node.dataset.style;
  }
  return frame;
}
