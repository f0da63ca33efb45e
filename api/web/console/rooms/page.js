// Rooms: one day's bookings, at #/rooms/YYYY-MM-DD.

import { business } from "../../shared/business.js";
import { addStyles, fill, h } from "../../shared/dom.js";
import { button } from "../../shared/fields.js";
import { emptyState, errorState, loadingState, notice } from "../../shared/states.js";
import { loadStrings } from "../../shared/strings.js";
import { today, wallTime } from "../../shared/time.js";
import { messageOf, toast } from "../../shared/toasts.js";
import { pageHeader } from "../layout.js";
import { oneAtATime } from "../lists.js";
import { onChange } from "../live.js";
import { go, link } from "../routes.js";
import { api } from "../session.js";
import { exportMenu, importButton } from "../transfer/buttons.js";
import { showCalendars } from "./calendars.js";
import { dayBar } from "./day-bar.js";
import { enableDragging } from "./dragging.js";
import * as forms from "./forms.js";
import { nextFreeHour } from "./free-hour.js";
import { showTakings } from "./takings.js";
import { timeline } from "./timeline.js";

const [t] = await Promise.all([loadStrings("console/strings/rooms"), addStyles("console/rooms/rooms.css")]);
const TICK_MS = 60_000;

function noRooms() {
  const action = h(
    "div.row",
    h("a.button.primary", { href: link("settings", "rooms") }, t("empty.action")),
    importButton("rooms", () => location.reload()),
  );
  return emptyState({ icon: "calendar", title: t("empty.title"), text: t("empty.text"), action });
}

export function open({ root, signal, ...route }) {
  // With none, the days can still be turned, since a room that was removed may have bookings.
  const hasRooms = business.rooms.length > 0;
  let [place, plan, drawn, isDragging] = [null, null, null, false];
  const [bar, trouble] = [dayBar(), h("div.trouble")];
  const board = h("div.timeline-scroll", { tabindex: "0", role: "region", "aria-label": t("timeline") });
  const rooms = () => business.rooms.map((room) => ({ ...room, room_id: room.id, open: [] }));

  const refresh = oneAtATime(async () => {
    const asked = place;
    try {
      const answer = await api.tool("rooms", "list_day", asked, { signal });
      if (asked === place) plan = answer;
      draw();
    } catch (error) {
      if (asked === place && !plan) fill(board, errorState(error, refresh));
    }
  });

  function draw() {
    const state = JSON.stringify([plan, wallTime().slice(0, 16)]);
    // A dialog gives the focus back to what opened it, so that must still be there.
    if (!plan || state === drawn || isDragging || document.querySelector("dialog[open]")) return;
    const isFirst = drawn === null;
    drawn = state;
    if (!hasRooms && !plan.rooms.length) return void fill(board, noRooms());
    const focused = document.activeElement.dataset.id;
    const day = timeline(plan, {
      onBooking,
      onBlock: (block) => finish(forms.unblockRoom(block), "unblocked"),
    });
    if (hasRooms) enableDragging(day, plan, { onNew, onMove, onDrag });
    fill(board, day);
    if (isFirst) day.querySelector(".now")?.scrollIntoView({ block: "center" });
    if (focused)
      ([...day.querySelectorAll(".stay")].find(({ dataset }) => dataset.id === focused) ?? board).focus();
  }

  /** Tells what a dialog or a drag did, and goes to the day where it is. */
  async function finish(doing, what) {
    fill(trouble);
    const record = await doing;
    if (record) toast(t(`done.${what}`, { place: forms.whereAndWhen(record) }), "good");
    const day = record && ["booked", "moved"].includes(what) && record.start_time.slice(0, 10);
    if (day && day !== place.day && !signal.aborted) go(link("rooms", day, { location: place.location }));
    await refresh();
  }

  const onNew = (at) => finish(forms.makeBooking(rooms(), at), "booked");
  const onMove = (booking, to) =>
    finish(forms.move(booking, to), "moved").catch((error) => fill(trouble, notice(messageOf(error), "bad")));
  const onBooking = (booking) =>
    forms.showBooking(booking, {
      onMove: hasRooms && (() => finish(forms.moveBooking(rooms(), booking), "moved")),
      onCancel: () => finish(forms.cancelBooking(booking), "cancelled"),
      onChange: refresh,
    });

  function onDrag(isUnderWay) {
    isDragging = isUnderWay;
    // After the click that follows the release.
    setTimeout(draw);
  }

  const suggested = () =>
    nextFreeHour(plan?.rooms.length ? plan : { day: place.day, rooms: rooms(), bookings: [], blocks: [] });

  function show({ path: [day], query }) {
    const isDay = /^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day);
    place = { day: isDay ? day : today(), location: query.get("location") || undefined };
    [plan, drawn] = [null, null];
    bar.show(place);
    fill(trouble);
    fill(board, loadingState());
    refresh();
  }

  const block = () => void finish(forms.blockRoom(rooms(), suggested()), "blocked");
  const header = pageHeader(
    t("title"),
    button(t("takings.open"), { icon: "chart", onclick: () => showTakings(place) }),
    hasRooms && button(t("calendars.open"), { icon: "link", onclick: showCalendars }),
    exportMenu("bookings"),
    hasRooms && button(t("block.block"), { icon: "lock", onclick: block }),
    hasRooms &&
      button(t("booking.new"), { icon: "plus", kind: "primary", onclick: () => void onNew(suggested()) }),
  );
  fill(
    root,
    header,
    bar.element,
    board,
    trouble,
    hasRooms && h("p.muted.small-text.drag-hint", t("drag_hint")),
  );
  onChange(["records", "settings"], refresh, signal);
  document.addEventListener("close", draw, { capture: true, signal });
  const ticking = setInterval(draw, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticking));
  show(route);
  return show;
}
