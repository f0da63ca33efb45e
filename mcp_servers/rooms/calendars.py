"""Bookings as iCalendar files: for a guest to keep, and for staff to subscribe to."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.database.tables.rooms import bookings, rooms
from frontdesk.domain.errors import Missing
from frontdesk.domain.records.rooms import CalendarFile
from frontdesk.mcp_servers.arguments import Name
from frontdesk.mcp_servers.rooms.store import BOOKINGS, CONFIRMED, find_booking
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

_LOOKING_BACK = timedelta(days=30)


def booking_calendar(work: Work, booking_id: Name) -> CalendarFile:
    """A booking, with the rest of its series, as the guest's calendar file."""
    rows = [booking := find_booking(work, booking_id)]
    if booking.series_id:
        series = BOOKINGS.where(bookings.c.series_id == booking.series_id, work.visible(bookings))
        rows = list(work.connection.execute(series))
    return CalendarFile(ics=guests_calendar(work, rows, booking.language or work.business.language))


def room_calendar(work: Work, room_id: Name) -> CalendarFile:
    """A room's bookings and blocks from 30 days ago on, as a calendar file."""
    work.require_staff()
    if (room := work.connection.execute(sa.select(rooms).filter_by(id=room_id)).first()) is None:
        raise Missing(f'There is no room "{room_id}".', "unknown_room")
    since = bookings.c.ends_at > work.now - _LOOKING_BACK
    query = (
        sa.select(bookings)
        .where(CONFIRMED, since, bookings.c.room_id == room_id)
        .order_by(bookings.c.ends_at)
    )
    name = room.names.get(work.business.language, room.name)
    events = (
        (row, row.block_reason or row.customer_name or row.id, name, f"{row.id}\n{row.note or ''}".strip())
        for row in work.connection.execute(query)
    )
    return CalendarFile(ics=_written(work, events, f"{name} · {work.business.name}"))


def guests_calendar(work: Work, rows: Iterable[sa.Row[Any]], language: str) -> str:
    """It may be mailed to any address, so it holds nothing that the guest typed."""

    def event(row: sa.Row[Any]) -> tuple[sa.Row[Any], str, str, str]:
        place = work.business.location(row.location)
        where = ", ".join(filter(None, [place.name_in(language), place.address])) if place else ""
        return row, f"{row.names.get(language, row.name)} · {work.business.name}", where, row.id

    return _written(work, map(event, rows))


def _written(work: Work, events: Iterable[tuple[sa.Row[Any], str, str, str]], name: str = "") -> str:
    """A booking keeps its UID, so a calendar replaces the event with the one of a higher SEQUENCE."""
    from icalendar import Calendar, Event  # A desk that sends no mail need never load it.

    calendar = Calendar(version="2.0", prodid="-//Frontdesk//Bookings//EN")
    if name:
        calendar.add("x-wr-calname", name)
    for row, summary, location, description in events:
        event = Event()
        for key, value in {
            "uid": f"{row.id}-{row.created_at:%Y%m%d%H%M%S}@frontdesk",
            "sequence": row.revision,
            "status": row.status.upper(),
            "dtstamp": work.now,
            "dtstart": row.starts_at,
            "dtend": row.ends_at,
            "summary": summary,
            "location": location,
            "description": description,
        }.items():
            event.add(key, value)
        calendar.add_component(event)
    return str(calendar.to_ical(), "utf-8")


TOOLS = [Tool(booking_calendar), Tool(room_calendar)]
