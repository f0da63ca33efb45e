import re
from datetime import date, datetime, time, timedelta
from typing import Any, Self

from pydantic import BaseModel, model_validator

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = timedelta(days=1)
_RANGE = re.compile(r"\s*(\d{1,2})[:：]([0-5]\d)\s*[-–—~]\s*(\d{1,2})[:：]([0-5]\d)\s*")

Shift = tuple[timedelta, timedelta]
"""Opening and closing, counted from midnight. Closing may fall on the next day."""


class Hours(BaseModel, frozen=True):
    """A week's opening hours, written as `"08:00-22:00"` or `{mon-fri = "09:00-12:00, 13:00-18:00"}`."""

    week: tuple[tuple[Shift, ...], ...]

    @model_validator(mode="before")
    @classmethod
    def _from_settings(cls, written: Any) -> Any:
        if isinstance(written, str):
            written = {"mon-sun": written}
        if not isinstance(written, dict) or "week" in written:
            return written
        week: list[tuple[Shift, ...]] = [()] * 7
        for days, shifts in written.items():
            for weekday in _weekdays(days):
                week[weekday] = _shifts(str(shifts))
        return {"week": week}

    @classmethod
    def parse(cls, written: str | dict[str, str]) -> Self:
        return cls.model_validate(written)

    def on(self, day: date) -> list[tuple[datetime, datetime]]:
        """The shifts that open on that day, in local time."""
        midnight = datetime.combine(day, time())
        return [(midnight + opens, midnight + closes) for opens, closes in self.week[day.weekday()]]

    def overlaps(self) -> list[str]:
        """The days on which a shift opens before the one before it, perhaps last night's, has closed."""
        days = []
        for weekday, shifts in enumerate(self.week):
            reached = max((closes - _DAY for _, closes in self.week[weekday - 1]), default=timedelta())
            for opens, closes in shifts:
                days += [WEEKDAYS[weekday]] * (opens < reached)
                reached = max(reached, closes)
        return days

    def written(self, weekday: int) -> str:
        """Such as `08:00–22:00`; empty on a day that is closed."""
        return ", ".join(f"{_clock(opens)}–{_clock(closes)}" for opens, closes in self.week[weekday])


def _weekdays(days: str) -> list[int]:
    names = [name.strip()[:3] for name in days.lower().split("-")]
    if len(names) > 2 or not set(names) <= set(WEEKDAYS):
        raise ValueError(f'"{days}" is not a day or a range of days; write it as "sat" or "mon-fri"')
    first, last = WEEKDAYS.index(names[0]), WEEKDAYS.index(names[-1])
    return [(first + offset) % 7 for offset in range((last - first) % 7 + 1)]


def _shifts(text: str) -> tuple[Shift, ...]:
    if text.strip().lower() == "closed":
        return ()
    shifts = []
    for part in re.split("[,，]", text):
        found = _RANGE.fullmatch(part)
        if not found or int(found[1]) > 23 or (int(found[3]), int(found[4])) > (24, 0):
            raise ValueError(f'"{text}" is not opening hours; write them as "08:00-22:00" or "closed"')
        opens = timedelta(hours=int(found[1]), minutes=int(found[2]))
        closes = timedelta(hours=int(found[3]), minutes=int(found[4]))
        shifts.append((opens, closes if closes > opens else closes + _DAY))
    return tuple(sorted(shifts))


def _clock(since_midnight: timedelta) -> str:
    minutes = int((since_midnight - _DAY if since_midnight > _DAY else since_midnight).total_seconds()) // 60
    return f"{minutes // 60:02}:{minutes % 60:02}"


USUAL_HOURS = Hours.parse("08:00-22:00")
