// Builds elements. A string always becomes text, so nothing that anyone wrote can become markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected", "indeterminate"]);
const SAFE_PROTOCOLS = new Set(["http:", "https:", "mailto:", "tel:", "blob:"]);
const sheets = new Map();
let lastId = 0;

/** `h("button.primary", {onclick}, "Save")`. The properties may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, rest);
}

/** Replaces what the node holds. */
export function fill(node, ...children) {
  node.replaceChildren(...nodesOf(children));
  return node;
}

/**
 * As `fill`, but a node that is already in its place is not touched, so it keeps its focus and selection.
 * One that is no longer wanted stays, at the end, for as long as its `holdsDraft()` says so.
 */
export function arrange(container, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...container.children])
    if (!wanted.has(child) && !child.holdsDraft?.()) child.remove();
  nodes.forEach((node, place) => {
    if (container.children[place] !== node) container.insertBefore(node, container.children[place] ?? null);
  });
}

export function uid() {
  return `id-${++lastId}`;
}

/** Loads a style sheet, by its path under `assets/`, once. */
export function addStyles(path) {
  if (!sheets.has(path)) {
    const href = new URL(`../${path}`, import.meta.url).href;
    const add = (done) =>
      document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done }));
    sheets.set(path, new Promise(add));
  }
  return sheets.get(path);
}

function build(node, classes, rest) {
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  node.classList.add(...classes);
  // Children first: a select can take its value only once it has its options.
  node.append(...nodesOf(rest));
  for (const [name, value] of Object.entries(properties)) {
    if (value !== null && value !== undefined) set(node, name, value);
  }
  return node;
}

function set(node, name, value) {
  if (name.startsWith("on")) {
    if (value) node.addEventListener(name.slice(2), value);
  } else if (name === "class") {
    node.classList.add(...[value].flat().flatMap((names) => (names && names.match(/\S+/g)) || []));
  } else if (name === "style") {
    for (const [property, setting] of Object.entries(value)) {
      if (property.includes("-")) node.style.setProperty(property, setting);
      else node.style[property] = setting;
    }
  } else if (name === "dataset") {
    Object.assign(node.dataset, value);
  } else if (PROPERTIES.has(name) && name in node) {
    node[name] = value;
  } else if (name === "href" && !isSafe(value)) {
    return;
  } else if (name.startsWith("aria-") || typeof value !== "boolean") {
    node.setAttribute(name, value);
  } else if (value) {
    node.setAttribute(name, "");
  }
}

function isSafe(address) {
  try {
    return SAFE_PROTOCOLS.has(new URL(address, location.href).protocol);
  } catch {
    return false;
  }
}

function nodesOf(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== null && child !== undefined && typeof child !== "boolean" && child !== "")
    .map((child) => (child instanceof Node ? child : String(child)));
}
