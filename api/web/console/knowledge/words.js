import { loadStrings } from "../../shared/strings.js";

export const t = await loadStrings("console/knowledge/strings");

export function unreadPages(pages) {
  return pages.length ? t("documents.unread_pages", { count: pages.length, pages: pages.join(", ") }) : "";
}

/** An intent from outside the package has only the description that its author gave it. */
export function intentName(name, description) {
  const key = `intents.${name.replace(".", "/")}`;
  return t.has(key) ? t(key) : description || name;
}
