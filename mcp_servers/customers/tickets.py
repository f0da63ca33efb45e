"""Opens tickets, and shows each caller what they may see of them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal

import sqlalchemy as sa

from frontdesk.database.outbox import alert_staff, dismiss_alerts
from frontdesk.database.searching import contains, equals
from frontdesk.database.tables.customers import customers, ticket_comments, ticket_merges, tickets
from frontdesk.domain.business import AlertKind
from frontdesk.domain.errors import Missing
from frontdesk.domain.harm import mentions_harm
from frontdesk.domain.records.customers import (
    Comment,
    History,
    NamedTicket,
    Ticket,
    TicketMessage,
    Tickets,
    WholeTicket,
)
from frontdesk.domain.slots import Priority
from frontdesk.domain.text.addresses import address_in
from frontdesk.mcp_servers.arguments import Count, Day, Name, Number, Words
from frontdesk.mcp_servers.customers.accounts import fetch_customer
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

TICKETS = (
    sa.select(
        tickets,
        customers.c.name.label("customer_name"),
        customers.c.email.label("account_email"),
        customers.c.phone.label("customer_phone"),
        ticket_merges.c.into_id.label("merged_into"),
    )
    .outerjoin_from(tickets, customers)
    .outerjoin(ticket_merges, ticket_merges.c.ticket_id == tickets.c.id)
    .order_by(tickets.c.id.desc())
)
_TICKETS_OF_CUSTOMER = TICKETS.where(tickets.c.customer_id == sa.bindparam("customer_id"))
_MERGED = TICKETS.where(ticket_merges.c.into_id.in_(sa.bindparam("ticket_ids")))
_COMMENTS = (
    sa.select(ticket_comments)
    .where(ticket_comments.c.ticket_id.in_(sa.bindparam("ticket_ids")))
    .order_by(ticket_comments.c.id)
)


def create_ticket(
    work: Work,
    customer_id: Number | None,
    issue_description: Words,
    priority_level: Priority,
    contact: Name | None = None,
    location: Name | None = None,
) -> WholeTicket:
    """Opens a support ticket. A visitor's has a null `customer_id`; `contact` says how to reach them.

    It alerts the location's staff, unless staff open it and it is neither urgent nor about illness or injury.
    """
    work.business.check_location(location)
    customer_id = customer_id or work.caller.customer_id
    if customer_id is not None:
        fetch_customer(work, customer_id)
    insert = tickets.insert().values(
        customer_id=customer_id,
        issue_description=issue_description,
        priority_level=priority_level,
        contact=contact,
        location=location,
        status="open",
        thread_id=None if work.caller.is_staff else work.thread_id,
        made_by=work.caller.key,
        created_at=work.now,
    )
    ticket = whole_ticket(work, work.connection.execute(insert.returning(tickets.c.id)).scalar_one())
    if mentions_harm(issue_description):
        alert(work, "safety", ticket)
    elif priority_level == "high":
        alert(work, "urgent_ticket", ticket)
    elif not work.caller.is_staff:
        alert(work, "ticket_opened", ticket)
    return ticket


def add_ticket_contact(work: Work, ticket_id: Number, contact: Name) -> WholeTicket:
    """Says how to reach the person about a ticket of the caller's own, in place of what it said before."""
    change = tickets.update().where(tickets.c.id == ticket_id, work.visible(tickets))
    work.connection.execute(change.values(contact=contact))
    return whole_ticket(work, ticket_id)


def list_tickets(
    work: Work,
    status: Literal["open", "in_progress", "resolved"] | None = None,
    ticket_id: Number | None = None,
    max_results: Count = 20,
    priority_level: Priority | None = None,
    assignee: Name | None = None,
    mine: bool = False,
    unassigned: bool = False,
    customer_id: Number | None = None,
    location: Name | None = None,
    search: Name | None = None,
    before: Number | None = None,
    first_day: Day | None = None,
    last_day: Day | None = None,
) -> Tickets:
    """The caller's own tickets, newest first; for staff, everyone's, with assignees and comments.

    `open` includes those in progress. `mine` means assigned to the caller. `search` matches part of the
    description, the contact or the customer's name. The days are those on which it was opened. For the
    next page, send `next` as `before`. A merged ticket is listed within the one that it joined.
    """
    equal = {
        "id": ticket_id,
        "priority_level": priority_level,
        "customer_id": customer_id,
        "location": location,
    }
    wanted = [work.visible(tickets), *(tickets.c[name] == value for name, value in equal.items() if value)]
    if not (ticket_id or customer_id or search):
        seen = sa.select(tickets.c.id).where(work.visible(tickets)).correlate(None)
        joined = sa.select(ticket_merges.c.ticket_id).where(ticket_merges.c.into_id.in_(seen))
        wanted.append(tickets.c.id.not_in(joined.correlate(None)))
    if status:
        wanted.append(tickets.c.status != "resolved" if status == "open" else tickets.c.status == status)
    if assignee or mine or unassigned:
        # Or the answer would tell a customer who has their ticket.
        work.require_staff()
    if name := work.caller.id if mine else assignee:
        wanted.append(equals(work.connection, tickets.c.assignee, name))
    if unassigned:
        wanted.append(tickets.c.assignee.is_(None))
    if first_day:
        wanted.append(tickets.c.created_at >= work.midnight(first_day))
    if last_day:
        wanted.append(tickets.c.created_at < work.midnight(last_day + timedelta(days=1)))
    if search:
        columns = (tickets.c.issue_description, tickets.c.contact, customers.c.name)
        wanted.append(sa.or_(*(contains(work.connection, column, search) for column in columns)))
    counted = sa.select(sa.func.count()).select_from(tickets.outerjoin(customers)).where(*wanted)
    if before:
        wanted.append(tickets.c.id < before)
    rows = work.connection.execute(TICKETS.where(*wanted).limit(max_results + 1)).all()
    return Tickets(
        tickets=_whole(work, rows[:max_results]),
        total=work.connection.execute(counted).scalar_one(),
        next=rows[max_results - 1].id if len(rows) > max_results else None,
    )


