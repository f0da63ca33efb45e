// What people wrote, newest first.

import { locationName } from "../../shared/business.js";
import { formDialog } from "../../shared/dialogs.js";
import { fill, h } from "../../shared/dom.js";
import { badge, iconButton, stars } from "../../shared/fields.js";
import { emptyState } from "../../shared/states.js";
import { formatNumber, loadStrings } from "../../shared/strings.js";
import { formatDateTime } from "../../shared/time.js";
import { toast } from "../../shared/toasts.js";
import { pagedList } from "../lists.js";
import { authorOf } from "../people.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { writeTool } from "../writes.js";
import { toolArguments } from "./filters.js";
import { topicName } from "./topics.js";

const t = await loadStrings("console/strings/feedback");
const TONES = { positive: "good", negative: "bad" };

/** `ids` narrows it to one `group` of recurring complaints. */
export function responses(filters, { text, ids, group }, signal) {
  const feedback_ids = ids?.split(" ").map(Number);
  const args = { ...toolArguments(filters), text, feedback_ids, limit: 30 };
  const total = h("p.muted", { role: "status" });
  const list = pagedList({
    async fetchPage(after) {
      const page = await api.tool("feedback", "search_feedback", { ...args, after }, { signal });
      const found = t("found", { count: page.count, number: formatNumber(page.count) });
      fill(total, page.count > 0 && found, group && [" ", badge(group, "bad")]);
      return page;
    },
    row: (item) => response(item, () => list.refresh()),
    empty: () => emptyState({ icon: "search", title: t("empty.filtered"), text: t("empty.widen") }),
  });
  return [total, h("div.card.entries", list.element)];
}

/** With `onDeleted`, it has a button that deletes it. */
export function response(item, onDeleted) {
  const name = authorOf(item);
  const isFollowed = item.status && item.status !== "received";
  return h(
    "article.entry",
    h(
      "div.row.wrap",
      h("strong", item.customer_id ? h("a", { href: link("customers", item.customer_id) }, name) : name),
      item.rating && stars(item.rating),
      h(
        "span.list-row-end.entry-when",
        [item.location && locationName(item.location), formatDateTime(item.created_at)]
          .filter(Boolean)
          .join(" · "),
      ),
      onDeleted && iconButton(t("delete.label", { name }), "trash", () => remove(item, onDeleted)),
    ),
    h("p.words", item.feedback),
    h(
      "div.row.wrap",
      badge(t(`sentiments.${item.sentiment}`), TONES[item.sentiment]),
      item.topics.map((topic) => badge(topicName(topic))),
      isFollowed &&
        h(
          "a.small-text",
          { href: link("inbox", "complaint", item.feedback_id) },
          t(`statuses.${item.status}`),
        ),
    ),
  );
}

async function remove({ feedback_id, feedback }, onDeleted) {
  const deleted = await formDialog({
    title: t("delete.title"),
    body: [feedback && h("p.words", feedback), h("p.muted", t("delete.text"))],
    submitLabel: t("delete.confirm"),
    danger: true,
    submit: () => writeTool("feedback", "delete_feedback", { feedback_id }),
  });
  if (!deleted) return;
  toast(t("delete.done"), "good");
  await onDeleted();
}
