"""The `rooms` server."""

import secrets
from datetime import timedelta
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import Field

from database.engine import lock
from database.tables.rooms import bookings, rooms
from domain.errors import Conflict, Invalid, Missing
from domain.records import Booking, BookingList, IdleRoom, IdleRooms, Room, Rooms
from mcp_servers.arguments import Count, Day, Email, Name, Number, Phone, check_location
from mcp_servers.customers import fetch_customer
from mcp_servers.room_rules import Stay, closed, has_passed, seating
from mcp_servers.server import BuiltIn, Tool
from mcp_servers.work import Work

Time = Annotated[str, Field(max_length=40, description="YYYY-MM-DD HH:mm:ss, in the business's zone")]

# No 0, O, 1 or I: a reference gets read aloud.
_REFERENCE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
_CONFIRMED = bookings.c.status == "confirmed"
_ROOMS = sa.select(rooms).where(rooms.c.bookable).order_by(rooms.c.seats, rooms.c.id)
BOOKINGS = (
    sa.select(bookings, *(column for column in rooms.c if column is not rooms.c.id))
    .join_from(bookings, rooms)
    .order_by(bookings.c.starts_at, bookings.c.room_id)
)


def list_rooms(work: Work) -> Rooms:
    """Every room, with its location, seats and price."""
    return Rooms(rooms=[as_room(row, row.id) for row in work.connection.execute(_ROOMS)])


def list_idle_meeting_rooms(
    work: Work,
    start_time: Time,
    end_time: Time,
    location: Name | None = None,
    people: Number | None = None,
    moving: Name | None = None,
) -> IdleRooms:
    """The rooms that are open, free and large enough. `moving` names a booking whose time counts as free."""
    check_location(work, location)
    stay = Stay.parse(work, start_time, end_time)
    there = [room for room in work.connection.execute(_ROOMS) if location in (None, room.location)]
    if not there:
        raise Missing("There are no meeting rooms there.", "no_rooms")
    fitting = seating(there, people)
    if not any(stay.is_open(work, room) for room in fitting):
        raise closed(work, stay, fitting[0].location)
    day = timedelta(days=1)
    nearby = sa.select(bookings).where(
        _CONFIRMED, bookings.c.ends_at > stay.start - day, bookings.c.starts_at < stay.end + day
    )
    moved = _booking(work, moving).id if moving else None
    taken = [each for each in work.connection.execute(nearby) if each.id != moved]

    def idle(during: Stay) -> list[sa.Row[Any]]:
        busy = {each.room_id for each in taken if each.starts_at < during.end and each.ends_at > during.start}
        return [room for room in fitting if room.id not in busy and during.is_open(work, room)]

    found = [
        IdleRoom(**as_room(room, room.id).model_dump(), price=_price(stay.cents(room))) for room in idle(stay)
    ]
    nearest = None if found else next((other for other in _same_day(work, stay) if idle(other)), None)
    return IdleRooms(
        start_time=work.written(stay.start),
        end_time=work.written(stay.end),
        rooms=found,
        nearest_start=work.written(nearest.start) if nearest else None,
    )


def book_meeting_room(
    work: Work,
    room_id: Name,
    start_time: Time,
    end_time: Time,
    people: Number | None = None,
    customer_name: Name | None = None,
    email: Email | None = None,
    phone: Phone | None = None,
    customer_id: Number | None = None,
) -> Booking:
    """Books a room. A visitor gives a name, and a phone number or e-mail address, if the business asks."""
    placed = _placed(work, room_id, start_time, end_time, people)
    if customer_id := customer_id or work.caller.customer_id:
        account = fetch_customer(work, customer_id)
        customer_name = customer_name or account.name
    elif work.caller.role == "visitor":
        _admit_visitor(work, customer_name, email, phone)
    reference = _new_reference(work)
    who = {"customer_id": customer_id, "customer_name": customer_name, "email": email, "phone": phone}
    row = {"id": reference, "status": "confirmed", "made_by": work.caller.key, "created_at": work.now}
    _store(work, bookings.insert().values(**row, **placed, **who), room_id)
    return as_booking(work, _booking(work, reference))


def move_booking(
    work: Work,
    booking_id: Name,
    room_id: Name,
    start_time: Time,
    end_time: Time,
    people: Number | None = None,
) -> Booking:
    """Moves a booking to another time or room. A move that fails keeps the booking as it was."""
    booking = _standing(work, booking_id)
    placed = _placed(work, room_id, start_time, end_time, people or booking.people)
    _store(work, bookings.update().where(bookings.c.id == booking.id).values(placed), room_id)
    return as_booking(work, _booking(work, booking.id))


