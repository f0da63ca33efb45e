"""Makes, moves, lists and cancels bookings."""

import re
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.access.links import digest_of, new_link_key
from frontdesk.access.networks import network_of
from frontdesk.database.engine import lock
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.contacts import same_contact
from frontdesk.domain.errors import Conflict, Invalid, Missing
from frontdesk.domain.records.rooms import Booking, BookingList, LinkedBooking, NewBooking, Placement
from frontdesk.locales import Language
from frontdesk.mcp_servers.arguments import Count, Day, Email, Name, Number, Phone
from frontdesk.mcp_servers.customers import fetch_customer
from frontdesk.mcp_servers.rooms.notices import alert, mail_link, mailing
from frontdesk.mcp_servers.rooms.rules import Stay, Time, closed, seating
from frontdesk.mcp_servers.rooms.store import (
    BOOKINGS,
    CONFIRMED,
    as_booking,
    find_booking,
    held_room,
    new_reference,
    store,
)
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work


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
    language: Language | None = None,
    *,
    mail_links_to: str | None,
) -> NewBooking:
    """Books a room. A visitor gives a name, and a phone number or e-mail address, if the business asks.

    A booking that is on no account gets a private link, mailed to `email` in `language` if mail is set up.
    """
    placed = _placed(work, room_id, start_time, end_time, people)
    network = None
    if customer_id := customer_id or work.caller.customer_id:
        account = fetch_customer(work, customer_id)
        customer_name = customer_name or account.name
    elif work.caller.role == "visitor":
        network = network_of(work.connection, work.caller)
        _admit_visitor(work, customer_name, email, phone, network)
    reference = new_reference(work, "BK-")
    key = new_link_key() if not customer_id and (email or not work.caller.is_staff) else None
    who = {"customer_id": customer_id, "customer_name": customer_name, "email": email, "phone": phone}
    row = {"id": reference, "status": "confirmed", "made_by": work.caller.key, "created_at": work.now}
    store(work, {**row, **placed, **who, "link_digest": key and digest_of(key), "network": network})
    booking = NewBooking(**dict(as_booking(work, find_booking(work, reference))), link_key=key)
    alert(work, "booking_made", booking)
    if key and email and mail_links_to:
        mail_link(work, email, booking, mail_links_to, key, language or work.business.language)
        booking.link_mailed = True
    return booking


def move_booking(
    work: Work,
    booking_id: Name,
    room_id: Name,
    start_time: Time,
    end_time: Time,
    people: Number | None = None,
    last_seen: Placement | None = None,
) -> Booking:
    """Moves a booking to another time or room. A move that fails keeps the booking as it was.

    With `last_seen`, it is refused if someone else has moved the booking since.
    """
    booking = _standing(work, booking_id)
    _check_unmoved(
        work, booking, last_seen, Placement(room_id=room_id, start_time=start_time, end_time=end_time)
    )
    placed = _placed(work, room_id, start_time, end_time, people or booking.people)
    store(work, placed, over=booking.id)
    moved = as_booking(work, find_booking(work, booking.id))
    if moved != as_booking(work, booking):
        alert(work, "booking_moved", moved)
    return moved


def list_bookings(
    work: Work,
    day: Day | None = None,
    max_results: Count = 50,
    booking_id: Name | None = None,
    customer_id: Number | None = None,
) -> BookingList:
    """The caller's bookings that have not ended, or those on one day; for staff, everyone's."""
    wanted = [
        CONFIRMED,
        work.visible(bookings),
        bookings.c.ends_at > (work.midnight(day) if day else work.now),
    ]
    if customer_id:
        wanted.append(bookings.c.customer_id == customer_id)
    if booking_id:
        wanted.append(bookings.c.id == booking_id.upper())
    if day:
        wanted.append(bookings.c.starts_at < work.midnight(day + timedelta(days=1)))
    total = work.connection.execute(
        sa.select(sa.func.count()).where(*wanted, bookings.c.block_reason.is_(None))
    )
    rows = work.connection.execute(BOOKINGS.where(*wanted).limit(max_results))
    return BookingList(total=total.scalar_one(), bookings=[as_booking(work, row) for row in rows])


