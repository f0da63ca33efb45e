"""From the parts of a time to a start and an end."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from frontdesk.domain.hours import USUAL_HOURS, Hours
from frontdesk.domain.slots import ClockTime, When
from frontdesk.domain.zones import converted, later_by, minutes_between
from frontdesk.understanding.times.clocks import gap, reading_in, readings, starts_of
from frontdesk.understanding.times.merging import shifted
from frontdesk.understanding.times.zones import zone_of

_PARTS_OF_DAY = {"morning": (0, 12), "afternoon": (12, 18), "evening": (18, 48), None: (0, 48)}
_QUARTER = timedelta(minutes=15)


@dataclass(frozen=True)
class Span:
    """On the business's wall clock. It may be past, or end before it starts: the desk says so."""

    start: datetime | None = None
    end: datetime | None = None
    said: datetime | None = None
    """The start in the zone that they named, if its clocks show another time."""


def when_of(start: datetime, end: datetime, zone: tzinfo) -> When:
    """A settled time, such as a booking's, for `merge` to correct."""
    clock = ClockTime(hour=start.hour, minute=start.minute)
    return When(day=start.date(), start=clock, minutes=minutes_between(start, end, zone))


def resolve(when: When | None, now: datetime, hours: Hours, zone: tzinfo | None = None) -> Span:
    """`zone` is the business's. Without it, no clock changes and a zone that was named is passed over."""
    if when is None or when.impossible:
        return Span()
    when = shifted(when)
    try:
        if zone and when.zone and (when.start or when.end):
            return _from_abroad(when, now, zone_of(when.zone), zone)
        zone = zone or UTC
        if when.days_later:
            usual = resolve(when.model_copy(update={"days_later": 0}), now, hours, zone)
            days = timedelta(days=when.days_later)
            return Span(usual.start and usual.start + days, usual.end and usual.end + days)
        if when.whole and when.minutes is None:
            return _filled(when, now, hours)
        if when.start:
            return _best(_spans(when, when.start, now, zone), now, hours)
        if when.end:
            # An end is judged by the minute before it, since one may stay until closing time.
            minute = timedelta(minutes=1)
            ends = _moments(when.day, _likely(when.end, when), now)
            end = _best([Span(each - minute, each) for each in ends], now, hours).end
            return Span(later_by(end, -when.minutes, zone) if end and when.minutes else None, end)
    except OverflowError:
        pass  # A date or a length beyond the calendar names no time.
    return Span()


def _from_abroad(when: When, now: datetime, theirs: tzinfo, ours: tzinfo) -> Span:
    # "At 3" is a time of their day, which the business's hours say nothing of.
    there = resolve(when.model_copy(update={"zone": None}), converted(now, ours, theirs), USUAL_HOURS, theirs)
    start, end = (moment and converted(moment, theirs, ours) for moment in (there.start, there.end))
    return Span(start, end, None if start == there.start else there.start)


def _filled(when: When, now: datetime, hours: Hours) -> Span:
    """What is left of the day or of its part, between opening and closing."""
    said = resolve(when.model_copy(update={"whole": False}), now, hours)
    if (day := said.start.date() if said.start else when.day) is None:
        return Span()
    first, last = (
        datetime.combine(day, time()) + timedelta(hours=n) for n in _PARTS_OF_DAY[when.part_of_day]
    )
    # On a day that is closed any time will do, for the desk to say that it is.
    shifts = hours.on(day) or [(first, first + _QUARTER)]
    shifts = [(opens, closes) for opens, closes in shifts if opens < last and closes > first] or [
        (first, last)
    ]
    start, end = max(first, shifts[0][0]), said.end or min(last, shifts[-1][1])
    if start < now < end - _QUARTER:
        start = now + (start - now) % _QUARTER
    return Span(said.start or start, end)


def _spans(when: When, clock: ClockTime, now: datetime, zone: tzinfo) -> list[Span]:
    spans = []
    for minutes in starts_of(when, clock):
        (start,) = _moments(when.day, [minutes], now)
        if when.end:
            spans.append(Span(start, start + timedelta(minutes=gap(minutes, when.end))))
        else:
            spans.append(Span(start, None if when.minutes is None else later_by(start, when.minutes, zone)))
    return spans


def _likely(clock: ClockTime, when: When) -> list[int]:
    hinted = reading_in(clock, when.part_of_day)
    return readings(clock) if hinted is None else [hinted]


def _moments(day: date | None, times: list[int], now: datetime) -> list[datetime]:
    midnight = datetime.combine(day or now.date(), time())
    moments = [midnight + timedelta(minutes=minutes) for minutes in times]
    return [each if day or _to_come(each, now) else each + timedelta(days=1) for each in moments]


def _best(spans: list[Span], now: datetime, hours: Hours) -> Span:
    """Of the readings at which the business is open, the next to come; failing that, the likeliest."""
    last_minute = timedelta(minutes=1)
    coming = [
        (bool(span.end and span.end > span.start and not _is_open(span.end - last_minute, hours)), span.start)
        for span in spans
        if span.start and _is_open(span.start, hours) and _to_come(span.start, now)
    ]
    usual = spans[0].start
    if not coming:
        return next((span for span in spans if span.start and _is_open(span.start, hours)), spans[0])
    # Where the business never closes, "at 2" is still not two at night.
    start = min(coming, key=lambda each: (each[1] != usual and each[1].hour < 7, *each))[1]
    return next(span for span in spans if span.start == start)


def _to_come(moment: datetime, now: datetime) -> bool:
    return moment >= now.replace(second=0, microsecond=0)


def _is_open(moment: datetime, hours: Hours) -> bool:
    shifts = hours.on(moment.date() - timedelta(days=1)) + hours.on(moment.date())
    return any(opens <= moment < closes for opens, closes in shifts)
