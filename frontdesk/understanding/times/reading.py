"""Puts a message's pieces of time together."""

from copy import copy
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.domain.slots import ClockTime, When
from frontdesk.domain.zones import later_by, minutes_between
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.times.clocks import DAY, HOUR, clock_of, length_of, readings, settled_by
from frontdesk.understanding.times.days import TIMES, day_by, day_of
from frontdesk.understanding.times.merging import merge
from frontdesk.understanding.times.pieces import (
    ASKING_END,
    Pieces,
    after,
    before,
    find_pieces,
    from_the_request,
)
from frontdesk.understanding.times.shifts import shift_of
from frontdesk.understanding.times.zones import is_own

_PARTS_OF_DAY = {"dawn": "morning", "noon": "afternoon"}
_ANYWHERE = Business()
_NEAR = 12
"""How many characters may lie between two pieces that belong together."""


def read_when(
    text: str, now: datetime, asking: str | None = None, business: Business = _ANYWHERE
) -> When | None:
    message = Message(text)
    return _when(message, find_pieces(message, asking), now, asking, business)


def take_times(
    message: Message, now: datetime, asking: str | None, business: Business = _ANYWHERE
) -> tuple[When | None, When | None]:
    """The time that is wanted, and the one by which a booking is named. Both are struck out."""
    # A bare number that answers the desk's question names no booking.
    unasked = copy(message) if asking else message
    pieces = find_pieces(unasked, None)
    booked_for = _booked_for(unasked, pieces, now, business)
    return _when(
        message, find_pieces(message, asking) if asking else pieces, now, asking, business
    ), booked_for


def listed_days(text: str, now: datetime, business: Business) -> list[When]:
    """Those of "the 21st and the 28th". None unless each is joined to the one before it."""
    message = Message(text)
    finds = sorted(find_pieces(message, None).days, key=lambda find: find.start)
    joints = (message.folded[one.end : other.start] for one, other in pairwise(finds))
    if not all(TIMES.finds("listing", each) for each in joints):
        return []
    days = [When(day=day_of(each.groups, now.date(), business), day_by=day_by(each.groups)) for each in finds]
    return [each for each in days if each.day]


def day_in_week(earlier: str, later: str, now: datetime) -> date | None:
    """The day that `later` names, when `earlier` named only a week: "next week", then "Tuesday"."""
    return _in_the_week(Message(earlier), later, now)


def _in_the_week(message: Message, later: str, now: datetime) -> date | None:
    for week in message.take(TIMES, "vague_day"):
        words = message.written[week.start : week.end]
        days = find_pieces(Message(f"{words}{' ' if words.isascii() else ''}{later}"), None).days
        if days:
            return day_of(days[0].groups, now.date())
    return None


def _when(
    message: Message, pieces: Pieces, now: datetime, asking: str | None, business: Business
) -> When | None:
    # What follows "actually" or "改成" corrects what came before, as a later message would.
    turns = sorted({0, len(message.rest)} | {turn.end() for turn in TIMES.matches("turn", message.rest)})
    when = None
    for start, end in pairwise(turns):
        answers_end = asking in ASKING_END and not TIMES.finds("new_start", message.rest)
        if stated := _statement(message, pieces.between(start, end), now, business, answers_end):
            if when and when.day_by and when.day_by == stated.day_by:
                when = when.model_copy(update={"day": None})  # A slip of the tongue fixes no week.
            when = merge(when, stated)
    if pieces.zones and (pieces.clocks or asking):
        when = (when or When()).model_copy(update=_zone(message, pieces.zones[-1], now, business))
    if when and when.day_by == "weekday" and len(pieces.days) == 1:
        # "From next week, on Thursdays"
        weekday = message.written[pieces.days[0].start : pieces.days[0].end]
        if day := _in_the_week(copy(message), weekday, now):
            when = when.model_copy(update={"day": day, "day_by": None})
    if when and when.start and not when.day and (vague := message.take(TIMES, "vague_day")):
        # "Next week at 3" must not pass for today at 3.
        return when.model_copy(update={"impossible": message.written[vague[0].start : vague[0].end]})
    return when


def _zone(message: Message, find: Find, now: datetime, business: Business) -> dict[str, str]:
    words = message.written[find.start : find.end]
    if "key" not in find.groups:
        return {"impossible": words}
    return {
        "zone": "" if is_own(words, business.timezone, now.year) else find.groups["key"],
        "zone_words": words,
    }


def _booked_for(message: Message, pieces: Pieces, now: datetime, business: Business) -> When | None:
    """The Friday of "move Friday's booking to 4"."""
    if turn := next(TIMES.matches("move_to", message.rest), None):
        pieces = pieces.between(0, turn.end())
    elif pieces.shifts and len([each for each in pieces.clocks if each.start >= pieces.shifts[-1].end]) > 1:
        pieces = pieces.between(0, pieces.shifts[-1].end)
    elif not pieces.shifts and not TIMES.finds("names_booking", message.rest):
        return None
    return _statement(message, replace(pieces, shifts=[]), now, business, answers_end=False)


