"""A later message adds to an earlier one's time, or corrects it."""

from domain.slots import ClockTime, When
from language.times.clocks import HOUR, at, gap, reading_in, readings


def merge(earlier: When | None, later: When | None) -> When | None:
    if earlier is None:
        return later
    later = later or When()
    start, end, minutes = earlier.start, earlier.end, earlier.minutes
    part = later.part_of_day or earlier.part_of_day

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
        moved = reading_in(other, part)
        start, end, minutes = None if moved is None else at(moved), None, _length(earlier)

    if later.end or later.minutes is not None:
        end, minutes = later.end, later.minutes
    merged = When(
        day=later.day or earlier.day,
        start=start,
        end=end,
        minutes=minutes,
        part_of_day=part,
        impossible=later.impossible,
    )
    return None if merged == When() else merged


def _start_of(when: When, start: ClockTime) -> int:
    if (hinted := reading_in(start, when.part_of_day)) is not None:
        return hinted
    if (end := when.end) and end.certain:
        return min(readings(start), key=lambda each: abs(gap(each, end) - 4 * HOUR))
    # Few desks are open at seven in the morning.
    return max(readings(start)) if start.hour == 7 else readings(start)[0]


def _length(when: When) -> int | None:
    """None also for an end before the start, which is not worth keeping."""
    if when.start and when.end:
        length = gap(_start_of(when, when.start), when.end)
        return length if length > 0 else None
    return when.minutes
