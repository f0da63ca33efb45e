"""Tells staff what guests do, and tells guests of their bookings, in their thread and by mail."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

import sqlalchemy as sa

from frontdesk import locales
from frontdesk.access.links import booking_link
from frontdesk.checkpoints import handover, threads
from frontdesk.database.engine import lock
from frontdesk.database.outbox import alert_staff, dismiss_alerts, queue_mail
from frontdesk.database.tables.customers import customers
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.business import AlertKind
from frontdesk.domain.caller import Caller
from frontdesk.domain.records.rooms import Booking, Reminders
from frontdesk.mcp_servers.rooms.calendars import guests_calendar
from frontdesk.mcp_servers.rooms.store import BOOKINGS, CONFIRMED, by_staff
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Host, Work

News = Literal["booked", "moved", "cancelled", "reminder", "link"]


def alert(work: Work, kind: AlertKind, booking: Booking, *others: Booking, **more: Any) -> None:
    """One for a whole series. Staff need no news of what they do themselves."""
    for each in (booking, *others) if kind in ("booking_moved", "booking_cancelled") else ():
        dismiss_alerts(work.connection, work.now, kind="booking_stranded", booking_id=each.booking_id)
    if by_staff(work) and kind != "booking_stranded":
        return
    if others:
        more["further"] = len(others)
    alert_staff(
        work.connection,
        kind,
        made_by=work.caller.key,
        now=work.now,
        location=booking.room.location,
        thread_id=work.thread_id,
        booking_id=booking.booking_id,
        room=booking.room.names.get(work.business.language, booking.room.name),
        room_id=booking.room_id,
        start_time=booking.start_time,
        end_time=booking.end_time,
        name=booking.customer_name,
        **more,
    )


async def mailing(host: Host, args: dict[str, Any]) -> dict[str, Any]:
    """Where a mailed link leads. It is no argument, since a caller could then have any address mailed."""
    return {"mail_links_to": host.public_url if host.can_mail else None}


def tell_guest(
    work: Work, news: News, rows: Sequence[sa.Row[Any]], mail_links_to: str | None, key: str | None = None
) -> bool:
    """Whether a mail is on its way. The rows are one booking, or several of one series."""
    first = rows[0]
    guest = f"customer:{first.customer_id}" if first.customer_id else first.made_by
    in_thread = (by_staff(work) or news == "reminder") and news != "link" and not guest.startswith("staff:")
    address = mail_links_to is not None and (first.email or _account_address(work, first.customer_id))
    if not (in_thread or address):
        return False
    language = first.language or work.business.language
    words = locales.table("letters.toml", language)["booking"]
    lines = [words[news]["opening"], *(_line(work, row, words["line"], language) for row in rows)]
    if news == "cancelled" and (fee := sum(row.fee_cents or 0 for row in rows)):
        lines.append(f"\n{words['fee'].format(fee=work.business.money(fee / 100))}")
    if in_thread and (thread := _thread_of(work, guest, first.booked_in)):
        author = None if news == "reminder" else work.caller.id
        handover.post(work.connection, thread, "\n".join(lines), work.now, author=author)
    if not address:
        return False
    if key:
        lines.append(f"\n{words['private_link'].format(link=booking_link(mail_links_to or '', key))}")
    subject = words[news]["subject"].format(business=work.business.name, reference=first.id)
    calendar = None if news == "reminder" else guests_calendar(work, rows, language)
    body = "\n".join([*lines, ""])
    queue_mail(work.connection, address, subject, body, made_by=guest, now=work.now, calendar=calendar)
    return True


def count_due_reminders(work: Work) -> Reminders:
    """How many guests are due a reminder."""
    return Reminders(count=len(_due(work)))


def send_reminders(work: Work, *, mail_links_to: str | None) -> Reminders:
    """Reminds each guest who is due it, once. The desk does this by itself."""
    lock(work.connection, "rooms")
    due = _due(work)
    for row in due:
        work.connection.execute(bookings.update().filter_by(id=row.id).values(told_at=work.now))
        tell_guest(work, "reminder", [row], mail_links_to)
    return Reminders(count=len(due))


def _due(work: Work) -> list[sa.Row[Any]]:
    """Someone who has booked, moved or been reminded within the reminder's hours needs none."""
    work.require_staff()
    ahead = timedelta(hours=work.business.bookings.reminder_hours)
    soon = (
        bookings.c.ends_at > work.now,
        bookings.c.starts_at > work.now,
        bookings.c.starts_at <= work.now + ahead,
    )
    rows = work.connection.execute(BOOKINGS.where(CONFIRMED, *soon))
    return [row for row in rows if (row.told_at or row.created_at) < row.starts_at - ahead]


def _thread_of(work: Work, guest: str, booked_in: str | None) -> sa.Row[Any] | None:
    """The one in which they booked, or else their latest."""
    thread = threads.locked(work.connection, booked_in) if booked_in else None
    is_theirs = thread is not None and thread.owner == guest
    return thread if is_theirs else threads.last_used(work.connection, Caller.from_key(guest))


def _account_address(work: Work, customer_id: int | None) -> str | None:
    query = sa.select(customers.c.email).filter_by(id=customer_id)
    return work.connection.scalar(query) if customer_id else None


def _line(work: Work, row: sa.Row[Any], form: str, language: str) -> str:
    place = work.business.location(row.location)
    start, end = work.business.local(row.starts_at), work.business.local(row.ends_at)
    return form.format(
        reference=row.id,
        room=row.names.get(language, row.name),
        place=place.name_in(language) if place else row.location,
        start=_dated(start, language),
        end=f"{end:%H:%M}" if end.date() == start.date() else _dated(end, language),
    )


def _dated(moment: datetime, language: str) -> str:
    words = locales.table("replies/words.toml", language)
    weekday, month = words["weekdays"][moment.weekday()], words["months"][moment.month - 1]
    day = words["date_with_year"].format(weekday=weekday, day=moment.day, month=month, year=moment.year)
    return f"{day}{words['list_comma']}{moment:%H:%M}"


TOOLS = [Tool(count_due_reminders), Tool(send_reminders, writes=True, prepare=mailing)]
