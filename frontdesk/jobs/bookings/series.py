"""Books a room on many days at once."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice, takewhile

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.rooms import LONGEST_SERIES, Clash, NewBooking, SeriesRoom, SeriesRooms
from frontdesk.domain.slots import When
from frontdesk.jobs.bookings.choice import choose, wanted_room
from frontdesk.jobs.bookings.guest import guest, link_words
from frontdesk.jobs.bookings.search import asked_times, near, unchecked, what_is_wrong, widening
from frontdesk.jobs.bookings.slots import BookingWanted, Repeat
from frontdesk.jobs.bookings.wording import cancellation_rule, dates, described, room_name
from frontdesk.jobs.job import Ask, Finish, Job, Steps, ToolFailed, UseTool

_MOST_PROPOSALS = 4
_DAY = timedelta(days=1)


def book_series(job: Job[BookingWanted], when: When | None, repeat: Repeat) -> Steps:
    say, lead = job.say, ""
    times = _first_times(job, when or When(), repeat)
    if isinstance(times, Ask):
        return times
    days = _days(repeat, date.fromisoformat(times[0][:10]))
    if not 1 < len(days) <= LONGEST_SERIES:
        has_end = repeat.times or repeat.weeks or repeat.until
        return Ask(
            say("series.ask_length"), "repeat", say("series.length", most=LONGEST_SERIES) if has_end else ""
        )
    location = job.slots.location or (None if wanted_room(job) else near(job))
    for _ in range(_MOST_PROPOSALS):
        try:
            found, elsewhere = yield from widening(
                job,
                SeriesRooms,
                "rooms.list_rooms_for_series",
                location,
                people=job.slots.people,
                **_on(days, times),
            )
        except ToolFailed as failure:
            if failure.code not in ("unknown_tool", "forbidden", "switched_off"):
                return what_is_wrong(job, failure)
            first = (when or When()).model_copy(update={"day": days[0], "days_later": 0})
            single = job.progress.with_slots(repeat=None, when=first)
            return Ask(say("series.offer_first"), "yes_no", say("series.not_possible"), single)
        fewest = min(len(each.clashes) for each in found.rooms)
        best = [
            each for each in found.rooms if len(each.clashes) == fewest or each.room_id == wanted_room(job)
        ]
        if isinstance(chosen := choose(job, best, None), Ask):
            return chosen
        room = next(each for each in best if each is chosen[0])
        lead = say.sentences(lead, elsewhere, unchecked(job, best), chosen[1], _clashes(job, room))
        if not (free := [day for day in days if day.isoformat() not in [each.day for each in room.clashes]]):
            return Ask(say("rooms.ask_again"), "start", lead)
        if isinstance(who := (yield from guest(job, room.room_id)), Ask):
            return who
        facts = described(job, room, room.price and room.price * len(free)) | {"who": who.words}
        facts |= {"count": str(len(free)), "dates": dates(job, map(str, free)), **_clock(times)}
        tool = "rooms.book_series" if free[1:] else "rooms.book_meeting_room"
        step = UseTool(
            call=call_to(tool, room_id=room.room_id, **_on(free, times), **who.args),
            summary=say("series.book", **facts),
            lead=say.sentences(lead, say("series.proposal", **facts), cancellation_rule(job, room.price)),
            question=say("series.confirm", **facts),
        )
        outcome = yield step
        if outcome.status == "done":
            return _booked(
                job, NewBooking.model_validate(outcome.result), outcome.result.get("bookings", []), who.words
            )
        if outcome.code not in ("series_clash", "room_taken"):
            return what_is_wrong(job, ToolFailed(outcome))
        lead = say("series.taken")
    return Ask(say("rooms.ask_again"), "start", lead)


def _booked(job: Job[BookingWanted], first: NewBooking, series: list[dict[str, object]], who: str) -> Finish:
    """As it was stored, since the approver may have edited it."""
    made = [NewBooking.model_validate(each) for each in series] or [first]
    facts = described(job, first.room, sum(each.price or 0 for each in made)) | _clock(
        (first.start_time, first.end_time)
    )
    heading = job.say("series.booked", **facts, count=len(made), who=who)
    lines = (
        job.say("series.line", date=dates(job, [each.start_time]), reference=each.booking_id) for each in made
    )
    text = job.say.sentences(job.say.bullets(heading, lines), link_words(job, first))
    return Finish(text, {"booking_id": None}, job.progress.with_notes(booked=True))


def _first_times(job: Job[BookingWanted], when: When, repeat: Repeat) -> tuple[str, str] | Ask:
    if not repeat.weekdays or when.days_later:
        return asked_times(job, when)
    since = when.day or job.progress.now.date()
    for day in (since + count * _DAY for count in range(70)):
        if day.weekday() in repeat.weekdays and (not repeat.nth or _is_nth(day, repeat.nth)):
            times = asked_times(job, when.model_copy(update={"day": day}))
            if isinstance(times, Ask) or when.day or datetime.fromisoformat(times[0]) > job.progress.now:
                return times
    return asked_times(job, when)


def _days(repeat: Repeat, first: date) -> list[date]:
    """None if it has no end, and one more than a series may have if it is too long."""
    if not (repeat.times or repeat.weeks or repeat.until):
        return []
    last = repeat.until or (
        first + timedelta(weeks=min(repeat.weeks, 1000)) - _DAY if repeat.weeks else date.max
    )
    days = takewhile(lambda day: day <= last, _recurring(repeat, first))
    return list(islice(days, min(repeat.times or LONGEST_SERIES + 1, LONGEST_SERIES + 1)))


def _recurring(repeat: Repeat, first: date) -> Iterator[date]:
    weekdays = {first.weekday(), *(repeat.weekdays or (range(7) if repeat.every == "day" else ()))}
    for count in range(min(20 * 366, (date.max - first).days)):
        day, week = first + count * _DAY, (count + first.weekday()) // 7
        if repeat.every == "month" and repeat.weekdays:
            fits = day.weekday() == first.weekday() and _is_nth(day, repeat.nth or (first.day + 6) // 7)
        elif repeat.every == "month":
            fits = day.day == first.day
        else:
            fits = day.weekday() in weekdays and not (repeat.every == "fortnight" and week % 2)
        if fits:
            yield day


def _is_nth(day: date, nth: int) -> bool:
    return (day + 7 * _DAY).month != day.month if nth == -1 else (day.day + 6) // 7 == nth


def _on(days: list[date], times: tuple[str, str]) -> dict[str, object]:
    """The tools' arguments for those clock times on those days."""
    start, end = map(datetime.fromisoformat, times)
    later = days[0] - start.date()
    return {
        "start_time": str(start + later),
        "end_time": str(end + later),
        "repeat_on": list(map(str, days[1:])) or None,
    }


def _clock(times: tuple[str, str]) -> dict[str, str]:
    return {"start": times[0][11:16], "end": times[1][11:16]}


def _clashes(job: Job[BookingWanted], room: SeriesRoom) -> str:
    def worded(cause: str, clashes: list[Clash]) -> str:
        days = dates(job, (each.day for each in clashes if each.cause == cause))
        return job.say(f"series.clash_{cause}", room=room_name(job, room), dates=days)

    return job.say.sentences(
        *(worded(cause, room.clashes) for cause in dict.fromkeys(each.cause for each in room.clashes))
    )
