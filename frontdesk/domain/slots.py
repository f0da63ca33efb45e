"""The types that slots and tools share: times, periods, sentiments and the like."""

import re
from datetime import date, timedelta
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, PlainSerializer, WithJsonSchema, model_validator
from pydantic.json_schema import SkipJsonSchema

Sentiment = Literal["positive", "neutral", "negative"]
Priority = Literal["low", "medium", "high"]
AccountStatus = Literal["active", "disabled"]
Wish = Literal["largest", "larger", "smallest", "smaller", "cheapest", "other", "any"]

Day = Annotated[date, PlainSerializer(date.isoformat)]
"""A date for the graph's state. Studio would read a plain one back as a list of three numbers."""

TIME_FORMAT = "%Y-%m-%d %H:%M:%S"
"""How slots and tools write a time, always in the business's zone."""


class ClockTime(BaseModel, frozen=True):
    hour: int = Field(ge=0, le=24)
    minute: int = Field(0, ge=0, le=59)
    certain: bool = True
    """False for a bare "at 2", which opening hours settle."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        if not (found := re.fullmatch(r"(\d\d?):(\d\d)(:00)?", given.strip())):
            raise ValueError("write it as HH:MM, on the 24-hour clock")
        return {"hour": found[1], "minute": found[2]}


_Clock = Annotated[ClockTime | None, WithJsonSchema({"type": "string", "description": "HH:MM"})]


class When(BaseModel, frozen=True):
    """The parts of a time as a person gave them, perhaps over several messages."""

    day: Day | None = None
    start: _Clock = None
    end: _Clock = None
    minutes: int | None = Field(None, description="The length, in place of end")
    part_of_day: Literal["morning", "afternoon", "evening"] | None = None
    impossible: SkipJsonSchema[str | None] = None
    """Words that look like a day or time but name none, such as "February 30"."""
    whole: bool = Field(False, description="All of the day, or of part_of_day")
    days_later: SkipJsonSchema[int] = 0
    minutes_later: SkipJsonSchema[int] = 0
    minutes_longer: SkipJsonSchema[int] = 0
    """These three count from a time given before, and may be negative."""
    day_by: SkipJsonSchema[Literal["weekday", "number"] | None] = None
    """Set for a bare "Wednesday" or "the 19th", which keeps to the week or month of a day given before."""
    on_24_hours: SkipJsonSchema[bool] = False
    """The end was written as "22:00", so a start of "8:00" is in the morning."""
    zone: str | None = Field(None, description="IANA, only if they name one")
    """That of `day`, `start` and `end`, if one was named: an IANA key, "UTC+08:00", or "" for the desk's."""
    zone_words: SkipJsonSchema[str | None] = None
    """How they named it, such as "EST"."""

    @property
    def is_shift(self) -> bool:
        return bool(self.days_later or self.minutes_later or self.minutes_longer)

    def falls_on(self, day: date) -> bool:
        """Said of what is booked, a bare "Thursday" or "the 14th" is any such day."""
        if self.day is None or self.day == day:
            return True
        if self.day_by == "weekday":
            return self.day.weekday() == day.weekday()
        return self.day_by == "number" and self.day.day == day.day


class Period(BaseModel, frozen=True):
    """The days that an analysis covers, both ends included."""

    first: Day
    last: Day

    def before(self) -> "Period":
        """As many calendar months, if it is whole ones; the weekend before a weekend; else as many days."""
        first, end, day = self.first, self.last + timedelta(days=1), timedelta(days=1)
        if first.day == end.day == 1:
            months = (end.year - first.year) * 12 + end.month - first.month
            year, month = divmod(first.year * 12 + first.month - 1 - months, 12)
            return Period(first=date(max(year, 1), month + 1, 1), last=first - day)
        back = 7 * day if (first.weekday(), end - first) == (5, 2 * day) else end - first
        return Period(first=first - back, last=self.last - back)


class Opinion(BaseModel, frozen=True):
    """What a piece of feedback thinks, overall and of each topic that it mentions."""

    sentiment: Sentiment
    confidence: float
    topics: dict[str, Sentiment] = {}
