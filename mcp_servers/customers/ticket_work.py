"""What staff do with a ticket."""

from frontdesk.database.engine import lock
from frontdesk.database.tables.customers import ticket_comments, tickets
from frontdesk.domain.errors import Conflict
from frontdesk.domain.records.customers import WholeTicket
from frontdesk.domain.slots import Priority
from frontdesk.mcp_servers.arguments import Name, Number, Words
from frontdesk.mcp_servers.customers.tickets import alert, whole_ticket
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work


def assign_ticket(work: Work, ticket_id: Number, assignee: Name | None) -> WholeTicket:
    """Gives a ticket to a member of staff, by name, which puts it in progress. Null gives it to nobody."""
    ticket = _held(work, ticket_id)
    status = ticket.status if ticket.status == "resolved" else "in_progress" if assignee else "open"
    return _changed(work, ticket_id, assignee=assignee, status=status)


def comment_on_ticket(work: Work, ticket_id: Number, comment: Words) -> WholeTicket:
    """Adds an internal comment to a ticket. Only staff ever see it."""
    _held(work, ticket_id)
    _add_comment(work, ticket_id, comment)
    return whole_ticket(work, ticket_id)


def set_ticket_priority(work: Work, ticket_id: Number, priority_level: Priority) -> WholeTicket:
    """Changes a ticket's priority. Raising an open one to high alerts its location's staff."""
    ticket = _held(work, ticket_id)
    if priority_level == "high" and ticket.priority_level != "high" and ticket.status != "resolved":
        alert(work, "urgent_ticket", ticket)
    return _changed(work, ticket_id, priority_level=priority_level)


def close_ticket(work: Work, ticket_id: Number, comment: Words | None = None) -> WholeTicket:
    """Marks a ticket as resolved. `comment` is internal."""
    if _held(work, ticket_id).status == "resolved":
        raise Conflict(f"Ticket {ticket_id} is already closed.", "ticket_closed", ticket_id=ticket_id)
    _add_comment(work, ticket_id, comment)
    return _changed(work, ticket_id, status="resolved")


def reopen_ticket(work: Work, ticket_id: Number, comment: Words | None = None) -> WholeTicket:
    """Opens a resolved ticket again. It keeps its assignee. `comment` is internal."""
    if _held(work, ticket_id).status != "resolved":
        raise Conflict(f"Ticket {ticket_id} is still open.", "ticket_open", ticket_id=ticket_id)
    _add_comment(work, ticket_id, comment)
    return _changed(work, ticket_id, status="open")


def _held(work: Work, ticket_id: int) -> WholeTicket:
    work.require_staff()
    lock(work.connection, f"ticket {ticket_id}")
    return whole_ticket(work, ticket_id)


def _changed(work: Work, ticket_id: int, **values: str | None) -> WholeTicket:
    work.connection.execute(tickets.update().where(tickets.c.id == ticket_id).values(values))
    return whole_ticket(work, ticket_id)


def _add_comment(work: Work, ticket_id: int, comment: str | None) -> None:
    if comment:
        row = {"ticket_id": ticket_id, "comment": comment, "made_by": work.caller.key, "created_at": work.now}
        work.connection.execute(ticket_comments.insert(), row)


TOOLS = [
    Tool(each, writes=True)
    for each in (assign_ticket, comment_on_ticket, set_ticket_priority, close_ticket, reopen_ticket)
]
