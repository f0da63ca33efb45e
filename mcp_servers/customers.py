"""The `customers` server: accounts and their tickets."""

from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict

from database.engine import lock
from database.tables.customers import customers, tickets
from domain.errors import Conflict, Forbidden, Invalid, Missing
from domain.records import Customer, Customers, History, Ticket, Tickets
from domain.slots import AccountStatus, Priority
from mcp_servers.arguments import Count, Email, Name, Number, Phone, Words
from mcp_servers.server import BuiltIn, Tool
from mcp_servers.work import Work

_UNRESOLVED = tickets.c.status != "resolved"
_OPEN_TICKETS = (
    sa.select(sa.func.count()).where(tickets.c.customer_id == customers.c.id, _UNRESOLVED).scalar_subquery()
)
CUSTOMERS = sa.select(customers, _OPEN_TICKETS.label("open_tickets")).order_by(customers.c.id)


class Updates(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: Name | None = None
    email: Email | None = None
    phone: Phone | None = None
    account_status: AccountStatus | None = None


def fetch_customer(work: Work, customer_id: Number) -> Customer:
    """One customer's details."""
    # Refused before the look-up, so that the answer never shows whether the account exists.
    if not work.caller.is_staff and work.caller.customer_id != customer_id:
        raise Forbidden("That is not your account.")
    row = work.connection.execute(CUSTOMERS.where(customers.c.id == customer_id)).first()
    if row is None:
        raise Missing(f"There is no customer {customer_id}.", "unknown_customer", customer_id=customer_id)
    return as_customer(work, row)


def list_customers(
    work: Work,
    account_status: AccountStatus | None = None,
    max_results: Count = 20,
    with_open_tickets: bool | None = None,
    search: Name | None = None,
    external_id: Name | None = None,
) -> Customers:
    """Customers in order of id. `search` matches part of a name, e-mail address or phone number."""
    work.require_staff()
    wanted = []
    if account_status:
        wanted.append(customers.c.account_status == account_status)
    if with_open_tickets is not None:
        wanted.append(_OPEN_TICKETS > 0 if with_open_tickets else _OPEN_TICKETS == 0)
    if search:
        columns = (customers.c.name, customers.c.email, customers.c.phone)
        wanted.append(sa.or_(*(column.icontains(search, autoescape=True) for column in columns)))
    if external_id:
        wanted.append(customers.c.external_id == external_id)
    total = work.connection.execute(sa.select(sa.func.count()).select_from(customers).where(*wanted))
    rows = work.connection.execute(CUSTOMERS.where(*wanted).limit(max_results))
    return Customers(total=total.scalar_one(), customers=[as_customer(work, row) for row in rows])


def add_customer(
    work: Work,
    name: Name,
    email: Email | None = None,
    phone: Phone | None = None,
    external_id: Name | None = None,
) -> Customer:
    """Opens an account. `external_id` is the customer's id in the business's own site."""
    work.require_staff()
    lock(work.connection, f"customer {external_id}")
    if external_id and list_customers(work, external_id=external_id).total:
        raise Conflict(f'A customer already has the external id "{external_id}".', "customer_exists")
    row = {"name": name, "email": email, "phone": phone, "external_id": external_id}
    insert = customers.insert().values(
        **row, account_status="active", created_at=work.now, updated_at=work.now
    )
    return fetch_customer(work, work.connection.execute(insert.returning(customers.c.id)).scalar_one())


def modify_customer(work: Work, customer_id: Number, updates: Updates) -> Customer:
    """Changes a customer's name, e-mail address, phone number or account status."""
    fetch_customer(work, customer_id)
    changes = updates.model_dump(exclude_none=True)
    if not changes:
        raise Invalid("updates: give a name, email, phone or account_status.", field="updates")
    if updates.account_status == "active":
        work.require_staff()
    change = customers.update().where(customers.c.id == customer_id).values(**changes, updated_at=work.now)
    work.connection.execute(change)
    return fetch_customer(work, customer_id)


def create_ticket(
    work: Work,
    customer_id: Number | None,
    issue_description: Words,
    priority_level: Priority,
    contact: Name | None = None,
) -> Ticket:
    """Opens a support ticket. A visitor's has a null `customer_id`; `contact` says how to reach them."""
    customer_id = customer_id or work.caller.customer_id
    if customer_id is not None:
        fetch_customer(work, customer_id)
    insert = tickets.insert().values(
        customer_id=customer_id,
        issue_description=issue_description,
        priority_level=priority_level,
        contact=contact,
        status="open",
        made_by=work.caller.key,
        created_at=work.now,
    )
    return as_ticket(work, work.connection.execute(insert.returning(tickets)).one())


def list_tickets(
    work: Work,
    status: Literal["open", "resolved"] | None = None,
    ticket_id: Number | None = None,
    max_results: Count = 20,
) -> Tickets:
    """The caller's own tickets, newest first; for staff, everyone's. `open` includes those in progress."""
    query = sa.select(tickets).where(work.visible(tickets)).order_by(tickets.c.id.desc()).limit(max_results)
    if status:
        query = query.where(_UNRESOLVED if status == "open" else ~_UNRESOLVED)
    if ticket_id:
        query = query.where(tickets.c.id == ticket_id)
    return Tickets(tickets=[as_ticket(work, row) for row in work.connection.execute(query)])


def get_complete_history(work: Work, customer_id: Number) -> History:
    """A customer's details and all their tickets, newest first."""
    customer = fetch_customer(work, customer_id)
    query = sa.select(tickets).where(tickets.c.customer_id == customer_id).order_by(tickets.c.id.desc())
    return History(
        customer=customer, tickets=[as_ticket(work, row) for row in work.connection.execute(query)]
    )


def as_customer(work: Work, row: sa.Row[Any]) -> Customer:
    return Customer.model_validate(
        {**row._mapping, "customer_id": row.id, "created_at": work.written(row.created_at)}
    )


def as_ticket(work: Work, row: sa.Row[Any]) -> Ticket:
    return Ticket.model_validate(
        {**row._mapping, "ticket_id": row.id, "created_at": work.written(row.created_at)}
    )


SERVER = BuiltIn(
    "customers",
    [
        Tool(fetch_customer),
        Tool(list_customers),
        Tool(add_customer, writes=True),
        Tool(modify_customer, writes=True),
        Tool(create_ticket, writes=True),
        Tool(list_tickets),
        Tool(get_complete_history),
    ],
)
