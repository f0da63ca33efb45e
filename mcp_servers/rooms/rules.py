"""When a room may be booked, and what it costs."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Self

import sqlalchemy as sa
from pydantic import Field

from frontdesk.domain.business import Location
from frontdesk.domain.errors import Invalid
from frontdesk.mcp_servers.work import Work

Time = Annotated[str, Field(max_length=40, description="YYYY-MM-DD HH:mm:ss, in the business's zone")]

# "Now" is already past by the time that the person confirms it.
_GRACE = timedelta(minutes=10)


@dataclass(frozen=True)
class Stay:
    """A time that has passed every check that needs no room."""

    start: datetime
    end: datetime

    @classmethod
    def parse(cls, work: Work, start_time: str, end_time: str) -> Self:
        start, end = span(work, start_time, end_time)
        if has_passed(work, start):
            raise Invalid(f"{start_time} has already passed.", "past")
        days = work.business.bookings.days_ahead
        if end > work.now + timedelta(days=days + 1):
            raise Invalid(f"Rooms can be booked up to {days} days ahead.", "too_far", days=days)
        return cls(start, end)

    def is_open(self, work: Work, room: sa.Row[Any]) -> bool:
        place: Location | None = work.business.location(room.location)
        return place is not None and place.is_open(
            work.business.local(self.start), work.business.local(self.end)
        )

    def cents(self, room: sa.Row[Any]) -> int | None:
        rate: int | None = room.cents_per_hour
        return None if rate is None else round(rate * ((self.end - self.start) / timedelta(hours=1)))


def span(work: Work, start_time: str, end_time: str) -> tuple[datetime, datetime]:
    start, end = _moment(work, "start_time", start_time), _moment(work, "end_time", end_time)
    if end <= start:
        raise Invalid(f"The end ({end_time}) must be after the start ({start_time}).", "end_before_start")
    return start, end


def has_passed(work: Work, start: datetime) -> bool:
    return start < work.now - _GRACE


def seating(rooms: list[sa.Row[Any]], people: int | None) -> list[sa.Row[Any]]:
    fitting = [room for room in rooms if room.seats >= (people or 1)]
    if not fitting:
        seats = max(room.seats for room in rooms)
        raise Invalid(
            f"{people} people need more than the {seats} seats there are.", "too_many_people", seats=seats
        )
    return fitting


def closed(work: Work, stay: Stay, location: str) -> Invalid:
    place, day = work.business.location(location), work.business.local(stay.start).date()
    hours = "" if place is None or day in place.closed else place.hours.written(day.weekday())
    state = f"open {hours}" if hours else "closed"
    return Invalid(
        f"{place.name if place else location} is {state} on {day}.", "closed", location=location, hours=hours
    )


def _moment(work: Work, field: str, written: str) -> datetime:
    try:
        moment = datetime.fromisoformat(written).replace(microsecond=0)
    except ValueError:
        moment = None
    if moment is None or len(written) < len("2027-01-05 09") or not 1970 < moment.year < 3000:
        raise Invalid(f'{field}: "{written}" is not a time; write it as 2027-01-05 09:00:00.', field=field)
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=work.business.timezone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise Invalid(f"The clocks change at {written}, so it is skipped or comes twice.", "clock_change")
    return moment.astimezone(UTC)
