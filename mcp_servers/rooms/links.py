"""The private links by which guests with no account reach their bookings."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.access.links import digest_of, new_link_key
from frontdesk.database.engine import lock
from frontdesk.database.searching import equals
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.errors import Conflict, Invalid, Missing
from frontdesk.domain.records.rooms import Booking, LinkedBooking, SentLink
from frontdesk.mcp_servers.arguments import Email, Name
from frontdesk.mcp_servers.rooms.notices import mailing, tell_guest
from frontdesk.mcp_servers.rooms.store import BOOKINGS, CONFIRMED, as_booking, find_booking, standing
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

_LINKED = bookings.c.link_digest.is_not(None)
_BETWEEN_MAILS = timedelta(minutes=15)


def find_linked_booking(work: Work, link_digest: Name, booking_id: Name | None = None) -> LinkedBooking:
    """The booking that a private link opens, by the SHA-256 of the link's key, in hexadecimal.

    Of a series, that is `booking_id`, or else the next to come.
    """
    work.require_staff()
    opens = sa.or_(bookings.c.link_digest == link_digest, bookings.c.spare_digest == link_digest)
    rows = work.connection.execute(BOOKINGS.where(opens, _LINKED)).all()
    if not (meant := [row for row in rows if booking_id in (None, row.id)]):
        raise Missing(
            "This link opens no booking: it is incomplete, or staff have revoked it.", "unknown_link"
        )
    row = next((each for each in meant if each.status == "confirmed" and each.ends_at > work.now), meant[-1])
    series = [as_booking(work, each) for each in rows] if len(rows) > 1 else []
    return LinkedBooking(booking=as_booking(work, row), series=series, holder=row.made_by)


def send_booking_link(
    work: Work, booking_id: Name | None = None, email: Email | None = None, *, mail_links_to: str | None
) -> SentLink:
    """Gives a new private link to the caller's own booking, or mails one for each booking made with `email`.

    The answer does not show whether that address has any. The booking's first link goes on working.
    """
    if booking_id:
        if not (own := standing(work, booking_id)).link_digest:
            raise Conflict("That booking has no private link.", "no_link")
        return SentLink(link_key=_spare_key(work, own), can_mail=bool(mail_links_to))
    if not email:
        raise Invalid("Give the booking's reference, or the e-mail address that it was made with.")
    lock(work.connection, "rooms")
    # Anyone can ask, so a stranger must not be able to fill a guest's mailbox.
    rested = sa.or_(
        bookings.c.spare_mailed_at.is_(None), bookings.c.spare_mailed_at < work.now - _BETWEEN_MAILS
    )
    theirs = equals(work.connection, bookings.c.email, email), bookings.c.ends_at > work.now
    by_link = defaultdict(list)
    for row in work.connection.execute(BOOKINGS.where(CONFIRMED, _LINKED, rested, *theirs)):
        by_link[row.link_digest].append(row)
    for rows in by_link.values() if mail_links_to else ():
        tell_guest(work, "link", rows, mail_links_to, _spare_key(work, rows[0], spare_mailed_at=work.now))
    return SentLink(can_mail=bool(mail_links_to))


def revoke_booking_link(work: Work, booking_id: Name) -> Booking:
    """Stops a booking's private link from working, for good, and for all of its series. The booking stays."""
    work.require_staff()
    if digest := find_booking(work, booking_id).link_digest:
        work.connection.execute(bookings.update().filter_by(link_digest=digest).values(link_digest=None))
    return as_booking(work, find_booking(work, booking_id))


def _spare_key(work: Work, booking: sa.Row[Any], **more: Any) -> str:
    key, sharing = new_link_key(), bookings.update().filter_by(link_digest=booking.link_digest)
    work.connection.execute(sharing.values(spare_digest=digest_of(key), **more))
    return key


TOOLS = [
    Tool(find_linked_booking),
    Tool(send_booking_link, writes=True, prepare=mailing),
    Tool(revoke_booking_link, writes=True),
]
