"""Accounts and tickets."""

from pydantic import BaseModel

from frontdesk.domain.slots import AccountStatus, Priority


class Customer(BaseModel):
    customer_id: int
    name: str
    email: str | None
    phone: str | None
    account_status: AccountStatus
    external_id: str | None
    open_tickets: int
    created_at: str


class Customers(BaseModel):
    customers: list[Customer]
    total: int


class Ticket(BaseModel):
    ticket_id: int
    customer_id: int | None
    issue_description: str
    priority_level: Priority
    status: str
    contact: str | None
    location: str | None = None
    assignee: str | None = None
    """Shown only to staff."""
    created_at: str


class Comment(BaseModel):
    author: str
    comment: str
    created_at: str


class TicketMessage(BaseModel):
    ticket_id: int
    from_staff: bool
    author: str | None
    """The member of staff who replied."""
    message: str
    created_at: str


class NamedTicket(Ticket):
    customer_name: str | None = None
    customer_phone: str | None = None
    email: str | None = None
    """Where a reply is mailed to."""
    thread_id: str | None = None
    """Where its person last wrote of it. Shown only to staff."""


class WholeTicket(NamedTicket):
    comments: list[Comment] = []
    """Internal, oldest first. Shown only to staff."""
    messages: list[TicketMessage] = []
    """What the person added and staff replied, oldest first."""
    merged_into: int | None = None
    merged: list[NamedTicket] = []
    """Those that were merged into this one. Their comments and messages are among its own."""


class RepliedTicket(WholeTicket):
    in_thread: bool
    mailed_to: list[str]


class Tickets(BaseModel):
    tickets: list[WholeTicket]
    total: int = 0
    next: int | None = None
    """Send it as `before` for the next page."""


class History(BaseModel):
    customer: Customer
    tickets: list[WholeTicket]
