"""Lists a person's bookings, and finds the one that they mean."""

import re
from collections.abc import Generator, Sequence
from datetime import date, datetime
from typing import Any

from frontdesk.domain.calls import Outcome
from frontdesk.domain.records.rooms import Booking, BookingList
from frontdesk.domain.slots import Period, When
from frontdesk.jobs.bookings.wording import booking_facts, place_name
from frontdesk.jobs.customers.accounts import Whose, customer_meant
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, UseTool, Using
from frontdesk.jobs.slots import ForStaff, LocationId, RoomId, Unlisted, amended
from frontdesk.understanding.reader import Hints

_MOST_SEARCHED = 500
_MOST_SHOWN = 20

Meant = Generator[UseTool, Outcome, Booking | Ask | Finish]


class OneBooking(Whose, frozen=True):
    """A chat model sees a guest's bookings, and can list anyone's for staff, so it gives the reference."""

    booking_id: str | None = None
    when: Unlisted[When] = None
    room_id: Unlisted[str] = None
    several: Unlisted[bool] = None


class WhichBookings(OneBooking, frozen=True):
    booking_id: Unlisted[str] = None
    when: ForStaff[When] = None
    room_id: ForStaff[RoomId] = None
    location: ForStaff[LocationId] = None
    period: ForStaff[Period] = None


def narrowed(finished: Progress, later: Progress) -> Progress:
    names_days = later.slots.keys() & {"when", "period"}
    return amended(finished.with_slots(when=None, period=None) if names_days else finished, later)


@define_job(
    examples=examples_of("list_bookings"),
    slots=WhichBookings,
    tools=["rooms.list_bookings"],
    follow_up=narrowed,
    hints=Hints(about="booking", shows=["booking_id"]),
)
def list_bookings(job: Job[WhichBookings]) -> Steps:
    """Asks what is booked."""
    say, slots, when = job.say, job.slots, job.slots.when
    days = Period(first=when.day, last=when.day) if when and when.day else slots.period
    found = yield from bookings_of(job, days, room_id=slots.room_id, location=slots.location)
    if when and len(timely := [each for each in found.bookings if _covers(when, each)]) < len(found.bookings):
        found = BookingList(bookings=timely, total=len(timely))
    room = next((each.name_in(say.language) for each in job.business.rooms if each.id == slots.room_id), "")
    where = room or (slots.location and place_name(job, slots.location))
    scope = (say("bookings.in", where=where) if where else "") + (_during(job, days) if days else "")
    if not found.bookings:
        return Finish(say("bookings.none_in", scope=scope) if scope else none_found(job))
    heading = say("bookings.all" if job.caller.is_staff else "bookings.yours", count=found.total, scope=scope)
    # With several in view, "it" no longer means the last one made.
    only = found.bookings[0].booking_id if found.total == 1 else None
    known: dict[str, Any] = {"booking_id": only}
    if only and job.caller.is_staff:
        known["customer_id"] = found.bookings[0].customer_id
    return Finish(_listed(job, heading, found.bookings, found.total), known)


def booking_to_move(job: Job[Any], booked_for: When | None) -> Meant:
    found, slots = (yield from bookings_of(job)).bookings, OneBooking.of(job.progress)
    if (when := slots.when) and not when.start and (when.end or when.minutes_longer):
        # One that only changes its length stays where it is, so the day and the room say which it is.
        there = [
            each for each in found if slots.room_id in (None, each.room_id) and when.falls_on(day_of(each))
        ]
        found = there or found
    return only_one(job, found, meant_among(job, found, booked_for, by_time=False), by_time=False)


def booking_to_copy(job: Job[Any], booked_for: When | None) -> Meant:
    """Of a series, the last."""
    found = (yield from bookings_of(job)).bookings
    if not job.progress.slots.get("booking_id"):
        found = list({each.series_id or each.booking_id: each for each in found}.values())
    return only_one(job, found, meant_among(job, found, booked_for, by_time=False), by_time=False)


def booking_meant(job: Job[Any]) -> Meant:
    found = (yield from bookings_of(job)).bookings
    return only_one(job, found, meant_among(job, found))


def meant_among(
    job: Job[Any], found: list[Booking], booked_for: When | None = None, *, by_time: bool = True
) -> list[Booking]:
    """Those that fit what they said. In a move, a time or room names where it goes, and not which it is."""
    slots = OneBooking.of(job.progress)
    reference = job.picked("bookings", [each.booking_id for each in found]) or slots.booking_id
    when, room_id = (slots.when, slots.room_id) if by_time else (booked_for, None)
    fitting = [each for each in found if room_id in (None, each.room_id) and _is_at(when, each)]
    fitting = [each for each in fitting if when and when.day == day_of(each)] or fitting
    if not (by_time or fitting or (when and when.day)):
        when, fitting = None, found  # "Move it from 2 to 4" may name only the new time.
    if by_time and (when or room_id) and not slots.booking_id:
        return fitting
    if reference:
        return [each for each in found if each.booking_id == reference.upper()]
    # Once they have been asked which, the last one spoken of is no longer the obvious one.
    if when or slots.several or job.progress.notes.get("bookings"):
        return fitting
    return [each for each in found if each.booking_id == job.known.booking_id] or found


