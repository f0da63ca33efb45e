"""Makes, moves, lists and cancels bookings."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import Field

from frontdesk.access.links import digest_of, new_link_key
from frontdesk.access.networks import network_of
from frontdesk.database.searching import contains
from frontdesk.database.tables.rooms import bookings, rooms
from frontdesk.domain.contacts import same_contact
from frontdesk.domain.errors import Conflict, Invalid
from frontdesk.domain.records.rooms import Booking, BookingList, Cancelled, NewBooking, NewSeries, Placement
from frontdesk.locales import Language
from frontdesk.mcp_servers.arguments import Count, Day, Email, Name, Number, Phone
from frontdesk.mcp_servers.customers import fetch_customer
from frontdesk.mcp_servers.rooms.notices import alert, mailing, tell_guest
from frontdesk.mcp_servers.rooms.rules import Days, Stay, Time, closed, repeated, seating
from frontdesk.mcp_servers.rooms.search import clashes
from frontdesk.mcp_servers.rooms.store import (
    BOOKINGS,
    CONFIRMED,
    as_booking,
    by_staff,
    changed,
    find_booking,
    held_room,
    late_fee,
    new_reference,
    price_of,
    standing,
    store,
)
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

Note = Annotated[str, Field(max_length=1000)]
Fee = Annotated[float, Field(ge=0, le=10**9)]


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
    note: Note | None = None,
    *,
    mail_links_to: str | None,
) -> NewBooking:
    """Books a room. A visitor gives a name, and a phone number or e-mail address, if the business asks.

    A booking that is on no account gets a private link. The guest is mailed in `language`, if mail is set up.
    """
    placed = _placed(work, room_id, Stay.parse(work, start_time, end_time), people)
    who = {"customer_id": customer_id, "customer_name": customer_name, "email": email, "phone": phone}
    return _book(work, [placed], who | {"language": language, "note": note or None}, mail_links_to)[0]


def book_series(
    work: Work,
    room_id: Name,
    start_time: Time,
    end_time: Time,
    repeat_on: Days,
    people: Number | None = None,
    customer_name: Name | None = None,
    email: Email | None = None,
    phone: Phone | None = None,
    customer_id: Number | None = None,
    language: Language | None = None,
    note: Note | None = None,
    *,
    mail_links_to: str | None,
) -> NewSeries:
    """Books a room for that time and for the same clock times on further days: for all of them, or none."""
    wanted, room = repeated(work, start_time, end_time, repeat_on), held_room(work, room_id)
    seating([room], people)
    if found := clashes(work, wanted, [room])[room.id]:
        days = ", ".join(f"{each.day} ({each.cause.replace('_', ' ')})" for each in found)
        facts = [each.model_dump() for each in found]
        raise Conflict(f"{room.name} cannot be booked on {days}.", "series_clash", clashes=facts)
    stays = [each for each in wanted.values() if isinstance(each, Stay)]
    gap = timedelta(minutes=work.business.bookings.gap_minutes)
    if any(one.end + gap > other.start for one, other in pairwise(stays)):
        raise Invalid("Each booking of a series must end before the next begins.", "series_overlaps")
    who = {"customer_id": customer_id, "customer_name": customer_name, "email": email, "phone": phone}
    placed = [_as_row(room, stay, people) for stay in stays]
    first, made = _book(work, placed, who | {"language": language, "note": note or None}, mail_links_to)
    total = price_of(sum(each["cents"] or 0 for each in placed) or None)
    return NewSeries(**dict(first), bookings=made, total_price=total)


def move_booking(
    work: Work,
    booking_id: Name,
    room_id: Name,
    start_time: Time,
    end_time: Time,
    people: Number | None = None,
    last_seen: Placement | None = None,
    *,
    mail_links_to: str | None,
) -> Booking:
    """Moves a booking to another time or room, or changes the end of one that is under way.

    A move that fails keeps it as it was. With `last_seen`, it is refused if someone has moved it since.
    """
    booking, wanted = (
        standing(work, booking_id),
        Placement(room_id=room_id, start_time=start_time, end_time=end_time),
    )
    _check_unmoved(work, booking, last_seen, wanted)
    stay = Stay.parse(work, start_time, end_time, booking)
    placed = _placed(work, room_id, stay, people or booking.people, booking)
    if all(booking._mapping[name] == value for name, value in placed.items()):
        return as_booking(work, booking)
    if stay.start != booking.starts_at:
        placed |= {"told_at": work.now, "attendance": None, "late_minutes": None}
    if not by_staff(work):
        # Or moving it to next month would be the way to cancel for nothing.
        placed["fee_cents"] = late_fee(work, booking)
    row = changed(work, booking.id, **placed, revision=booking.revision + 1)
    moved = as_booking(work, row)
    alert(work, "booking_moved", moved)
    tell_guest(work, "moved", [row], mail_links_to)
    return moved


def note_booking(work: Work, booking_id: Name, note: Note) -> Booking:
    """Replaces a booking's note, which the guest and staff both see. An empty one removes it."""
    return as_booking(work, changed(work, standing(work, booking_id).id, note=note or None))


