"""Clock times, and the two things that "at 2" can mean."""

from frontdesk.domain.slots import ClockTime, When
from frontdesk.understanding.grammar.numbers import amount, whole
from frontdesk.understanding.times.days import TIMES

HOUR = 60
HALF_DAY = 12 * HOUR
DAY = 24 * HOUR

_WINDOWS = {"morning": (5, 13), "afternoon": (12, 19), "evening": (17, 25)}


def clock_of(groups: dict[str, str]) -> ClockTime | None:
    """None for a time that no clock shows."""
    named = TIMES.meaning("named_hour", groups["hour"])
    hour = whole(groups["hour"]) if named is None else named
    minute = TIMES.meaning("fraction", groups.get("minute")) or whole(groups.get("minute", "0"))
    if hour > 24 or minute > 59:
        return None
    certain = named is not None or not 1 <= hour <= 12 or groups["hour"].startswith("0")
    if (added := TIMES.meaning("meridiem", groups.get("meridiem"))) is not None and 1 <= hour <= 12:
        hour, certain = hour % 12 + added, True
    total = (hour * HOUR - minute) % DAY if "to" in groups else hour * HOUR + minute
    if not certain and total < HOUR:
        total += HALF_DAY
    return at(total, certain)


def length_of(groups: dict[str, str]) -> int:
    """In minutes."""
    count = amount(groups["count"]) if "count" in groups else 0 if "fraction" in groups else 1
    count += (TIMES.meaning("fraction", groups.get("fraction")) or 0) / HOUR
    unit: int = TIMES.meaning("unit", groups.get("unit")) or (HOUR if "hours" in groups else 1)
    return round(count * unit) + whole(groups.get("minute", "0"))


def at(minutes: int, certain: bool = True) -> ClockTime:
    return ClockTime(hour=minutes // HOUR, minute=minutes % HOUR, certain=certain)


def minutes_of(clock: ClockTime) -> int:
    return clock.hour * HOUR + clock.minute


def readings(clock: ClockTime) -> list[int]:
    """What it may mean in minutes from midnight, the likelier first: daytime, from 7:00 to 18:59."""
    if clock.certain or not 1 <= clock.hour <= 12:
        return [minutes_of(clock)]
    early = minutes_of(clock)
    return [early, early + HALF_DAY] if clock.hour >= 7 else [early + HALF_DAY, early]


def reading_in(clock: ClockTime, part_of_day: str | None) -> int | None:
    """The reading that falls in that part of the day, if one does."""
    first, last = _WINDOWS.get(part_of_day or "", (0, 0))
    return next((each for each in readings(clock) if first * HOUR <= each < last * HOUR), None)


def starts_of(when: When, start: ClockTime) -> list[int]:
    """The readings of a start that its part of the day and its end leave open, the likelier first."""
    if (hinted := reading_in(start, when.part_of_day)) is not None:
        return [hinted]
    both = readings(start)
    if not (end := when.end) or not end.certain:
        return both
    # "7 to 8 pm" starts at the last 7 before its end. "3 to 2 pm" is a slip, and starts at no dawn.
    fitting = [
        each for each in both if gap(each, end) > 0 and (each >= 5 * HOUR or gap(each, end) <= 8 * HOUR)
    ]
    return [(min if when.on_24_hours else max)(fitting, default=both[0])]


def settled_by(clock: ClockTime, part: str) -> ClockTime:
    """The time, when a part of the day is written right beside it."""
    if not 1 <= clock.hour <= 12:
        return clock
    hour = clock.hour
    if part == "dawn":
        hour %= 12
    elif part == "noon":
        hour += 12 if hour < 6 else 0
    elif part == "afternoon":
        hour = hour % 12 + 12
    elif part == "evening":
        hour += 12 if hour >= 4 else 0
    return ClockTime(hour=hour, minute=clock.minute)


def gap(start: int, end: ClockTime) -> int:
    """Minutes from a start to an end; negative when the end comes first."""
    length = minutes_of(end) - start
    if len(readings(end)) > 1:
        # "3 to 2" is a slip far more often than it is eleven hours.
        length %= HALF_DAY
        return length - HALF_DAY if length > 10 * HOUR else length
    overnight = minutes_of(end) == 0 or (start >= 17 * HOUR and minutes_of(end) <= 8 * HOUR)
    return length + DAY if length < 0 and overnight else length
