"""Lists a person's bookings, cancels them, and finds the one that they mean."""

from collections.abc import Generator, Sequence
from datetime import datetime
from typing import Any

from pydantic import Field

from frontdesk.domain.calls import Outcome, call_to
from frontdesk.domain.records.rooms import Booking, BookingList
from frontdesk.domain.slots import When
from frontdesk.jobs.bookings.wording import booking_facts
from frontdesk.jobs.customers.accounts import Whose, customer_meant
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Steps, UseTool, Using
from frontdesk.jobs.slots import RoomId, amended

_MOST_SEARCHED = 500
_MOST_SHOWN = 20


class WhichBooking(Whose, frozen=True):
    booking_id: str | None = None
    when: When | None = None
    room_id: RoomId | None = None
    several: bool | None = Field(None, description="All that fit")


@define_job(
    examples=examples_of("list_bookings"),
    slots=WhichBooking,
    tools=["rooms.list_bookings"],
    follow_up=amended,
)
def list_bookings(job: Job[WhichBooking]) -> Steps:
    """Asks what is booked."""
    say, day = job.say, job.slots.when.day if job.slots.when else None
    found = yield from _bookings(job, day.isoformat() if day else None)
    if not found.bookings:
        return Finish(say("bookings.none_on", day=say.day(day, job.today)) if day else _none(job))
    heading = say("bookings.all" if job.caller.is_staff else "bookings.yours", count=found.total)
    # With several in view, "it" no longer means the last one made.
    only = found.bookings[0].booking_id if found.total == 1 else None
    return Finish(_listed(job, heading, found.bookings, found.total), {"booking_id": only})


@define_job(
    examples=examples_of("cancel_booking"), slots=WhichBooking, writes=True, tools=["rooms.cancel_booking"]
)
def cancel_booking(job: Job[WhichBooking]) -> Steps:
    """Cancels a meeting room's booking, and nothing else. Give booking_id if you know it."""
    say, meant, done = job.say, (yield from _meant(job, by_time=True)), ""
    if isinstance(meant, Ask | Finish):
        return meant
    for booking in meant:
        facts = booking_facts(job, booking)
        step = UseTool(
            call=call_to("rooms.cancel_booking", booking_id=booking.booking_id),
            summary=say("bookings.cancel", **facts),
            lead=done or (say("bookings.each_in_turn", count=len(meant)) if len(meant) > 1 else ""),
            question=say("bookings.confirm_cancel", **facts),
        )
        cancelled = yield from job.use(Booking, step)
        done = say("bookings.cancelled", **booking_facts(job, cancelled))
    return Finish(done, {"booking_id": None})


def booking_to_move(
    job: Job[Any], booked_for: When | None
) -> Generator[UseTool, Outcome, Booking | Ask | Finish]:
    meant = yield from _meant(job.viewed_as(WhichBooking), booked_for, by_time=False)
    return meant[0] if isinstance(meant, list) else meant


def _meant(
    job: Job[WhichBooking], booked_for: When | None = None, *, by_time: bool
) -> Generator[UseTool, Outcome, list[Booking] | Ask | Finish]:
    """One booking, unless they want to cancel several. In a move, a time or room names where it goes."""
    say, slots = job.say, job.slots
    found = (yield from _bookings(job)).bookings
    if not found:
        return Finish(_none(job))
    reference = job.picked("bookings", [each.booking_id for each in found]) or slots.booking_id
    when, room_id = (slots.when, slots.room_id) if by_time else (booked_for, None)
    fitting = [each for each in found if room_id in (None, each.room_id) and _is_at(when, each)]
    if not (by_time or fitting or (when and when.day)):
        when, fitting = None, found  # "Move it from 2 to 4" may name only the new time.
    if by_time and (when or room_id) and not slots.booking_id:
        meant = fitting
    elif reference:
        meant = [each for each in found if each.booking_id == reference.upper()]
    elif when or slots.several:
        meant = fitting
    else:
        meant = [each for each in found if each.booking_id == job.known.booking_id] or found
    if len(meant) == 1 or (meant and by_time and slots.several):
        return meant
    options = meant or found
    lead = _listed(job, say("bookings.several" if meant else "bookings.no_match"), options, len(options))
    spent = ["booking_id", "choice", "booked_for", *(["when", "room_id"] if by_time else [])]
    again = job.progress.with_slots(**dict.fromkeys(spent))
    again = again.with_notes(bookings=[each.booking_id for each in options[:_MOST_SHOWN]])
    return Ask(say("bookings.which"), "choice", lead, again)


def _bookings(job: Job[WhichBooking], day: str | None = None) -> Using[BookingList]:
    """Staff see everyone's, so the customer whom they name narrows the list."""
    found = yield from job.read(BookingList, "rooms.list_bookings", day=day, max_results=_MOST_SEARCHED)
    customer_id, name = customer_meant(job), (job.slots.customer_name or "").casefold()
    if not job.caller.is_staff or not (customer_id or name):
        return found
    theirs = [
        each
        for each in found.bookings
        if (each.customer_id == customer_id if customer_id else name in (each.customer_name or "").casefold())
    ]
    return BookingList(bookings=theirs, total=len(theirs))


def _none(job: Job[WhichBooking]) -> str:
    named = job.caller.is_staff and (customer_meant(job) or job.slots.customer_name)
    return job.say("bookings.none_theirs" if named else f"bookings.none_for_{job.caller.role}")


def _is_at(when: When | None, booking: Booking) -> bool:
    if when is None:
        return True
    start = datetime.fromisoformat(booking.start_time)
    if when.day not in (None, start.date()):
        return False
    if clock := when.start:
        return (clock.hour - start.hour) % (24 if clock.certain else 12) == 0 and clock.minute == start.minute
    part = "morning" if start.hour < 12 else "afternoon" if start.hour < 18 else "evening"
    return when.part_of_day in (None, part)


def _listed(job: Job[WhichBooking], heading: str, bookings: Sequence[Booking], total: int) -> str:
    lines = []
    for each in bookings[:_MOST_SHOWN]:
        named = job.caller.is_staff and each.customer_name
        who = job.say("bookings.for", name=each.customer_name) if named else ""
        lines.append(job.say("bookings.line", **booking_facts(job, each), who=who))
    if total > len(lines):
        lines.append(job.say("words.more", count=total - len(lines)))
    return job.say.bullets(heading, lines)
