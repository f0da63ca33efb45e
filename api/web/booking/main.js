// One booking, for whoever holds its private link: see it, move it, or cancel it.

import { address } from "../shared/api.js";
import { business, formatMoney, loadBusiness } from "../shared/business.js";
import { formDialog } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { badge, button, facts } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { languageButton, themeButton } from "../shared/preferences.js";
import { emptyState, load } from "../shared/states.js";
import { nameOf } from "../shared/strings.js";
import { formatDay, formatRange, formatTime } from "../shared/time.js";
import { toast } from "../shared/toasts.js";
import { hasKey, link, t } from "./link.js";
import { moveDialog } from "./move.js";

const brand = h("strong.grow");
const main = h("main.card.booking", { tabindex: -1 });
const foot = h("footer.muted.small-text");
const header = h("header.row", h("span.mark", icon("bell")), brand, languageButton(), themeButton());
fill(document.getElementById("page"), header, main, foot);
document.title = t("title");

load(main, async () => {
  await loadBusiness();
  fill(brand, business.name);
  fill(foot, h("a", { href: address("") }, t("ask")), business.sample && h("p", t("sample_note")));
  document.title = `${t("title")} · ${business.name}`;
  const booking = hasKey && (await link.booking().catch(nullIfUnknown));
  return booking
    ? details(booking)
    : emptyState({ icon: "link", title: t("unknown.title"), text: t("unknown.text") });
});

function nullIfUnknown(problem) {
  if (problem.status !== 404 && problem.status !== 422) throw problem;
  return null;
}

function details(booking) {
  const { start_time: start, end_time: end, room, status, changeable } = booking;
  const place = business.locations.find(({ id }) => id === room.location);
  const state =
    status === "cancelled"
      ? badge(t("cancelled"), "bad")
      : changeable
        ? badge(t("confirmed"), "good")
        : badge(t("over"));
  const list = facts([
    [t("arguments.room_id"), t("room", { room: nameOf(room), count: room.seats })],
    [t("arguments.location"), place && [nameOf(place), place.address].filter(Boolean).join("\n")],
    [t("arguments.customer_name"), booking.customer_name],
    [t("arguments.people"), booking.people],
    [t("price"), booking.price > 0 && formatMoney(booking.price)],
    [t("arguments.booking_id"), booking.booking_id],
  ]);
  const isOneDay = start.slice(0, 10) === end.slice(0, 10);
  return [
    h("div.row.spread", h("h1", t("title")), state),
    h(
      "div.when",
      { class: status === "cancelled" && "struck" },
      h("p", formatDay(start, { dateStyle: "full" })),
      h("strong", isOneDay ? `${formatTime(start)}–${formatTime(end)}` : formatRange(start, end)),
      h("p.small-text", t("zone", { zone: business.timezone.replaceAll("_", " ") })),
    ),
    list,
    changeable && [
      h(
        "div.row.wrap",
        button(t("move.open"), {
          icon: "calendar",
          kind: "primary",
          onclick: () => void moveDialog(booking).then(showAs("move.done")),
        }),
        button(t("cancel_booking.open"), {
          onclick: () => void cancelDialog(booking).then(showAs("cancel_booking.done")),
        }),
      ),
      h("p.hint", t("private")),
    ],
  ];
}

function cancelDialog({ room, start_time: start, end_time: end }) {
  return formDialog({
    title: t("cancel_booking.title"),
    body: h("p", t("cancel_booking.text", { room: nameOf(room), when: formatRange(start, end) })),
    submitLabel: t("cancel_booking.open"),
    cancelLabel: t("cancel_booking.keep"),
    danger: true,
    submit: link.cancel,
  });
}

function showAs(news) {
  return async (changed) => {
    // The dialog may have been given up because someone else has changed the booking.
    const latest = changed ?? (await link.booking().catch(() => null));
    if (!latest) return;
    fill(main, details(latest));
    if (changed) toast(t(news));
    setTimeout(() => main.focus());
  };
}
