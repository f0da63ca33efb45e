// The desk's reply as it grows, with its sources, and its steps for whoever asks.

import { fill, h, uid } from "../shared/dom.js";
import { button } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { sourceName } from "../shared/business.js";
import { markdown } from "../shared/markdown.js";
import { timeOf } from "./messages.js";
import { describeStep, stepList } from "./steps.js";
import { t } from "./words.js";

const CITATION = / ?[(（]\p{L}+[:：] ?([^()（）\n]+)[)）]/gu;

export function reply(entry, stop) {
  const [bubble, sources] = [h("div.bubble"), h("div.sources")];
  const steps = h("div.steps", { id: uid(), hidden: true });
  const toggle = h(
    "button.steps-toggle",
    { type: "button", "aria-expanded": false, "aria-controls": steps.id, onclick: unfold },
    t("steps.title"),
    icon("right"),
  );
  const stopper =
    !entry.isDecision &&
    button(t("stop"), { icon: "stop", kind: "quiet", small: true, class: "stop", onclick: stop });
  const speaker = h("span.visually-hidden", t("desk_said"));
  const body = h(
    "div.message-body",
    speaker,
    bubble,
    sources,
    h("div.meta", timeOf(entry), toggle, stopper),
    steps,
  );
  const node = h("div.message.desk", h("span.mark", icon("bell")), body);
  const drawn = {};

  function unfold() {
    steps.hidden = !steps.hidden;
    toggle.setAttribute("aria-expanded", !steps.hidden);
    fill(steps, !steps.hidden && stepList(entry.steps)).scrollIntoView({ block: "nearest" });
  }

  function showText(text) {
    if (drawn.text) bubble.firstChild.show(text);
    else fill(bubble, markdown(text));
  }

  function update() {
    if (drawn.version === entry.version) return;
    const text = withoutCitations(entry);
    if (!text) fill(bubble, working(entry.steps));
    else if (text !== drawn.text) showText(text);
    if (entry.sources?.length && !sources.firstChild) fill(sources, sourceList(entry.sources));
    if (!steps.hidden) fill(steps, stepList(entry.steps));
    if (entry.isFinished && stopper) stopper.remove();
    toggle.hidden = !entry.steps.some(describeStep);
    node.classList.toggle("failed", entry.result?.error === "fault");
    node.setAttribute("aria-busy", !entry.isFinished);
    Object.assign(drawn, { version: entry.version, text });
  }

  return Object.assign(node, { update });
}

/** The reply names its source for clients that show only text. Here the source stands below it. */
function withoutCitations({ text, sources = [] }) {
  const isListed = (name) => sources.some(({ file }) => file === name);
  return text.replace(CITATION, (whole, name) => (isListed(name) ? "" : whole));
}

function working(steps) {
  const doing = steps.map(describeStep).findLast(Boolean)?.label ?? t("steps.waiting");
  return h("span.working", h("span.dots", h("i"), h("i"), h("i")), doing);
}

function sourceList(sources) {
  return [...Map.groupBy(sources, ({ file }) => file)].map(([file, passages]) =>
    h(
      "details.fold.source",
      h("summary", icon("book"), h("span", t("source", { file: sourceName(file) }))),
      passages.map(({ text }) => h("blockquote", markdown(text))),
    ),
  );
}
