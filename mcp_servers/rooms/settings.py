"""Stores the rooms that the settings list, and tells staff of each booking that a change strands."""

from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.tables.rooms import bookings, rooms
from frontdesk.database.tables.workflows import alerts
from frontdesk.domain.records.rooms import Booking
from frontdesk.mcp_servers.rooms.notices import alert
from frontdesk.mcp_servers.rooms.store import BOOKINGS, CONFIRMED, as_booking
from frontdesk.mcp_servers.work import Work

Cause = Literal["removed", "closed", "too_small", "moved"]


@dataclass(frozen=True)
class Stranded:
    booking: Booking
    cause: Cause

    @property
    def key(self) -> str:
        booking = self.booking
        return f"stranded {booking.booking_id} {booking.room.room_id} {booking.start_time} {self.cause}"


def set_rooms(work: Work) -> None:
    """Makes the table match the settings. A room that has left them keeps its bookings but takes no more."""
    lock(work.connection, "rooms")
    _alert_stranded(work)
    stored = set(work.connection.scalars(sa.select(rooms.c.id)))
    work.connection.execute(rooms.update().values(bookable=False))
    for room in work.business.rooms:
        cents = None if room.price_per_hour is None else int(room.price_per_hour * 100)
        row = {**room.model_dump(exclude={"price_per_hour"}), "cents_per_hour": cents, "bookable": True}
        change = rooms.update().where(rooms.c.id == room.id) if room.id in stored else rooms.insert()
        work.connection.execute(change.values(row))


def stranded_bookings(work: Work) -> list[Stranded]:
    """Under `work.business`. A room has moved if the stored one, which guests were told of, is elsewhere."""
    business, found = work.business, []
    listed = {room.id: room for room in business.rooms}
    for row in work.connection.execute(BOOKINGS.where(CONFIRMED, bookings.c.ends_at > work.now)).all():
        room = listed.get(row.room_id)
        place = room and business.location(room.location)
        if not (room and place):
            causes: dict[Cause, bool] = {"removed": True}
        else:
            causes = {
                "closed": not place.is_open(business.local(row.starts_at), business.local(row.ends_at)),
                "too_small": (row.people or 1) > room.seats,
                "moved": room.location != row.location,
            }
        found += [Stranded(as_booking(work, row), cause) for cause, holds in causes.items() if holds]
    return found


def _alert_stranded(work: Work) -> None:
    """Once for each. An alert whose cause has gone is withdrawn, and comes again if the cause does."""
    found = stranded_bookings(work)
    standing = alerts.c.kind == "booking_stranded", alerts.c.once.is_not(None)
    keys = {each.key for each in found}
    for row in work.connection.execute(alerts.select().where(*standing)).all():
        if row.once not in keys:
            work.connection.execute(alerts.delete().where(alerts.c.id == row.id))
    for each in found:
        # A move shows only until the room is stored, so its alert must outlast its cause.
        once = None if each.cause == "moved" else each.key
        alert(work, "booking_stranded", each.booking, once=once, cause=each.cause)