def get_complete_history(work: Work, customer_id: Number) -> History:
    """A customer's details and all their tickets, newest first."""
    customer = fetch_customer(work, customer_id)
    rows = work.connection.execute(_TICKETS_OF_CUSTOMER, {"customer_id": customer_id}).all()
    theirs = {row.id for row in rows}
    return History(
        customer=customer, tickets=_whole(work, [row for row in rows if row.merged_into not in theirs])
    )


def whole_ticket(work: Work, ticket_id: int) -> WholeTicket:
    rows = work.connection.execute(TICKETS.where(tickets.c.id == ticket_id, work.visible(tickets))).all()
    if not rows:
        raise Missing(
            f"There is no ticket {ticket_id} that you may see.", "unknown_ticket", ticket_id=ticket_id
        )
    return _whole(work, rows)[0]


def with_merged(ticket_id: int) -> sa.ColumnElement[bool]:
    merged = sa.select(ticket_merges.c.ticket_id).filter_by(into_id=ticket_id).correlate(None)
    return (tickets.c.id == ticket_id) | tickets.c.id.in_(merged)


def attended(work: Work, ticket_id: int) -> None:
    """Staff have taken it up, so it leaves the inbox."""
    for each in work.connection.scalars(sa.select(tickets.c.id).where(with_merged(ticket_id))).all():
        for kind in ("ticket_opened", "urgent_ticket", "ticket_message"):
            dismiss_alerts(work.connection, work.now, kind=kind, ticket_id=each)


def alert(work: Work, kind: AlertKind, ticket: Ticket, words: str = "") -> None:
    alert_staff(
        work.connection,
        kind,
        made_by=work.caller.key,
        now=work.now,
        location=ticket.location,
        thread_id=work.thread_id,
        ticket_id=ticket.ticket_id,
        words=words or ticket.issue_description,
    )


def as_ticket(work: Work, row: sa.Row[Any]) -> Ticket:
    shown = {"assignee": row.assignee if work.caller.is_staff else None}
    return Ticket.model_validate(
        {**row._mapping, **shown, "ticket_id": row.id, "created_at": work.written(row.created_at)}
    )


def address_of(row: sa.Row[Any]) -> str | None:
    """The one that came with the ticket, else the account's."""
    return address_in(row.contact) or address_in(row.account_email)


def _whole(work: Work, rows: Sequence[sa.Row[Any]]) -> list[WholeTicket]:
    if not rows:
        return []
    run, ids = work.connection.execute, [row.id for row in rows]
    merged = run(_MERGED.where(work.visible(tickets)), {"ticket_ids": ids}).all()
    written = run(_COMMENTS, {"ticket_ids": ids + [row.id for row in merged]}).all()

    def whole(row: sa.Row[Any]) -> WholeTicket:
        parts = [each for each in merged if each.merged_into == row.id]
        numbers = {row.id, *(each.id for each in parts)}
        own = [each for each in written if each.ticket_id in numbers]
        # A reply is stored once for each person whom it went to.
        shared = {(each.made_by, each.created_at, each.comment): each for each in own if each.shared}
        return WholeTicket(
            **dict(_named(work, row)),
            comments=[_comment(work, each) for each in own if work.caller.is_staff and not each.shared],
            messages=[_message(work, each) for each in shared.values()],
            merged_into=row.merged_into,
            merged=[_named(work, each) for each in parts],
        )

    return [whole(row) for row in rows]


def _named(work: Work, row: sa.Row[Any]) -> NamedTicket:
    return NamedTicket(
        **dict(as_ticket(work, row)),
        customer_name=row.customer_name,
        customer_phone=row.customer_phone,
        email=address_of(row),
        thread_id=row.thread_id if work.caller.is_staff else None,
    )


def _comment(work: Work, row: sa.Row[Any]) -> Comment:
    author = row.made_by.partition(":")[2]
    return Comment(author=author, comment=row.comment, created_at=work.written(row.created_at))


def _message(work: Work, row: sa.Row[Any]) -> TicketMessage:
    role, _, name = row.made_by.partition(":")
    return TicketMessage(
        ticket_id=row.ticket_id,
        from_staff=role == "staff",
        author=name if role == "staff" else None,
        message=row.comment,
        created_at=work.written(row.created_at),
    )


TOOLS = [
    Tool(create_ticket, writes=True),
    Tool(add_ticket_contact, writes=True),
    Tool(list_tickets),
    Tool(get_complete_history, quick=True),
]