def _statement(
    message: Message, pieces: Pieces, now: datetime, business: Business, answers_end: bool
) -> When | None:
    clocks, lengths = (from_the_request(message, finds) for finds in (pieces.clocks, pieces.lengths))
    pieces = replace(pieces, clocks=clocks, lengths=lengths)
    start, end = _ends(message, pieces, answers_end)
    found: dict[str, Any] = {}
    for name, find in (("start", start), ("end", end)):
        if find and (clock := _clock(find, [each for each in (start, end) if each], pieces.parts)):
            found[name] = clock
        elif find:
            found["impossible"] = message.written[find.start : find.end].strip()
    if end and "end" in found and not TIMES.meaning("named_hour", end.groups["hour"]):
        found["on_24_hours"] = whole(end.groups["hour"]) > 12
    if pieces.parts:
        part = TIMES.meaning("part", pieces.parts[0].groups["part"])
        found["part_of_day"] = _PARTS_OF_DAY.get(part, part)
    if pieces.lengths and not (start and end):
        found["minutes"] = length_of(pieces.lengths[0].groups)
    if pieces.wholes and "minutes" not in found:
        found["whole"] = True
    # "An hour later, so 3 to 6" says the same thing twice.
    for shift in (each for each in pieces.shifts if not (start and end and each.end <= start.start)):
        found |= shift_of(shift.groups)

    if named := _day(pieces.days if start else from_the_request(message, pieces.days), start or end):
        if day := day_of(named.groups, now.date(), business):
            found |= {"day": _day_meant(day, named, found, now), "day_by": day_by(named.groups)}
        else:
            found["impossible"] = message.written[named.start : named.end].strip()
    if pieces.offsets and not start:
        counted = _from_now(pieces.offsets[0], now, business)
        if "any_day" in pieces.offsets[0].groups:
            found = counted | found
        elif found.get("day", now.date()) == now.date():
            found |= counted
    if start and end and (minutes := _over_days(pieces.days, named, start, end, found, now, business)):
        found |= {"end": None, "minutes": minutes}
    return When(**found) if found else None


def _ends(message: Message, pieces: Pieces, answers_end: bool) -> tuple[Find | None, Find | None]:
    """Which clock times are the start and the end. Of several offers, the first counts."""
    start = end = None
    for clock in pieces.clocks:
        lead = before(message, clock)
        if (
            TIMES.finds("end_before", lead)
            or TIMES.finds("end_after", after(message, clock))
            or (start and TIMES.finds("link", lead))
        ):
            end = end or clock
        elif start is None:
            start = clock
        else:
            break
    if answers_end and not end and not pieces.days and not pieces.lengths:
        return None, start
    return start, end


def _clock(find: Find, ends: list[Find], parts: list[Find]) -> ClockTime | None:
    clock = clock_of(find.groups)
    if clock is None or "meridiem" in find.groups or TIMES.meaning("named_hour", find.groups["hour"]):
        return clock
    own = [part for part in parts if min(reversed(ends), key=lambda end: _distance(part, end)) is find]
    if not own:
        return clock
    nearest = min(own, key=lambda part: _distance(part, find))
    part = TIMES.meaning("part", nearest.groups["part"])
    # "9 to 1 tomorrow morning" does not end at night, and a far-off "morning" is only a hint.
    if _distance(nearest, find) > _NEAR or (part == "morning" and clock.hour < 5 and find is not ends[0]):
        return clock
    return settled_by(clock, part)


def _day(days: list[Find], clock: Find | None) -> Find | None:
    if not days:
        return None
    # Of "Monday 2 pm to Tuesday 4 pm" the start's day is the one before it.
    leading = [day for day in days if clock and day.end <= clock.start and _distance(day, clock) <= _NEAR]
    chosen = leading[-1] if leading else min(days, key=lambda day: _distance(day, clock) if clock else 0)
    # In "Monday, 28 December" the date says more than the weekday.
    dates = (day for day in days if "day" in day.groups and _distance(day, chosen) <= 3)
    return chosen if "day" in chosen.groups else next(dates, chosen)


def _day_meant(day: date, named: Find, found: dict[str, Any], now: datetime) -> date:
    if not (start := found.get("start")):
        return day
    if found.get("part_of_day") == "evening" and start.certain and start.hour < 5:
        return day + timedelta(days=1)  # "Tonight at 1" is tomorrow by the calendar.
    gone = day == now.date() and max(readings(start)) < now.hour * HOUR + now.minute
    return day + timedelta(weeks=1) if gone and named.groups.keys() - {"coming", "it"} == {"weekday"} else day


def _from_now(offset: Find, now: datetime, business: Business) -> dict[str, Any]:
    minutes = length_of(offset.groups) if "unit" in offset.groups else 0
    minutes += whole(offset.groups.get("more_days", "0")) * DAY
    moment = later_by(now, -minutes if "ago" in offset.groups else minutes, business.timezone)
    if not minutes and (now.second or now.microsecond):
        moment += timedelta(minutes=1)  # So that "now" is not already past.
    return {"day": moment.date(), "start": ClockTime(hour=moment.hour, minute=moment.minute), "zone": ""}


def _over_days(
    days: list[Find],
    first: Find | None,
    start: Find,
    end: Find,
    found: dict[str, Any],
    now: datetime,
    business: Business,
) -> int | None:
    """The length of a span that ends on a later day, which a clock time alone cannot hold."""
    if not first or not found.keys() >= {"day", "start", "end"}:
        return None
    later = (day for day in days if day.start > max(start.start, first.start) and _distance(day, end) <= 4)
    named = next(later, None)
    last = named and day_of(named.groups, found["day"] if day_by(named.groups) else now.date(), business)
    if not named or not last or last <= found["day"] or first.start > end.start:
        return None
    ends = ((found["day"], found["start"]), (last, found["end"]))
    try:
        since, until = (
            datetime.combine(day, time()) + timedelta(minutes=readings(at)[0]) for day, at in ends
        )
        return minutes_between(since, until, business.timezone)
    except OverflowError:
        return None


def _distance(one: Find, other: Find) -> int:
    return max(one.start - other.end, other.start - one.end, 0)
