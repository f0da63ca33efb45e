"""The rows of rooms, bookings and blocks."""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.tables.rooms import bookings, rooms
from frontdesk.domain.caller import LINK_HOLDER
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

_START, _END = (sa.bindparam(name, type_=bookings.c.ends_at.type) for name in ("start", "end"))
_later = bookings.alias("later")
# A room's bookings never overlap, so of those that end after a time, only the first can have begun by then.
# Asked this way, both halves read a few rows by index, however many bookings are still to come.
_NEXT_TO_END = (
    sa.select(_later.c.id)
    .where(_later.c.room_id == rooms.c.id, _later.c.status == "confirmed", _later.c.ends_at > _END)
    .order_by(_later.c.ends_at)
    .limit(1)
    .correlate(rooms)
    .scalar_subquery()
)
_SPANS = sa.select(*bookings.c["id", "room_id", "starts_at", "ends_at", "block_reason"])
_BETWEEN = sa.union_all(
    _SPANS.where(CONFIRMED, bookings.c.ends_at > _START, bookings.c.ends_at <= _END),
    _SPANS.where(bookings.c.id.in_(sa.select(_NEXT_TO_END).select_from(rooms)), bookings.c.starts_at < _END),
)


def as_room(row: sa.Row[Any], room_id: str) -> Room:
    return Room.model_validate(
        {**row._mapping, "room_id": room_id, "price_per_hour": price_of(row.cents_per_hour)}
    )


def as_booking(work: Work, row: sa.Row[Any]) -> Booking:
    times = {"start_time": work.written(row.starts_at), "end_time": work.written(row.ends_at)}
    named = {"booking_id": row.id, "room": as_room(row, row.room_id), "price": price_of(row.cents)}
    fee = (
        {"fee_if_cancelled": price_of(late_fee(work, row))}
        if row.status == "confirmed"
        else {"fee": price_of(row.fee_cents)}
    )
    state = {"has_link": bool(row.link_digest), "attendance": row.attendance or "expected"}
    return Booking.model_validate({**row._mapping, **times, **named, **fee, **state})


def late_fee(work: Work, row: sa.Row[Any]) -> int | None:
    """In cents: what it costs the guest to cancel now."""
    rules = work.business.bookings
    is_late = work.now > row.starts_at - timedelta(hours=rules.cancel_notice_hours)
    fee = round((row.cents or 0) * rules.late_cancel_percent / 100) if is_late else 0
    return max(fee, row.fee_cents or 0) or None


def by_staff(work: Work) -> bool:
    return work.caller.is_staff and work.caller != LINK_HOLDER


def taken_between(work: Work, start: datetime, end: datetime) -> Sequence[sa.Row[Any]]:
    """Every room's bookings and blocks that touch that time."""
    return work.connection.execute(_BETWEEN, {"start": start, "end": end}).all()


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


def standing(work: Work, reference: str) -> sa.Row[Any]:
    """One that can still be changed. It stays as it is until the transaction ends."""
    lock(work.connection, "rooms")
    booking = find_booking(work, reference)
    if booking.status != "confirmed" or booking.ends_at <= work.now:
        raise Conflict(f"Booking {booking.id} is already cancelled or over.", "booking_over")
    return booking


def changed(work: Work, reference: str, **values: Any) -> sa.Row[Any]:
    store(work, values, over=reference)
    return work.connection.execute(_BOOKING, {"reference": reference}).one()
