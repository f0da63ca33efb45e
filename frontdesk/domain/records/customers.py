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


class WholeTicket(Ticket):
    customer_name: str | None = None
    comments: list[Comment] = []
    """Oldest first. Shown only to staff."""


class Tickets(BaseModel):
    tickets: list[WholeTicket]
    total: int = 0
    next: int | None = None
    """Send it as `before` for the next page."""


class History(BaseModel):
    customer: Customer
    tickets: list[WholeTicket]