def list_bookings(
    work: Work,
    day: Day | None = None,
    max_results: Count = 50,
    booking_id: Name | None = None,
    customer_id: Number | None = None,
    last_day: Day | None = None,
    room_id: Name | None = None,
    location: Name | None = None,
    customer_name: Name | None = None,
) -> BookingList:
    """The caller's bookings that have not ended, or those from `day` to `last_day`; for staff, everyone's.

    `customer_name` may be part of a name.
    """
    work.business.check_location(location)
    wanted = [
        CONFIRMED,
        work.visible(bookings),
        bookings.c.ends_at > (work.midnight(day) if day else work.now),
    ]
    equal = [
        (bookings.c.customer_id, customer_id),
        (bookings.c.id, booking_id and booking_id.upper()),
        (bookings.c.room_id, room_id),
        (rooms.c.location, location),
    ]
    wanted += [column == value for column, value in equal if value]
    if customer_name:
        wanted.append(contains(work.connection, bookings.c.customer_name, customer_name))
    if last := last_day or day:
        wanted.append(bookings.c.starts_at < work.midnight(last + timedelta(days=1)))
    query = BOOKINGS.where(*wanted)
    total = work.connection.execute(query.with_only_columns(sa.func.count()).order_by(None))
    rows = work.connection.execute(query.limit(max_results))
    return BookingList(total=total.scalar_one(), bookings=[as_booking(work, row) for row in rows])


def cancel_booking(
    work: Work,
    booking_id: Name,
    last_seen: Placement | None = None,
    and_later: bool | None = None,
    fee: Fee | None = None,
    *,
    mail_links_to: str | None,
) -> Cancelled:
    """Cancels a booking, by its reference; with `and_later`, the rest of its series too.

    `fee` is the late fee that was agreed to: it is refused if that is now more. Staff charge none unless they
    give it. With `last_seen`, it is refused if the booking has been moved since.
    """
    going = [booking := standing(work, booking_id)]
    _check_unmoved(work, booking, last_seen)
    if and_later and booking.series_id:
        rest = bookings.c.series_id == booking.series_id, bookings.c.starts_at > booking.starts_at
        going += work.connection.execute(BOOKINGS.where(CONFIRMED, work.visible(bookings), *rest)).all()
    fees = [None if by_staff(work) and not fee else late_fee(work, row) for row in going]
    if fee is not None and (due := sum(filter(None, fees)) / 100) > fee:
        raise Conflict(f"Cancelling now costs {work.business.money(due)}.", "fee_due", fee=due)
    rows = [
        changed(work, row.id, status="cancelled", fee_cents=cents, revision=row.revision + 1)
        for row, cents in zip(going, fees, strict=True)
    ]
    first, *later = (as_booking(work, row) for row in rows)
    alert(work, "booking_cancelled", first, *later)
    tell_guest(work, "cancelled", rows, mail_links_to)
    return Cancelled(**dict(first), later=later)


def _book(
    work: Work, placed: Sequence[dict[str, Any]], guest: dict[str, Any], mail_links_to: str | None
) -> tuple[NewBooking, list[Booking]]:
    shared = guest | {"status": "confirmed", "made_by": work.caller.key, "booked_in": work.thread_id}
    shared |= {"created_at": work.now, "told_at": work.now}
    key = None
    if customer_id := guest["customer_id"] or work.caller.customer_id:
        account = fetch_customer(work, customer_id)
        if account.account_status == "disabled":
            raise Conflict(
                f"The account of {account.name} is disabled.", "account_disabled", name=account.name
            )
        shared |= {"customer_id": customer_id, "customer_name": guest["customer_name"] or account.name}
    elif guest["email"] or not work.caller.is_staff:
        shared["link_digest"] = digest_of(key := new_link_key())
    if work.caller.role == "visitor":
        shared["network"] = network = network_of(work.connection, work.caller)
        _admit_visitor(work, guest["customer_name"], guest["email"], guest["phone"], network, len(placed))
    rows = []
    for each in placed:
        reference = new_reference(work, "BK-")
        # A series goes by the reference of its first booking.
        shared.setdefault("series_id", reference if len(placed) > 1 else None)
        store(work, {"id": reference, **shared, **each})
        rows.append(find_booking(work, reference))
    made = [as_booking(work, row) for row in rows]
    alert(work, "booking_made", *made)
    mailed = tell_guest(work, "booked", rows, mail_links_to, key)
    return NewBooking(**dict(made[0]), link_key=key, link_mailed=bool(key and mailed)), made


def _placed(
    work: Work, room_id: str, stay: Stay, people: int | None, moving: sa.Row[Any] | None = None
) -> dict[str, Any]:
    room = held_room(work, room_id)
    seating([room], people)
    if not stay.is_open(work, room):
        raise closed(work, stay, room.location)
    # The database itself refuses an overlap.
    if (gap := work.business.bookings.gap_minutes) and room.id in stay.busy(work, stay.nearby(work), moving):
        raise Conflict(f"{room.name} is taken then, or within {gap} minutes of it.", "room_taken", limit=gap)
    return _as_row(room, stay, people)


def _as_row(room: sa.Row[Any], stay: Stay, people: int | None) -> dict[str, Any]:
    return {
        "room_id": room.id,
        "starts_at": stay.start,
        "ends_at": stay.end,
        "people": people,
        "cents": stay.cents(room),
    }


def _admit_visitor(
    work: Work, name: str | None, email: str | None, phone: str | None, network: str | None, count: int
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
    if len(theirs) + count > limit:
        raise Conflict(f"A visitor may hold {limit} bookings at a time.", "too_many_bookings", limit=limit)
    limit = max(limit, work.business.limits.network_bookings)
    if network and sum(row.network == network for row in held) + count > limit:
        raise Conflict(
            f"Visitors on one network may hold {limit} bookings at a time.",
            "too_many_from_network",
            limit=limit,
        )


def _mailbox(email: str) -> str:
    """Mail to ann+2@example.org reaches ann@example.org."""
    return re.sub(r"\+.*@", "@", email)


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
    Tool(book_series, writes=True, prepare=mailing),
    Tool(move_booking, writes=True, prepare=mailing),
    Tool(note_booking, writes=True),
    Tool(list_bookings),
    Tool(cancel_booking, writes=True, prepare=mailing),
]
