"""Takings and occupancy."""

from collections import defaultdict
from datetime import date, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.database.tables.rooms import bookings, rooms
from frontdesk.domain.errors import Invalid
from frontdesk.domain.records.rooms import BookingFigures, RoomUsage, Usage
from frontdesk.mcp_servers.arguments import Day, Name
from frontdesk.mcp_servers.rooms.planning import shifts_on
from frontdesk.mcp_servers.rooms.store import as_room
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

_DAY, _HOUR = timedelta(days=1), timedelta(hours=1)
_MOST_DAYS = 731
_ADDED = [name for name in Usage.model_fields if name != "occupancy"]

Shifts = dict[date, list[tuple[datetime, datetime]]]


def summarize_bookings(
    work: Work, first_day: Day, last_day: Day, location: Name | None = None, room_id: Name | None = None
) -> BookingFigures:
    """Takings and occupancy, in all and by room. A booking's price counts on the day when it starts.

    Occupancy is the share of the opening hours, as they are set now, that is booked.
    """
    work.require_staff()
    work.business.check_location(location)
    if not 0 < (count := (last_day - first_day).days + 1) <= _MOST_DAYS:
        raise Invalid("The last day must be on or after the first, and within two years of it.", "bad_period")
    days, start = [first_day + each * _DAY for each in range(count)], work.midnight(first_day)
    during = bookings.c.ends_at > start, bookings.c.starts_at < work.midnight(last_day + _DAY)
    by_room = defaultdict(list)
    for row in work.connection.execute(sa.select(bookings).where(*during)):
        by_room[row.room_id].append(row)
    shifts = {place.id: {day: shifts_on(place, day) for day in days} for place in work.business.locations}
    used = [
        _usage(work, room, by_room[room.id], shifts[room.location] if room.bookable else {}, start)
        for room in work.connection.execute(sa.select(rooms).order_by(rooms.c.id))
        if (room.bookable or by_room[room.id])
        and location in (None, room.location)
        and room_id in (None, room.id)
    ]
    total = {name: round(sum(getattr(each, name) for each in used), 2) for name in _ADDED}
    taken = sum(each.hours_open * (each.occupancy or 0) for each in used)
    return BookingFigures(
        **total,
        occupancy=_share(taken, total["hours_open"]),
        first_day=first_day.isoformat(),
        last_day=last_day.isoformat(),
        rooms=sorted(used, key=lambda each: -each.hours_booked),
    )


def _usage(
    work: Work, room: sa.Row[Any], rows: list[sa.Row[Any]], shifts: Shifts, since: datetime
) -> RoomUsage:
    held = [row for row in rows if row.status == "confirmed"]
    begun = [row for row in rows if row.starts_at >= since and not row.block_reason]
    kept = [row for row in begun if row.status == "confirmed"]
    fees = sum(row.fee_cents or 0 for row in begun if row.status != "confirmed")
    hours_open = sum((closes - opens) / _HOUR for each in shifts.values() for opens, closes in each)
    hours_open -= sum(_open_hours(work, row, shifts) for row in held if row.block_reason)
    return RoomUsage(
        room=as_room(room, room.id),
        bookings=len(kept),
        hours_booked=round(sum((row.ends_at - row.starts_at) / _HOUR for row in kept), 2),
        hours_open=round(hours_open, 2),
        occupancy=_share(
            sum(_open_hours(work, row, shifts) for row in held if not row.block_reason), hours_open
        ),
        takings=(sum(row.cents or 0 for row in kept) + fees) / 100,
        fees=fees / 100,
        cancellations=len(begun) - len(kept),
        no_shows=sum(row.attendance == "no_show" for row in kept),
    )


def _open_hours(work: Work, row: sa.Row[Any], shifts: Shifts) -> float:
    start, end = work.business.local(row.starts_at), work.business.local(row.ends_at)
    days = (start.date() + each * _DAY for each in range((end.date() - start.date()).days + 1))
    shared = (min(end, closes) - max(start, opens) for day in days for opens, closes in shifts.get(day, ()))
    return sum(max(each / _HOUR, 0) for each in shared)


def _share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole > 0 else None


TOOLS = [Tool(summarize_bookings)]
