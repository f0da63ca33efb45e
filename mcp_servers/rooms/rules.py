"""When a room may be booked, and what it costs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, Self

import sqlalchemy as sa
from pydantic import Field

from frontdesk.domain.business import Location
from frontdesk.domain.errors import Invalid
from frontdesk.domain.records.rooms import LONGEST_SERIES
from frontdesk.mcp_servers.arguments import Day
from frontdesk.mcp_servers.rooms.store import taken_between
from frontdesk.mcp_servers.work import Work

Time = Annotated[str, Field(max_length=40, description="YYYY-MM-DD HH:mm:ss, in the business's zone")]
Days = Annotated[
    list[Day],
    Field(
        min_length=1, max_length=LONGEST_SERIES - 1, description="The further days, at the same clock times"
    ),
]

# "Now" is already past by the time that the person confirms it.
_GRACE = timedelta(minutes=10)


@dataclass(frozen=True)
class Stay:
    """A time that has passed every check that needs no room."""

    start: datetime
    end: datetime

    @classmethod
    def parse(cls, work: Work, start_time: str, end_time: str, moving: sa.Row[Any] | None = None) -> Self:
        """A booking that is under way may keep its start."""
        start, end = span(work, start_time, end_time)
        if has_passed(work, end if moving and moving.starts_at == start else start):
            raise Invalid(f"{start_time} has already passed.", "past")
        rules, length = work.business.bookings, (end - start) / timedelta(minutes=1)
        if length < (minutes := rules.shortest_minutes):
            raise Invalid(f"A booking lasts at least {minutes} minutes.", "too_short", limit=minutes)
        if 0 < (minutes := rules.longest_minutes) < length:
            raise Invalid(f"A booking lasts at most {minutes} minutes.", "too_long", limit=minutes)
        days = rules.days_ahead
        if end > work.now + timedelta(days=days + 1):
            raise Invalid(f"Rooms can be booked up to {days} days ahead.", "too_far", days=days)
        return cls(start, end)

    def is_open(self, work: Work, room: sa.Row[Any]) -> bool:
        place: Location | None = work.business.location(room.location)
        return place is not None and place.is_open(
            work.business.local(self.start), work.business.local(self.end)
        )

    def busy(self, work: Work, taken: Iterable[sa.Row[Any]], moving: sa.Row[Any] | None = None) -> set[str]:
        """The rooms that are not free. The gap is kept from other bookings, and not from blocks."""
        gap = timedelta(minutes=work.business.bookings.gap_minutes)
        found = {
            each.room_id
            for each in taken
            for margin in [timedelta() if each.block_reason else gap]
            if each.starts_at - margin < self.end and each.ends_at + margin > self.start
            if not (moving and each.id == moving.id)
        }
        # Time that it already holds stays its own, though the owner has since asked for a gap.
        is_held = moving and moving.starts_at <= self.start and self.end <= moving.ends_at
        return found - {moving.room_id} if moving and is_held and moving.status == "confirmed" else found

    def nearby(self, work: Work) -> Sequence[sa.Row[Any]]:
        gap = timedelta(minutes=work.business.bookings.gap_minutes)
        return taken_between(work, self.start - gap, self.end + gap)

    def cents(self, room: sa.Row[Any]) -> int | None:
        rate: int | None = room.cents_per_hour
        return None if rate is None else round(rate * ((self.end - self.start) / timedelta(hours=1)))


def repeated(work: Work, start_time: str, end_time: str, days: Sequence[date]) -> dict[date, Stay | Invalid]:
    """The first day and the further ones, each at the same times on the wall clock, or why it cannot be."""
    start, end = map(work.business.local, span(work, start_time, end_time))
    if min(days) <= start.date():
        raise Invalid(f"repeat_on: each day must come after the first, {start.date()}.", field="repeat_on")
    stays: dict[date, Stay | Invalid] = {}
    for day in sorted({start.date(), *days}):
        later = day - start.date()
        try:
            stays[day] = Stay.parse(work, str(start + later), str(end + later))
        except Invalid as refusal:
            if refusal.code not in ("past", "too_far", "clock_change"):
                raise
            stays[day] = refusal
    return stays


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
