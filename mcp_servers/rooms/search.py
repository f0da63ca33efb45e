"""Finds the rooms that are free."""

from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.errors import Missing
from frontdesk.domain.records.rooms import IdleRoom, IdleRooms, Rooms
from frontdesk.mcp_servers.arguments import Name, Number
from frontdesk.mcp_servers.rooms.rules import Stay, Time, closed, has_passed, seating
from frontdesk.mcp_servers.rooms.store import CONFIRMED, ROOMS, as_room, find_booking, price_of
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

_BETWEEN = sa.select(bookings.c.id, bookings.c.room_id, bookings.c.starts_at, bookings.c.ends_at).where(
    CONFIRMED, bookings.c.ends_at > sa.bindparam("start"), bookings.c.starts_at < sa.bindparam("end")
)


def list_rooms(work: Work) -> Rooms:
    """Every room, with its location, seats and price."""
    return Rooms(rooms=[as_room(row, row.id) for row in work.connection.execute(ROOMS)])


def list_idle_meeting_rooms(
    work: Work,
    start_time: Time,
    end_time: Time,
    location: Name | None = None,
    people: Number | None = None,
    moving: Name | None = None,
) -> IdleRooms:
    """The rooms that are open, free and large enough. `moving` names a booking whose time counts as free."""
    work.business.check_location(location)
    stay = Stay.parse(work, start_time, end_time)
    there = [room for room in work.connection.execute(ROOMS) if location in (None, room.location)]
    if not there:
        raise Missing("There are no meeting rooms there.", "no_rooms")
    fitting = seating(there, people)
    if not any(stay.is_open(work, room) for room in fitting):
        raise closed(work, stay, fitting[0].location)
    day = timedelta(days=1)
    nearby = work.connection.execute(_BETWEEN, {"start": stay.start - day, "end": stay.end + day}).all()
    moved = find_booking(work, moving).id if moving else None
    taken = [each for each in nearby if each.id != moved]

    def idle(during: Stay) -> list[sa.Row[Any]]:
        busy = {each.room_id for each in taken if each.starts_at < during.end and each.ends_at > during.start}
        return [room for room in fitting if room.id not in busy and during.is_open(work, room)]

    found = [
        IdleRoom(**as_room(room, room.id).model_dump(), price=price_of(stay.cents(room)))
        for room in idle(stay)
    ]
    nearest = None if found else next((other for other in _same_day(work, stay) if idle(other)), None)
    return IdleRooms(
        start_time=work.written(stay.start),
        end_time=work.written(stay.end),
        rooms=found,
        nearest_start=work.written(nearest.start) if nearest else None,
    )


def _same_day(work: Work, stay: Stay) -> list[Stay]:
    """Stays of the same length on that day, the closest first."""
    shifts = [sign * step * timedelta(minutes=30) for step in range(1, 48) for sign in (1, -1)]
    day = work.business.local(stay.start).date()
    others = [Stay(stay.start + shift, stay.end + shift) for shift in shifts]
    return [
        each
        for each in others
        if work.business.local(each.start).date() == day and not has_passed(work, each.start)
    ]


TOOLS = [Tool(list_rooms, quick=True), Tool(list_idle_meeting_rooms, quick=True)]