def list_bookings(work: Work, day: Day | None = None, max_results: Count = 50) -> BookingList:
    """The caller's bookings that have not ended, or those on one day; for staff, everyone's."""
    wanted = [
        _CONFIRMED,
        work.visible(bookings),
        bookings.c.ends_at > (work.midnight(day) if day else work.now),
    ]
    if day:
        wanted.append(bookings.c.starts_at < work.midnight(day + timedelta(days=1)))
    total = work.connection.execute(sa.select(sa.func.count()).select_from(bookings).where(*wanted))
    rows = work.connection.execute(BOOKINGS.where(*wanted).limit(max_results))
    return BookingList(total=total.scalar_one(), bookings=[as_booking(work, row) for row in rows])


def cancel_booking(work: Work, booking_id: Name) -> Booking:
    """Cancels a booking, by its reference."""
    booking = _standing(work, booking_id)
    work.connection.execute(bookings.update().where(bookings.c.id == booking.id).values(status="cancelled"))
    return as_booking(work, _booking(work, booking.id))


def set_rooms(work: Work) -> None:
    """Makes the table match the settings. A room that has left them keeps its bookings but takes no more."""
    lock(work.connection, "rooms")
    stored = set(work.connection.scalars(sa.select(rooms.c.id)))
    work.connection.execute(rooms.update().values(bookable=False))
    for room in work.business.rooms:
        cents = None if room.price_per_hour is None else int(room.price_per_hour * 100)
        row = {**room.model_dump(exclude={"price_per_hour"}), "cents_per_hour": cents, "bookable": True}
        change = rooms.update().where(rooms.c.id == room.id) if room.id in stored else rooms.insert()
        work.connection.execute(change.values(row))


def as_room(row: sa.Row[Any], room_id: str) -> Room:
    return Room.model_validate(
        {**row._mapping, "room_id": room_id, "price_per_hour": _price(row.cents_per_hour)}
    )


def as_booking(work: Work, row: sa.Row[Any]) -> Booking:
    times = {"start_time": work.written(row.starts_at), "end_time": work.written(row.ends_at)}
    named = {"booking_id": row.id, "room": as_room(row, row.room_id), "price": _price(row.cents)}
    return Booking.model_validate({**row._mapping, **times, **named})


def _price(cents: int | None) -> float | None:
    return None if cents is None else cents / 100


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


def _placed(work: Work, room_id: str, start_time: str, end_time: str, people: int | None) -> dict[str, Any]:
    stay = Stay.parse(work, start_time, end_time)
    # Without this queue, PostgreSQL settles two overlapping writes by finding a deadlock.
    lock(work.connection, "rooms")
    room = work.connection.execute(_ROOMS.where(rooms.c.id == room_id)).first()
    if room is None:
        raise Missing(f'There is no room "{room_id}".', "unknown_room")
    seating([room], people)
    if not stay.is_open(work, room):
        raise closed(work, stay, room.location)
    return {
        "room_id": room.id,
        "starts_at": stay.start,
        "ends_at": stay.end,
        "people": people,
        "cents": stay.cents(room),
    }


def _store(work: Work, change: sa.Executable, room_id: str) -> None:
    try:
        work.connection.execute(change)
    except sa.exc.IntegrityError as error:
        if "bookings_overlap" in str(error.orig):
            raise Conflict(f"{room_id} is already booked for part of that time.", "room_taken") from None
        raise


def _admit_visitor(work: Work, name: str | None, email: str | None, phone: str | None) -> None:
    if work.business.bookings.require_contact and not (name and (email or phone)):
        raise Invalid(
            "A visitor's booking needs a name, and a phone number or e-mail address.", "contact_required"
        )
    held = sa.select(sa.func.count()).where(_CONFIRMED, work.own(bookings), bookings.c.ends_at > work.now)
    limit = work.business.limits.visitor_bookings
    if work.connection.execute(held).scalar_one() >= limit:
        raise Conflict(f"A visitor may hold {limit} bookings at a time.", "too_many_bookings", limit=limit)


def _new_reference(work: Work) -> str:
    while True:
        reference = "BK-" + "".join(secrets.choice(_REFERENCE_LETTERS) for _ in range(6))
        if work.connection.scalar(sa.select(bookings.c.id).where(bookings.c.id == reference)) is None:
            return reference


def _booking(work: Work, reference: str) -> sa.Row[Any]:
    row = work.connection.execute(
        BOOKINGS.where(bookings.c.id == reference.upper(), work.visible(bookings))
    ).first()
    if row is None:
        raise Missing(f'You have no booking "{reference}".', "unknown_booking")
    return row


def _standing(work: Work, reference: str) -> sa.Row[Any]:
    lock(work.connection, "rooms")
    booking = _booking(work, reference)
    if booking.status != "confirmed" or booking.ends_at <= work.now:
        raise Conflict(f"Booking {booking.id} is already cancelled or over.", "booking_over")
    return booking


SERVER = BuiltIn(
    "rooms",
    [
        Tool(list_rooms),
        Tool(list_idle_meeting_rooms),
        Tool(book_meeting_room, writes=True),
        Tool(move_booking, writes=True),
        Tool(list_bookings),
        Tool(cancel_booking, writes=True),
    ],
)
