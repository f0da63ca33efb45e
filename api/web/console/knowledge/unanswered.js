// What the desk could not answer or understand, each with its remedies.

import { readPages } from "../../shared/api.js";
import { fill, h } from "../../shared/dom.js";
import { badge, button, iconButton } from "../../shared/fields.js";
import { emptyState } from "../../shared/states.js";
import { formatNumber } from "../../shared/strings.js";
import { toast } from "../../shared/toasts.js";
import { ago, panel } from "../layout.js";
import { link } from "../routes.js";
import { api } from "../session.js";
import { entries, entry, keepFocusIn } from "../entries.js";
import { teach } from "./teach.js";
import { t } from "./words.js";

const TONES = { question: "warn", unclear: "info" };

export async function unanswered() {
  const list = h("div.stack");
  let pages = 1;

  async function draw() {
    const { items, hasMore } = await readPages((after) => api.get("unanswered", { after }), pages);
    const more = hasMore && button(t("more"), { onclick: () => ((pages += 1), redraw()) });
    const none = { icon: "check", title: t("unanswered.none"), text: t("unanswered.none_text") };
    fill(list, items.length ? [entries(items.map(row)), h("div.list-foot", more)] : emptyState(none));
  }

  async function redraw() {
    await draw();
    keepFocusIn(list);
  }

  function row(item) {
    const fix = (how) => async () => (await teach({ how, phrase: item.text, settles: item.id })) && redraw();
    const dismiss = async () => {
      // Somebody else may have dealt with it first.
      await api
        .delete(`unanswered/${item.id}`)
        .catch((error) => error.status === 404 || Promise.reject(error));
      toast(t("unanswered.dismissed"));
      await redraw();
    };
    return entry({
      mark: h("span.avatar", { "aria-hidden": "true" }, formatNumber(item.count, { notation: "compact" })),
      title: item.text,
      notes: [
        badge(t(`unanswered.kinds.${item.kind}`), TONES[item.kind]),
        t("unanswered.times", { count: item.count }),
        ago(item.last_at),
        item.thread_id && h("a", { href: link("conversations", item.thread_id) }, t("unanswered.thread")),
      ],
      actions: [
        button(t("teach.answer"), { small: true, onclick: fix("answer") }),
        button(t("teach.intent"), { small: true, onclick: fix("intent") }),
        iconButton(t("unanswered.dismiss"), "close", dismiss),
      ],
    });
  }

  await draw();
  return panel(t("unanswered.title"), { hint: t("unanswered.hint") }, list);
}
