"""Lists a person's bookings, and cancels one."""

from collections.abc import Generator, Sequence
from datetime import datetime

from domain.calls import Outcome
from domain.records import Booking, BookingList
from jobs.continuation import continued
from jobs.job import Ask, Finish, Job, JobType, Steps, UseTool, call_to
from jobs.room_wording import booking_facts

_MOST_SEARCHED = 500
_MOST_SHOWN = 20


def list_bookings(job: Job) -> Steps:
    say, day = job.say, job.slots.when and job.slots.when.day
    found = yield from job.read(BookingList, "rooms.list_bookings", day=day and day.isoformat())
    scope = "all" if job.caller.is_staff else "yours"
    if not found.bookings:
        return Finish(
            say("bookings.none_on", day=say.day(day, job.today)) if day else say(f"bookings.none_{scope}")
        )
    text = _listed(job, say(f"bookings.{scope}", count=found.total), found.bookings, found.total)
    # With several in view, "it" no longer means the last one made.
    only = found.bookings[0].booking_id if found.total == 1 else None
    return Finish(text, {"booking_id": only})


def cancel_booking(job: Job) -> Steps:
    say = job.say
    booking = yield from which_booking(job, by_time=True)
    if not isinstance(booking, Booking):
        return booking
    facts = booking_facts(job, booking)
    step = UseTool(
        call=call_to("rooms.cancel_booking", booking_id=booking.booking_id),
        summary=say("bookings.cancel", **facts),
        question=say("bookings.confirm_cancel", **facts),
    )
    cancelled = yield from job.use(Booking, step)
    return Finish(say("bookings.cancelled", **booking_facts(job, cancelled)), {"booking_id": None})


def which_booking(job: Job, *, by_time: bool) -> Generator[UseTool, Outcome, Booking | Ask | Finish]:
    """The one booking that the person means. In a move, a time or room names where it goes instead."""
    say, slots = job.say, job.slots
    found = yield from job.read(BookingList, "rooms.list_bookings", max_results=_MOST_SEARCHED)
    if not found.bookings:
        return Finish(say("bookings.none_all" if job.caller.is_staff else "bookings.none_yours"))
    reference = job.picked("bookings", [each.booking_id for each in found.bookings]) or slots.booking_id
    if by_time and (slots.when or slots.room_id) and not slots.booking_id:
        meant = [each for each in found.bookings if _fits(job, each)]
    elif reference:
        meant = [each for each in found.bookings if each.booking_id == reference.upper()]
    else:
        meant = [each for each in found.bookings if each.booking_id == job.known.booking_id] or found.bookings
    if len(meant) == 1:
        return meant[0]
    options = meant or found.bookings
    lead = _listed(job, say("bookings.several" if meant else "bookings.no_match"), options, len(options))
    spent = ["booking_id", "choice", *(["when", "room_id"] if by_time else [])]
    again = job.progress.with_slots(**dict.fromkeys(spent))
    again = again.with_notes(bookings=[each.booking_id for each in options[:_MOST_SHOWN]])
    return Ask(say("bookings.which"), "choice", lead, again)


def _fits(job: Job, booking: Booking) -> bool:
    when, start = job.slots.when, datetime.fromisoformat(booking.start_time)
    if job.slots.room_id not in (None, booking.room_id):
        return False
    if when is None:
        return True
    clock, day_length = when.start, 24 if when.start and when.start.certain else 12
    at_that_time = clock is None or ((clock.hour - start.hour) % day_length, clock.minute) == (
        0,
        start.minute,
    )
    part = "morning" if start.hour < 12 else "afternoon" if start.hour < 18 else "evening"
    return (
        when.day in (None, start.date()) and at_that_time and bool(clock or when.part_of_day in (None, part))
    )


def _listed(job: Job, heading: str, bookings: Sequence[Booking], total: int) -> str:
    lines = []
    for each in bookings[:_MOST_SHOWN]:
        named = job.caller.is_staff and each.customer_name
        who = job.say("bookings.for", name=each.customer_name) if named else ""
        lines.append(job.say("bookings.line", **booking_facts(job, each), who=who))
    if total > len(lines):
        lines.append(job.say("words.more", count=total - len(lines)))
    return job.say.bullets(heading, lines)


LIST = JobType(list_bookings, follow_up=continued)
CANCEL = JobType(cancel_booking)
