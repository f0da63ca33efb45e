// Dragging on the timeline: over free time to book it, a booking to move it, its lower edge to resize it.
// A finger scrolls instead, and taps to open the forms, which can do all of this too.

import { fill, h } from "../../shared/dom.js";
import { wallTime } from "../../shared/time.js";
import { DAY, minutesInto, spanOf, timesOf } from "./minutes.js";
import { clockSpan, hoursShown, placed } from "./timeline.js";

const SNAP_MINUTES = 15;
const SLOT_MINUTES = 30;
const USUAL_MINUTES = 60;
const SOON_MINUTES = 5;
const SLACK_PIXELS = 5;

const snapped = (minutes, step = SNAP_MINUTES, round = Math.round) => round(minutes / step) * step;

/** `onDrag(true)` and `onDrag(false)` enclose each drag, so that nothing is redrawn under the pointer. */
export function enableDragging(board, plan, { onNew, onMove, onDrag }) {
  const shown = hoursShown(plan);
  const columns = [...board.querySelectorAll(".room-day")];
  const asPlace = (column, span) => ({ room_id: column.dataset.room, ...timesOf(plan.day, span) });
  let wasDragged = false;

  /** What would start in today's past starts now, and is as long. */
  function fromNow({ start, end }) {
    const now = snapped(minutesInto(plan.day, wallTime()), SOON_MINUTES, Math.ceil);
    return start < now && now <= DAY ? { start: now, end: now + end - start } : { start, end };
  }

  function minutesAt({ clientY }) {
    const { top, height } = columns[0].getBoundingClientRect();
    return shown.start + Math.max(0, Math.min(1, (clientY - top) / height)) * (shown.end - shown.start);
  }

  function columnAt({ clientX }) {
    return columns.find((column) => clientX < column.getBoundingClientRect().right) ?? columns.at(-1);
  }

  /** Returns where the dragged thing would go for a pointer at some event. */
  function aimFrom(down, booking) {
    const [column, grabbed] = [down.target.closest(".room-day"), minutesAt(down)];
    if (!booking) {
      return (event) => {
        const [first, last] = [grabbed, minutesAt(event)].sort((a, b) => a - b);
        const start = snapped(first, SNAP_MINUTES, Math.floor);
        return { column, start, end: Math.max(start + SNAP_MINUTES, snapped(last)) };
      };
    }
    const { start, end } = spanOf(plan.day, booking);
    return (event) => {
      const by = snapped(minutesAt(event) - grabbed);
      if (down.target.matches(".stay-end"))
        return { column, start, end: Math.max(start + SNAP_MINUTES, end + by) };
      return { column: columnAt(event), start: start + by, end: end + by };
    };
  }

  function begin(down, stay, booking) {
    const [aim, ghost, dragging] = [aimFrom(down, booking), h("div.stay.ghost"), new AbortController()];
    const listen = (type, listener) => addEventListener(type, listener, { signal: dragging.signal });
    let target = null;

    async function end(isDropped) {
      dragging.abort();
      if (isDropped && target) {
        const place = asPlace(target.column, booking ? target : fromNow(target));
        const isMoved = booking && Object.keys(place).some((name) => place[name] !== booking[name]);
        await (booking ? isMoved && onMove(booking, place) : onNew(place));
      }
      ghost.remove();
      stay?.classList.remove("lifted");
      onDrag(false);
    }

    onDrag(true);
    listen("pointermove", (event) => {
      if (!target && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < SLACK_PIXELS)
        return;
      [target, wasDragged] = [aim(event), true];
      stay?.classList.add("lifted");
      for (const [name, value] of Object.entries(placed(shown, target))) ghost.style.setProperty(name, value);
      target.column.append(fill(ghost, h("strong", clockSpan(plan.day, target))));
    });
    listen("pointerup", () => end(true));
    listen("pointercancel", () => end(false));
    listen("keydown", ({ key }) => key === "Escape" && end(false));
  }

  board.addEventListener("pointerdown", (down) => {
    wasDragged = false;
    if (down.button !== 0 || down.pointerType === "touch" || !down.target.closest(".room-day")) return;
    const stay = down.target.closest(".stay");
    const booking = plan.bookings.find(({ booking_id }) => booking_id === stay?.dataset.id);
    if (!stay || (booking && !stay.matches(".over"))) begin(down, stay, booking);
  });

  function clicked(event) {
    // A drag ends in a click, which must open nothing. The keyboard's clicks have no detail.
    if (wasDragged && event.detail) return event.stopPropagation();
    if (!event.target.matches(".room-open")) return;
    const slot = snapped(minutesAt(event), SLOT_MINUTES, Math.floor);
    const { start, end } = fromNow({ start: slot, end: slot + USUAL_MINUTES });
    onNew(
      asPlace(event.target.parentNode, { start, end: start < shown.end ? Math.min(shown.end, end) : end }),
    );
  }
  board.addEventListener("click", clicked, { capture: true });
}