def cancel_booking(work: Work, booking_id: Name, last_seen: Placement | None = None) -> Booking:
    """Cancels a booking, by its reference. With `last_seen`, it is refused if it has been moved since."""
    booking = _standing(work, booking_id)
    _check_unmoved(work, booking, last_seen)
    work.connection.execute(bookings.update().where(bookings.c.id == booking.id).values(status="cancelled"))
    cancelled = as_booking(work, find_booking(work, booking.id))
    alert(work, "booking_cancelled", cancelled)
    return cancelled


def find_linked_booking(work: Work, link_digest: Name) -> LinkedBooking:
    """The booking that a private link opens, by the SHA-256 of the link's key, in hexadecimal."""
    work.require_staff()
    row = work.connection.execute(BOOKINGS.where(bookings.c.link_digest == link_digest)).first()
    if row is None:
        raise Missing(
            "This link opens no booking: it is incomplete, or staff have revoked it.", "unknown_link"
        )
    return LinkedBooking(booking=as_booking(work, row), holder=row.made_by)


def revoke_booking_link(work: Work, booking_id: Name) -> Booking:
    """Stops a booking's private link from working, for good. The booking stays."""
    work.require_staff()
    booking = find_booking(work, booking_id)
    work.connection.execute(bookings.update().where(bookings.c.id == booking.id).values(link_digest=None))
    return as_booking(work, find_booking(work, booking.id))


def _placed(work: Work, room_id: str, start_time: str, end_time: str, people: int | None) -> dict[str, Any]:
    stay = Stay.parse(work, start_time, end_time)
    room = held_room(work, room_id)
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


def _admit_visitor(
    work: Work, name: str | None, email: str | None, phone: str | None, network: str | None
) -> None:
    if work.business.bookings.require_contact and not (name and (email or phone)):
        raise Invalid(
            "A visitor's booking needs a name, and a phone number or e-mail address.", "contact_required"
        )
    by_visitors = CONFIRMED, bookings.c.ends_at > work.now, bookings.c.made_by.startswith("visitor:")
    held = work.connection.execute(sa.select(bookings).where(*by_visitors)).all()
    theirs = [
        row
        for row in held
        if row.made_by == work.caller.key
        or (email and row.email and same_contact(_mailbox(email), _mailbox(row.email)))
        or (phone and row.phone and same_contact(phone, row.phone))
    ]
    limit = work.business.limits.visitor_bookings
    if len(theirs) >= limit:
        raise Conflict(f"A visitor may hold {limit} bookings at a time.", "too_many_bookings", limit=limit)
    limit = max(limit, work.business.limits.network_bookings)
    if network and sum(row.network == network for row in held) >= limit:
        raise Conflict(
            f"Visitors on one network may hold {limit} bookings at a time.",
            "too_many_from_network",
            limit=limit,
        )


def _mailbox(email: str) -> str:
    """Mail to ann+2@example.org reaches ann@example.org."""
    return re.sub(r"\+.*@", "@", email)


def _standing(work: Work, reference: str) -> sa.Row[Any]:
    lock(work.connection, "rooms")
    booking = find_booking(work, reference)
    if booking.status != "confirmed" or booking.ends_at <= work.now:
        raise Conflict(f"Booking {booking.id} is already cancelled or over.", "booking_over")
    return booking


def _check_unmoved(
    work: Work, booking: sa.Row[Any], last_seen: Placement | None, wanted: Placement | None = None
) -> None:
    """One that is already where it is wanted passes, so that a move can be sent again."""
    now = Placement.model_validate(dict(as_booking(work, booking)))
    if last_seen is not None and now not in (last_seen, wanted):
        raise Conflict(
            f"Someone has moved booking {booking.id} meanwhile. Look at it again.", "booking_moved"
        )


TOOLS = [
    Tool(book_meeting_room, writes=True, prepare=mailing),
    Tool(move_booking, writes=True),
    Tool(list_bookings),
    Tool(cancel_booking, writes=True),
    Tool(find_linked_booking),
    Tool(revoke_booking_link, writes=True),
]
