// One booking, for whoever holds its private link: see it, move it, or cancel it.

import { address } from "../shared/api.js";
import { business, formatMoney, loadBusiness } from "../shared/business.js";
import { formDialog } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { badge, button, facts, field, select } from "../shared/fields.js";
import { icon } from "../shared/icons.js";
import { languageButton, themeButton } from "../shared/preferences.js";
import { emptyState, load, notice } from "../shared/states.js";
import { nameOf } from "../shared/strings.js";
import { formatDay, formatRange, formatTime } from "../shared/time.js";
import { toast, toastError } from "../shared/toasts.js";
import { hasKey, link, t } from "./link.js";
import { moveDialog } from "./move.js";

const LOOK_MS = 15_000;

let shown = null;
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
  return drawn(hasKey && (await link.booking().catch(nullIfUnknown)));
});

// Staff may move or cancel it while the page is open. A look that fails is simply made again.
const keepUp = () => shown && !document.hidden && refresh().catch(() => {});
setInterval(keepUp, LOOK_MS);
document.addEventListener("visibilitychange", keepUp);

async function refresh(id = shown.booking_id) {
  const before = shown;
  const latest = await link.booking(id).catch(nullIfUnknown);
  if (shown === before && JSON.stringify(latest) !== JSON.stringify(shown)) fill(main, drawn(latest));
}

function drawn(booking) {
  shown = booking;
  return booking
    ? details(booking)
    : emptyState({ icon: "link", title: t("unknown.title"), text: t("unknown.text") });
}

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
    [t("arguments.fee"), booking.fee && formatMoney(booking.fee)],
    [t("arguments.note"), booking.note],
    [t("arguments.booking_id"), booking.booking_id],
  ]);
  const isOneDay = start.slice(0, 10) === end.slice(0, 10);
  return [
    h("div.row.spread", h("h1", t("title")), state),
    booking.series.length > 0 && seriesField(booking),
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
        button(t("calendar"), { icon: "download", onclick: link.calendar }),
      ),
      h("p.hint", t("private")),
    ],
  ];
}

function seriesField({ series, booking_id }) {
  const label = ({ start_time, end_time, status }) =>
    formatRange(start_time, end_time) + (status === "cancelled" ? ` · ${t("cancelled")}` : "");
  async function onchange({ target }) {
    await refresh(target.value).catch(toastError);
    main.querySelector("select")?.focus();
  }
  const dates = select(
    series.map((each) => [each.booking_id, label(each)]),
    { value: booking_id, onchange },
  );
  return field(t("series"), dates);
}

function cancelDialog(booking) {
  const { room, start_time: start, end_time: end } = booking;
  const later = booking.series.filter((each) => each.changeable && each.start_time > start);
  const [rest, cost] = [h("input", { type: "checkbox", onchange: sayCost }), h("div")];
  const fee = () =>
    [booking, ...(rest.checked ? later : [])].reduce((sum, each) => sum + (each.fee_if_cancelled ?? 0), 0);
  function sayCost() {
    fill(cost, fee() > 0 && notice(t("cancel_booking.fee", { fee: formatMoney(fee()) }), "warn"));
  }
  sayCost();
  return formDialog({
    title: t("cancel_booking.title"),
    body: [
      h("p", t("cancel_booking.text", { room: nameOf(room), when: formatRange(start, end) })),
      later.length > 0 && field(t("cancel_booking.later", { count: later.length }), rest),
      cost,
    ],
    submitLabel: t("cancel_booking.open"),
    cancelLabel: t("cancel_booking.keep"),
    danger: true,
    submit: () => link.cancel(booking, { and_later: rest.checked, fee: Number(fee().toFixed(2)) }),
  });
}

function showAs(news) {
  return async (changed) => {
    if (changed) {
      fill(main, drawn({ ...changed, series: shown.series }));
      toast(t(news));
    }
    // The dialog may have been given up because someone else has changed the booking.
    await keepUp();
    setTimeout(() => main.focus());
  };
}
