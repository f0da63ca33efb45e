// What people read. Each page keeps its words in NAME.en.json, and its twin in each language.

import { local } from "./storage.js";

/** Each language's own name, and its locale where the browser names none. The server fills it in. */
export const LANGUAGES = FRONTDESK_LANGUAGES;

const codeOf = (tag) => String(tag).toLowerCase().split("-")[0];
const wishes = [
  new URLSearchParams(location.search).get("lang"),
  local.get("language"),
  ...navigator.languages,
];

export const language = wishes.map(codeOf).find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
export const locale =
  navigator.languages.find((tag) => codeOf(tag) === language && /^\w+-[A-Za-z]+$/.test(tag)) ??
  LANGUAGES[language].locale;
document.documentElement.lang = locale;

const plurals = new Intl.PluralRules(locale);
const files = new Map();
const sharedWords = await wordsIn("shared/strings");

/** The words that every page shares. */
export const t = translator({});

/** Returns `t(key, values)` for the file at that path under `assets/`. */
export async function loadStrings(path) {
  return translator(await wordsIn(path));
}

export function setLanguage(code) {
  local.set("language", code);
  const here = new URL(location.href);
  // The address carries the choice where storage cannot.
  if (here.searchParams.has("lang") || window !== window.top) here.searchParams.set("lang", code);
  history.replaceState(history.state, "", here);
  location.reload();
}

/** The name of a location or a room, in the page's language. */
export function nameOf(named) {
  return named.names?.[language] ?? named.name;
}

export function formatNumber(number, options) {
  return new Intl.NumberFormat(locale, options).format(number);
}

function wordsIn(path) {
  if (!files.has(path)) files.set(path, fetchWords(path));
  return files.get(path);
}

async function fetchWords(path) {
  const response = await fetch(new URL(`../${path}.${language}.json`, import.meta.url));
  if (!response.ok) throw new Error(`${path}.${language}.json answered ${response.status}`);
  return response.json();
}

function translator(words) {
  const find = (key) => lookUp(words, key) ?? lookUp(sharedWords, key);
  function translate(key, values = {}) {
    const found = find(key);
    const text = typeof found === "object" ? (found[plurals.select(values.count)] ?? found.other) : found;
    if (text === undefined) console.error(`There is no string "${key}".`);
    return (text ?? key).replace(/\{(\w+)\}/g, (hole, name) => values[name] ?? hole);
  }
  translate.has = (key) => find(key) !== undefined;
  return translate;
}

function lookUp(words, key) {
  if (Object.hasOwn(words, key)) return words[key];
  const step = (within, name) =>
    typeof within === "object" && Object.hasOwn(within, name) ? within[name] : undefined;
  return key.split(".").reduce(step, words);
}
