"""What a ticket's person and staff write to each other on it."""

from typing import Any

import sqlalchemy as sa

from frontdesk.access.letters import letter
from frontdesk.database.engine import lock
from frontdesk.database.outbox import queue_mail
from frontdesk.database.tables.customers import tickets
from frontdesk.domain.errors import Conflict, Forbidden
from frontdesk.domain.harm import mentions_harm
from frontdesk.domain.records.customers import RepliedTicket, WholeTicket
from frontdesk.mcp_servers.arguments import Number, Reply, Words
from frontdesk.mcp_servers.customers.ticket_work import add_comment, held
from frontdesk.mcp_servers.customers.tickets import (
    TICKETS,
    address_of,
    alert,
    attended,
    whole_ticket,
    with_merged,
)
from frontdesk.mcp_servers.posting import person_of, post_to
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Host, Work


def add_to_ticket(work: Work, ticket_id: Number, message: Words) -> WholeTicket:
    """Adds the caller's words to a ticket of their own, and alerts staff. It is not for staff."""
    if work.caller.is_staff:
        raise Forbidden("Staff reply to a ticket, or comment on it.")
    lock(work.connection, f"ticket {ticket_id}")
    ticket = whole_ticket(work, ticket_id)
    add_comment(work, ticket_id, message, shared=True)
    if work.thread_id:
        work.connection.execute(tickets.update().filter_by(id=ticket_id).values(thread_id=work.thread_id))
    alert(work, "safety" if mentions_harm(message) else "ticket_message", ticket, message)
    return whole_ticket(work, ticket_id)


def answer_on_ticket(work: Work, ticket_id: Number, message: Words) -> WholeTicket:
    """As `add_to_ticket`, for a ticket on which staff have replied to the caller."""
    if not any(each.from_staff for each in whole_ticket(work, ticket_id).messages):
        raise Conflict(f"Staff have not replied on ticket {ticket_id}.", "no_reply", ticket_id=ticket_id)
    return add_to_ticket(work, ticket_id, message)


def reply_to_ticket(work: Work, ticket_id: Number, reply: Reply, *, host: Host) -> RepliedTicket:
    """Sends a reply to a ticket's customer or visitor: to their thread, and by e-mail.

    It also goes to those whose tickets were merged into this one. The result says where it went.
    """
    held(work, ticket_id)
    rows = work.connection.execute(TICKETS.where(with_merged(ticket_id))).all()
    posted: dict[object, str | None] = {}
    mailed: list[str] = []
    for row in sorted(rows, key=lambda each: each.id != ticket_id):
        person = person_of(row.customer_id, row.made_by)
        if (whom := person or row.id) not in posted:
            about = {"ticket_id": row.id}
            thread_id = post_to(work, person, row.thread_id, reply, title=row.issue_description, about=about)
            work.connection.execute(tickets.update().filter_by(id=row.id).values(thread_id=thread_id))
            add_comment(work, row.id, reply, shared=True)
            posted[whom] = thread_id
        if host.can_mail and (address := address_of(row)) and address not in mailed:
            language = host.detect_language(row.issue_description, work.business.language)
            _mail(work, row, address, reply, language, made_by=(person or work.caller).key)
            mailed.append(address)
    attended(work, ticket_id)
    return RepliedTicket(
        **dict(whole_ticket(work, ticket_id)), in_thread=any(posted.values()), mailed_to=mailed
    )


def _mail(work: Work, ticket: sa.Row[Any], address: str, reply: str, language: str, made_by: str) -> None:
    subject, body = letter("ticket", language, business=work.business.name, ticket_id=ticket.id, reply=reply)
    queue_mail(work.connection, address, subject, body, made_by=made_by, now=work.now)


async def _mailing(host: Host, args: dict[str, Any]) -> dict[str, Any]:
    return {"host": host}


TOOLS = [
    Tool(add_to_ticket, writes=True),
    Tool(answer_on_ticket, writes=True),
    Tool(reply_to_ticket, writes=True, prepare=_mailing),
]
