// The star picker. A rating is sent as a message, so the desk treats it as it does a typed one.

import { formDialog } from "../shared/dialogs.js";
import { h, uid } from "../shared/dom.js";
import { field, firstClick } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { t } from "./words.js";

/** Whether the turn stored feedback that has no rating yet. */
export function wantsRating(entry) {
  const stored = entry?.result?.tool_calls.findLast(({ tool }) => tool === "collect_feedback");
  return stored?.status === "done" && !stored.result.rating && !entry.result.showing;
}

export function ratingPrompt(say) {
  return h(
    "div.rating-prompt",
    starPicker(t("rating.add"), (count) => say(t("rating.bare", { count }))),
  );
}

/** For someone who starts with the stars, and may add words. */
export function visitRating(say) {
  return starPicker(t("rating.visit"), (first) => {
    let count = first;
    const words = h("textarea", { rows: 3, maxlength: 1000 });
    formDialog({
      title: t("rating.visit"),
      body: [
        starPicker(t("rating.yours"), (picked) => (count = picked), first),
        field(t("rating.more"), words),
      ],
      submitLabel: t("composer.send"),
      submit: () => sendRating(say, count, words.value.trim()),
    });
  });
}

/** Words are announced first, so that the desk takes them as feedback and not as a request. */
function sendRating(say, count, words) {
  if (!words) return say(t("rating.alone", { count }));
  say(t("rating.announce"));
  say(t("rating.with_words", { words, stars: t("rating.bare", { count }) }));
}

/** With `chosen`, it shows its choice; without, a press only reports. */
function starPicker(question, onPick, chosen = 0) {
  const caption = h("span", { id: uid() }, question);
  const stars = [1, 2, 3, 4, 5].map((count) => {
    const preview = () => light(count);
    const properties = {
      type: "button",
      "aria-label": t("stars", { count }),
      onpointerenter: preview,
      onfocus: preview,
    };
    return h(
      "button",
      { ...properties, onclick: firstClick(() => pick(count)), onpointerleave: rest, onblur: rest },
      icon("star"),
    );
  });

  function light(count) {
    stars.forEach((star, place) => star.classList.toggle("lit", place < count));
  }

  function rest() {
    light(chosen);
    if (chosen) stars.forEach((star, place) => star.setAttribute("aria-pressed", place + 1 === chosen));
  }

  function pick(count) {
    chosen &&= count;
    rest();
    onPick(count);
  }

  rest();
  return h("div.star-picker", { role: "group", "aria-labelledby": caption.id }, caption, h("span", stars));
}