def only_one(
    job: Job[Any], found: list[Booking], meant: list[Booking], *, by_time: bool = True
) -> Booking | Ask | Finish:
    if not found:
        return Finish(none_found(job))
    return meant[0] if len(meant) == 1 else ask_which(job, meant or found, fit=bool(meant), by_time=by_time)


def ask_which(job: Job[Any], options: list[Booking], *, fit: bool, by_time: bool = True) -> Ask:
    lead = _listed(job, job.say("bookings.several" if fit else "bookings.no_match"), options, len(options))
    spent = ["booking_id", "choice", "booked_for", *(["when", "room_id"] if by_time else [])]
    again = job.progress.with_slots(**dict.fromkeys(spent))
    again = again.with_notes(bookings=[each.booking_id for each in options[:_MOST_SHOWN]])
    return Ask(job.say("bookings.which"), "choice", lead, again)


def bookings_of(job: Job[Any], days: Period | None = None, **equal: str | None) -> Using[BookingList]:
    """Staff see everyone's, so the customer or the reference that they name narrows the list."""
    is_staff, slots = job.caller.is_staff, OneBooking.of(job.progress)
    customer_id = customer_meant(job) if is_staff else None
    # The "s" of "Tom Beckers booking" is no part of the name, and "Jame" still finds James.
    name = re.sub(r"(?<=\w{3})['’]?s$", "", slots.customer_name or "") if is_staff and not customer_id else ""
    asked: dict[str, Any] = {"day": str(days.first), "last_day": str(days.last)} if days else {}
    asked |= {
        "customer_id": customer_id,
        "customer_name": name or None,
        "booking_id": slots.booking_id if is_staff else None,
    }
    found = yield from job.read(
        BookingList, "rooms.list_bookings", max_results=_MOST_SEARCHED, **asked, **equal
    )
    # A replacement server may not have narrowed the list itself.
    fitting = [
        each
        for each in found.bookings
        if customer_id in (None, each.customer_id)
        and name.casefold() in (each.customer_name or "").casefold()
        if equal.get("room_id") in (None, each.room_id)
        and equal.get("location") in (None, each.room.location)
    ]
    if is_staff and not (name or customer_id):
        fitting = named_in(job, fitting, in_full=True) or fitting
    return found if len(fitting) == len(found.bookings) else BookingList(bookings=fitting, total=len(fitting))


def named_in(job: Job[Any], found: list[Booking], *, in_full: bool) -> list[Booking]:
    """Those whose guest the request names. The grammar knows only common names, in usual places."""
    text = (
        ""
        if job.progress.by_model
        else f"{job.progress.text} {job.progress.notes.get('said', '')}".casefold()
    )

    def is_named(name: str) -> bool:
        parts = name.split() if not in_full else [name] if " " in name or not name.isascii() else []
        return any(re.search(rf"(?<![a-z]){re.escape(part)}s?(?![a-z])", text) for part in parts if part[1:])

    return [each for each in found if is_named((each.customer_name or "").casefold())]


def none_found(job: Job[Any]) -> str:
    slots = OneBooking.of(job.progress)
    if job.caller.is_staff and slots.booking_id:
        return job.say("failures.unknown_booking")
    named = job.caller.is_staff and (customer_meant(job) or slots.customer_name)
    return job.say("bookings.none_theirs" if named else f"bookings.none_for_{job.caller.role}")


def day_of(booking: Booking) -> date:
    return date.fromisoformat(booking.start_time[:10])


def _is_at(when: When | None, booking: Booking) -> bool:
    if when is None:
        return True
    start = datetime.fromisoformat(booking.start_time)
    if not when.falls_on(start.date()):
        return False
    if clock := when.start:
        return (clock.hour - start.hour) % (24 if clock.certain else 12) == 0 and clock.minute == start.minute
    part = "morning" if start.hour < 12 else "afternoon" if start.hour < 18 else "evening"
    return when.part_of_day in (None, part)


def _covers(when: When, booking: Booking) -> bool:
    """Whoever is in the room at 3 may have started at 2."""
    if not when.start:
        return _is_at(When(part_of_day=when.part_of_day), booking)
    hours = {when.start.hour} if when.start.certain else {when.start.hour % 12, when.start.hour % 12 + 12}
    moments = [f"{day_of(booking)} {hour:02}:{when.start.minute:02}:00" for hour in hours]
    return bool(when.end or when.minutes) or any(
        booking.start_time <= each < booking.end_time for each in moments
    )


def _during(job: Job[Any], days: Period) -> str:
    if days.first == days.last:
        return job.say("bookings.on", day=job.say.day(days.first, job.today))
    return job.say("bookings.between", first=job.say.date(days.first), last=job.say.date(days.last))


def _listed(job: Job[Any], heading: str, bookings: Sequence[Booking], total: int) -> str:
    say, lines = job.say, []
    for each in bookings[:_MOST_SHOWN]:
        marks = [say(f"bookings.{each.attendance}")] if each.attendance != "expected" else []
        marks += [say("bookings.running_late")] if each.late_minutes is not None and not marks else []
        marks += [say.quote(each.note)] if each.note else []
        lines.append(say("words.list_comma").join([say("bookings.line", **booking_facts(job, each)), *marks]))
    if total > len(lines):
        lines.append(say("words.more", count=total - len(lines)))
    return say.bullets(heading, lines)
