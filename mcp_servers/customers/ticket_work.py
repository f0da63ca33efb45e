"""What staff do with a ticket."""

from typing import get_args

from frontdesk.database.engine import lock
from frontdesk.database.tables.customers import ticket_comments, ticket_merges, tickets
from frontdesk.domain.errors import Conflict, Invalid
from frontdesk.domain.records.customers import WholeTicket
from frontdesk.domain.slots import Priority
from frontdesk.mcp_servers.arguments import Name, Number, Words
from frontdesk.mcp_servers.customers.tickets import alert, attended, whole_ticket, with_merged
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work


def assign_ticket(work: Work, ticket_id: Number, assignee: Name | None) -> WholeTicket:
    """Gives a ticket to a member of staff, by name, which puts it in progress. Null gives it to nobody."""
    ticket = held(work, ticket_id)
    status = ticket.status if ticket.status == "resolved" else "in_progress" if assignee else "open"
    return _changed(work, ticket_id, assignee=assignee, status=status)


def comment_on_ticket(work: Work, ticket_id: Number, comment: Words) -> WholeTicket:
    """Adds an internal comment to a ticket. Only staff ever see it."""
    held(work, ticket_id)
    add_comment(work, ticket_id, comment)
    return whole_ticket(work, ticket_id)


def set_ticket_priority(work: Work, ticket_id: Number, priority_level: Priority) -> WholeTicket:
    """Changes a ticket's priority. Raising an open one to high alerts its location's staff."""
    ticket = held(work, ticket_id)
    if priority_level == "high" and ticket.priority_level != "high" and ticket.status != "resolved":
        alert(work, "urgent_ticket", ticket)
    return _changed(work, ticket_id, priority_level=priority_level)


def close_ticket(work: Work, ticket_id: Number, comment: Words | None = None) -> WholeTicket:
    """Marks a ticket as resolved. `comment` is internal."""
    if held(work, ticket_id).status == "resolved":
        raise Conflict(f"Ticket {ticket_id} is already closed.", "ticket_closed", ticket_id=ticket_id)
    add_comment(work, ticket_id, comment)
    attended(work, ticket_id)
    return _changed(work, ticket_id, status="resolved")


def reopen_ticket(work: Work, ticket_id: Number, comment: Words | None = None) -> WholeTicket:
    """Opens a resolved ticket again. It keeps its assignee. `comment` is internal."""
    if held(work, ticket_id).status != "resolved":
        raise Conflict(f"Ticket {ticket_id} is still open.", "ticket_open", ticket_id=ticket_id)
    add_comment(work, ticket_id, comment)
    return _changed(work, ticket_id, status="open")


def merge_tickets(work: Work, ticket_id: Number, into_ticket_id: Number) -> WholeTicket:
    """Merges a ticket into another on the same matter, and returns that one.

    From then on they are replied to and closed together. Each person still sees only their own.
    """
    found = {number: held(work, number) for number in sorted({ticket_id, into_ticket_id})}
    if len(found) == 1:
        raise Invalid("A ticket cannot be merged into itself.", "same_ticket")
    source, target = found[ticket_id], found[into_ticket_id]
    run = work.connection.execute
    run(ticket_merges.update().filter_by(into_id=ticket_id).values(into_id=into_ticket_id))
    run(ticket_merges.insert().values(ticket_id=ticket_id, into_id=into_ticket_id))
    assignee = target.assignee or source.assignee
    is_over = source.status == target.status == "resolved"
    return _changed(
        work,
        into_ticket_id,
        assignee=assignee,
        status="resolved" if is_over else "in_progress" if assignee else "open",
        priority_level=max(source.priority_level, target.priority_level, key=get_args(Priority).index),
    )


def held(work: Work, ticket_id: int) -> WholeTicket:
    work.require_staff()
    lock(work.connection, f"ticket {ticket_id}")
    ticket = whole_ticket(work, ticket_id)
    if into := ticket.merged_into:
        raise Conflict(
            f"Ticket {ticket_id} was merged into ticket {into}. Use that one.",
            "ticket_merged",
            ticket_id=ticket_id,
            into_ticket_id=into,
        )
    return ticket


def _changed(work: Work, ticket_id: int, **values: str | None) -> WholeTicket:
    work.connection.execute(tickets.update().where(with_merged(ticket_id)).values(values))
    return whole_ticket(work, ticket_id)


def add_comment(work: Work, ticket_id: int, comment: str | None, *, shared: bool = False) -> None:
    if comment:
        row = {"ticket_id": ticket_id, "comment": comment, "made_by": work.caller.key, "created_at": work.now}
        work.connection.execute(ticket_comments.insert(), row | {"shared": shared})


TOOLS = [
    Tool(each, writes=True)
    for each in (
        assign_ticket,
        comment_on_ticket,
        set_ticket_priority,
        close_ticket,
        reopen_ticket,
        merge_tickets,
    )
]
