"""The details that a message gives about a request."""

from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PlainSerializer

Sentiment = Literal["positive", "neutral", "negative"]
Priority = Literal["low", "medium", "high"]
AccountStatus = Literal["active", "disabled"]
Wish = Literal["largest", "larger", "smallest", "smaller", "cheapest", "other", "any"]

Day = Annotated[date, PlainSerializer(date.isoformat)]
"""A date for the graph's state. Studio would read a plain one back as a list of three numbers."""

TIME_FORMAT = "%Y-%m-%d %H:%M:%S"
"""How slots and tools write a time, always in the business's zone."""

WORKING_NOTES = {"booked_for", "wishes", "unwanted_rooms", "several", "table", "same_customer"}
"""Slots that only steer a job, and are neither reported nor scored."""


class ClockTime(BaseModel, frozen=True):
    hour: int = Field(ge=0, le=24)
    minute: int = Field(0, ge=0, le=59)
    certain: bool = True
    """False for a bare "at 2", which opening hours settle."""


class When(BaseModel, frozen=True):
    """The parts of a time as a person gave them, perhaps over several messages."""

    day: Day | None = None
    start: ClockTime | None = None
    end: ClockTime | None = None
    minutes: int | None = None
    part_of_day: Literal["morning", "afternoon", "evening"] | None = None
    impossible: str | None = None
    """Words that look like a day or time but name none, such as "February 30"."""
    whole: bool = False
    """All of the day, or of `part_of_day`: opening hours give the ends that are missing."""
    days_later: int = 0
    minutes_later: int = 0
    minutes_longer: int = 0
    """These three count from a time given before, and may be negative."""
    day_by: Literal["weekday", "number"] | None = None
    """Set for a bare "Wednesday" or "the 19th", which keeps to the week or month of a day given before."""
    on_24_hours: bool = False
    """The end was written as "22:00", so a start of "8:00" is in the morning."""
    zone: str | None = None
    """That of `day`, `start` and `end`, if one was named: an IANA key, "UTC+08:00", or "" for the desk's."""
    zone_words: str | None = None
    """How they named it, such as "EST"."""

    @property
    def is_shift(self) -> bool:
        return bool(self.days_later or self.minutes_later or self.minutes_longer)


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


class Slots(BaseModel, frozen=True):
    """Each is None where the text does not give it."""

    customer_name: str | None = None
    email: str | None = None
    phone: str | None = None
    location: str | None = None

    rating: int | None = Field(None, ge=1, le=5)
    sentiment: Sentiment | None = None
    topics: list[str] | None = None
    topic_sentiments: dict[str, Sentiment] | None = None
    period: Period | None = None
    subject: str | None = None
    """What an analysis is to be about, if a chat model names it."""

    customer_id: int | None = None
    updates: dict[str, str] | None = None
    """New values for `name`, `email`, `phone` or `account_status`."""
    field: str | None = None
    """The detail that someone wants to change, when they give no new value for it; `other` for a password."""
    same_customer: bool | None = None
    """They say "her" or "this customer"."""
    account_status: AccountStatus | None = None
    with_open_tickets: bool | None = None
    max_results: int | None = None
    ticket_id: int | None = None
    priority_level: Priority | None = None
    assignee: str | None = None
    """Who is to have a ticket: a name, or `me` or `nobody`."""
    comment: str | None = None
    ticket_status: Literal["open", "in_progress", "resolved", "any"] | None = None

    when: When | None = None
    start_time: str | None = None
    end_time: str | None = None
    room_id: str | None = None
    people: int | None = None
    booking_id: str | None = None
    choice: int | None = None
    """A pick from a list that the desk just gave: 1 is the first, -1 the last."""
    wishes: list[Wish] | None = None
    """For a room that is not named, in the order made. Each counts from the room proposed before it."""
    unwanted_rooms: list[str] | None = None
    """As in "any room but Room 1"."""
    booked_for: When | None = None
    """Says which booking is to move, where `when` says to what time."""
    several: bool | None = None
    """They speak of more than one booking: "cancel both", "every Monday"."""
    table: bool | None = None
    """They want a table, not a room."""


class Opinion(BaseModel, frozen=True):
    """What a piece of feedback thinks, overall and of each topic that it mentions."""

    sentiment: Sentiment
    confidence: float
    topics: dict[str, Sentiment] = {}
