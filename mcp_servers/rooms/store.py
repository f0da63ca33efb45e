"""The rows of rooms, bookings and blocks."""

import secrets
from typing import Any

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.tables.rooms import bookings, rooms
from frontdesk.domain.errors import Conflict, Missing
from frontdesk.domain.records.rooms import Booking, Room
from frontdesk.mcp_servers.work import Work

# No 0, O, 1 or I: a reference gets read aloud.
_REFERENCE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
CONFIRMED = bookings.c.status == "confirmed"
ROOMS = sa.select(rooms).where(rooms.c.bookable).order_by(rooms.c.seats, rooms.c.id)
BOOKINGS = (
    sa.select(bookings, *(column for column in rooms.c if column is not rooms.c.id))
    .join_from(bookings, rooms)
    .where(bookings.c.block_reason.is_(None))
    .order_by(bookings.c.starts_at, bookings.c.room_id)
)
_ROOM = ROOMS.where(rooms.c.id == sa.bindparam("room"))
_BOOKING = BOOKINGS.where(bookings.c.id == sa.bindparam("reference"))
_IS_TAKEN = sa.select(bookings.c.id).where(bookings.c.id == sa.bindparam("reference"))
_NEW_BOOKING = bookings.insert()
_CHANGE_BOOKING = bookings.update().where(bookings.c.id == sa.bindparam("reference"))


def as_room(row: sa.Row[Any], room_id: str) -> Room:
    return Room.model_validate(
        {**row._mapping, "room_id": room_id, "price_per_hour": price_of(row.cents_per_hour)}
    )


def as_booking(work: Work, row: sa.Row[Any]) -> Booking:
    times = {"start_time": work.written(row.starts_at), "end_time": work.written(row.ends_at)}
    named = {"booking_id": row.id, "room": as_room(row, row.room_id), "price": price_of(row.cents)}
    return Booking.model_validate({**row._mapping, **times, **named, "has_link": bool(row.link_digest)})


def price_of(cents: int | None) -> float | None:
    return None if cents is None else cents / 100


def held_room(work: Work, room_id: str) -> sa.Row[Any]:
    # Without this queue, PostgreSQL settles two overlapping writes by finding a deadlock.
    lock(work.connection, "rooms")
    room = work.connection.execute(_ROOM, {"room": room_id}).first()
    if room is None:
        raise Missing(f'There is no room "{room_id}".', "unknown_room")
    return room


def store(work: Work, row: dict[str, Any], *, over: str | None = None) -> None:
    """Adds a booking or a block, or changes the one whose reference is `over`."""
    try:
        if over is None:
            work.connection.execute(_NEW_BOOKING, row)
        else:
            work.connection.execute(_CHANGE_BOOKING, {"reference": over, **row})
    except sa.exc.IntegrityError as error:
        if "bookings_overlap" in str(error.orig):
            raise Conflict(
                f"{row['room_id']} is already booked or blocked for part of that time.", "room_taken"
            ) from None
        raise


def new_reference(work: Work, prefix: str) -> str:
    while True:
        reference = prefix + "".join(secrets.choice(_REFERENCE_LETTERS) for _ in range(6))
        if work.connection.scalar(_IS_TAKEN, {"reference": reference}) is None:
            return reference


def find_booking(work: Work, reference: str) -> sa.Row[Any]:
    visible = _BOOKING if work.caller.is_staff else _BOOKING.where(work.own(bookings))
    row = work.connection.execute(visible, {"reference": reference.upper()}).first()
    if row is None:
        raise Missing(f'You have no booking "{reference}".', "unknown_booking")
    return row
