"""Staff's view of a day, and the times for which they take a room out of use."""

from datetime import date, datetime, time, timedelta
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import Field

from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.business import Location
from frontdesk.domain.errors import Conflict, Invalid, Missing
from frontdesk.domain.records.rooms import Block, Opening, RoomDay, RoomOnDay
from frontdesk.domain.slots import TIME_FORMAT
from frontdesk.mcp_servers.arguments import Day, Name
from frontdesk.mcp_servers.rooms.rules import Time, span
from frontdesk.mcp_servers.rooms.store import (
    BOOKINGS,
    CONFIRMED,
    ROOMS,
    as_booking,
    as_room,
    held_room,
    new_reference,
    store,
)
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

Reason = Annotated[str, Field(min_length=1, max_length=1000)]

_DAY = timedelta(days=1)
_IS_BLOCK = bookings.c.block_reason.is_not(None)
_MOST_NAMED = 5


def list_day(work: Work, day: Day, location: Name | None = None) -> RoomDay:
    """A day's rooms with their opening hours, and every booking and block that touches the day."""
    work.require_staff()
    work.business.check_location(location)
    during = _during(work.midnight(day), work.midnight(day + _DAY))
    there = [
        RoomOnDay(**dict(as_room(row, row.id)), open=_openings(work.business.location(row.location), day))
        for row in work.connection.execute(ROOMS)
        if location in (None, row.location)
    ]
    booked = [
        row for row in work.connection.execute(BOOKINGS.where(during)) if location in (None, row.location)
    ]
    # A room that has been removed is shown, closed, on the days when it still has bookings.
    removed = {row.room_id: row for row in booked if not row.bookable}
    there += [RoomOnDay(**dict(as_room(row, room_id)), open=[]) for room_id, row in removed.items()]
    blocked = sa.select(bookings).where(
        during, _IS_BLOCK, bookings.c.room_id.in_([each.room_id for each in there])
    )
    return RoomDay(
        day=day.isoformat(),
        rooms=there,
        bookings=[as_booking(work, row) for row in booked],
        blocks=[
            _as_block(work, row) for row in work.connection.execute(blocked.order_by(bookings.c.starts_at))
        ],
    )


def block_room(work: Work, room_id: Name, start_time: Time, end_time: Time, reason: Reason) -> Block:
    """Takes a room out of use, at any hours and for any length. Only staff see the reason.

    Bookings in the way must be moved or cancelled first.
    """
    work.require_staff()
    start, end = span(work, start_time, end_time)
    if end <= work.now:
        raise Invalid(f"{end_time} has already passed.", "past")
    held_room(work, room_id)
    in_the_way = sa.select(bookings.c.id).where(_during(start, end), bookings.c.room_id == room_id)
    if taken := work.connection.scalars(in_the_way.order_by(bookings.c.starts_at).limit(_MOST_NAMED)).all():
        raise Conflict(f"{room_id} is taken for part of that time, by {', '.join(taken)}.", "room_taken")
    block_id = new_reference(work, "BL-")
    block = {"id": block_id, "room_id": room_id, "starts_at": start, "ends_at": end, "block_reason": reason}
    store(work, {**block, "status": "confirmed", "made_by": work.caller.key, "created_at": work.now})
    return _as_block(
        work, work.connection.execute(sa.select(bookings).where(bookings.c.id == block_id)).one()
    )


def unblock_room(work: Work, block_id: Name) -> Block:
    """Removes a block, so that the room can be booked for that time again."""
    work.require_staff()
    delete = bookings.delete().where(bookings.c.id == block_id.upper(), _IS_BLOCK)
    row = work.connection.execute(delete.returning(bookings)).first()
    if row is None:
        raise Missing(f'There is no block "{block_id}".', "unknown_block")
    return _as_block(work, row)


def _during(start: datetime, end: datetime) -> sa.ColumnElement[bool]:
    return sa.and_(CONFIRMED, bookings.c.ends_at > start, bookings.c.starts_at < end)


def shifts_on(place: Location, day: date) -> list[tuple[datetime, datetime]]:
    """Cut to the day, with what is left of a shift from the night before."""
    midnight = datetime.combine(day, time())
    shifts = [
        shift for each in (day - _DAY, day) if each not in place.closed for shift in place.hours.on(each)
    ]
    return [
        (max(opens, midnight), min(closes, midnight + _DAY)) for opens, closes in shifts if closes > midnight
    ]


def _openings(place: Location | None, day: date) -> list[Opening]:
    return [
        Opening(start_time=opens.strftime(TIME_FORMAT), end_time=closes.strftime(TIME_FORMAT))
        for opens, closes in (shifts_on(place, day) if place else ())
    ]


def _as_block(work: Work, row: sa.Row[Any]) -> Block:
    times = {"start_time": work.written(row.starts_at), "end_time": work.written(row.ends_at)}
    return Block(block_id=row.id, room_id=row.room_id, reason=row.block_reason, **times)


TOOLS = [Tool(list_day), Tool(block_room, writes=True), Tool(unblock_room, writes=True)]
