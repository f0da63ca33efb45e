"""Tells staff of a booking, and sends a guest its private link."""

from typing import Any

from frontdesk.access.letters import letter
from frontdesk.access.links import booking_link
from frontdesk.database.outbox import alert_staff, dismiss_alerts, queue_mail
from frontdesk.domain.business import AlertKind
from frontdesk.domain.records.rooms import Booking
from frontdesk.mcp_servers.work import Host, Work


def alert(work: Work, kind: AlertKind, booking: Booking, **more: Any) -> None:
    if kind in ("booking_moved", "booking_cancelled"):
        dismiss_alerts(work.connection, work.now, kind="booking_stranded", booking_id=booking.booking_id)
    alert_staff(
        work.connection,
        kind,
        made_by=work.caller.key,
        now=work.now,
        location=booking.room.location,
        thread_id=work.thread_id,
        booking_id=booking.booking_id,
        room=booking.room.names.get(work.business.language, booking.room.name),
        start_time=booking.start_time,
        end_time=booking.end_time,
        name=booking.customer_name,
        **more,
    )


async def mailing(host: Host, args: dict[str, Any]) -> dict[str, Any]:
    """Where a mailed link leads. It is no argument, since a caller could then have any address mailed."""
    return {"mail_links_to": host.public_url if host.can_mail else None}


def mail_link(work: Work, to: str, booking: Booking, public_url: str, key: str, language: str) -> None:
    place = work.business.location(booking.room.location)
    subject, body = letter(
        "booking",
        language,
        business=work.business.name,
        reference=booking.booking_id,
        room=booking.room.names.get(language, booking.room.name),
        place=place.name_in(language) if place else booking.room.location,
        start=booking.start_time.removesuffix(":00"),
        end=booking.end_time.removesuffix(":00"),
        link=booking_link(public_url, key),
    )
    queue_mail(work.connection, to, subject, body, made_by=work.caller.key, now=work.now)
