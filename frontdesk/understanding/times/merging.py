"""A later message adds to an earlier one's time, or corrects it."""

from datetime import date, timedelta

from frontdesk.domain.slots import ClockTime, When
from frontdesk.understanding.times.clocks import HOUR, at, gap, reading_in, starts_of
from frontdesk.understanding.times.shifts import moved, on_its_day


def merge(earlier: When | None, later: When | None) -> When | None:
    if earlier is None:
        return later
    later = later or When()
    start, end, minutes = earlier.start, earlier.end, earlier.minutes
    part = later.part_of_day or earlier.part_of_day

    if later.whole:
        # After "at 2", "all afternoon" is the length. After "2 to 3" it takes the place of both.
        start = start if end is None and minutes is None else None
        earlier, end, minutes = earlier.model_copy(update={"start": start}), None, None
        part = later.part_of_day

    if later.start:
        if start:
            end, minutes = None, _length(earlier)
            if not later.part_of_day and _start_of(earlier, start) >= 17 * HOUR:
                part = "evening"  # After "7 pm", "make it 8" is not the morning.
        start = later.start
        if reading_in(start, part) is None:
            part = later.part_of_day
    elif later.part_of_day and start and reading_in(start, part) is None:
        # "In the evening" turns 8 am into 8 pm, but leaves nothing of 2 pm except its length.
        other = ClockTime(hour=start.hour % 12 or 12, minute=start.minute, certain=False)
        turned = reading_in(other, part)
        start, end, minutes = None if turned is None else at(turned), None, _length(earlier)

    if later.end or later.minutes is not None:
        end, minutes = later.end, later.minutes
    day, no_such_day = _day(earlier, later)
    zoned = earlier if later.zone is None else later
    merged = When(
        day=day,
        day_by=None if earlier.day and not earlier.day_by else (later if later.day else earlier).day_by,
        on_24_hours=bool(end) and (later if later.end else earlier).on_24_hours,
        zone=zoned.zone,
        zone_words=zoned.zone_words,
        start=start,
        end=end,
        minutes=minutes,
        part_of_day=part,
        impossible=later.impossible or no_such_day,
        whole=later.whole or (earlier.whole and later.minutes is None),
        # A shift that still waits for something to count from gives way to a time said outright.
        days_later=later.days_later + (0 if later.day else earlier.days_later),
        minutes_later=later.minutes_later + (0 if later.start else earlier.minutes_later),
        minutes_longer=later.minutes_longer + (0 if later.end or later.minutes else earlier.minutes_longer),
    )
    return None if merged == When() else shifted(merged)


def shifted(when: When) -> When:
    """With each shift made that has something to count from."""
    if when.minutes_longer and (length := _length(when)):
        longer = {"end": None, "minutes": length + when.minutes_longer, "minutes_longer": 0}
        when = when.model_copy(update=longer)
    if when.minutes_later and when.start:
        when = moved(when, _start_of(when, when.start), _length(when))
    return on_its_day(when)


def _day(earlier: When, later: When) -> tuple[date | None, str | None]:
    """The day, or else the date that no calendar has. A bare one keeps to the week or month, unless past."""
    if not (earlier.day and later.day and later.day_by):
        return later.day or earlier.day, None
    try:
        if later.day_by == "weekday":
            near = earlier.day + timedelta(days=later.day.weekday() - earlier.day.weekday())
        else:
            near = earlier.day.replace(day=later.day.day)
    except (ValueError, OverflowError):
        return earlier.day, f"{earlier.day:%Y-%m}-{later.day.day}"
    return max(near, later.day), None


def _start_of(when: When, start: ClockTime) -> int:
    starts = starts_of(when, start)
    # Few desks are open at seven in the morning.
    return max(starts) if start.hour == 7 else starts[0]


def _length(when: When) -> int | None:
    """None also for an end before the start, which is not worth keeping."""
    if when.start and when.end:
        length = gap(_start_of(when, when.start), when.end)
        return length if length > 0 else None
    return when.minutes
