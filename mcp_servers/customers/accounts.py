"""Customers' accounts."""

from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict

from frontdesk.database.engine import lock
from frontdesk.database.searching import contains, equals
from frontdesk.database.tables.customers import customers, ticket_merges, tickets
from frontdesk.domain.contacts import is_phone, national_digits, same_contact
from frontdesk.domain.errors import Conflict, Forbidden, Invalid, Missing
from frontdesk.domain.records.customers import Customer, Customers
from frontdesk.domain.slots import AccountStatus
from frontdesk.mcp_servers.arguments import Count, Email, Name, Number, Phone
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

_UNRESOLVED = tickets.c.status != "resolved"
_OPEN_TICKETS = (
    sa.select(sa.func.count(sa.func.coalesce(ticket_merges.c.into_id, tickets.c.id).distinct()))
    .select_from(tickets.outerjoin(ticket_merges, ticket_merges.c.ticket_id == tickets.c.id))
    .where(tickets.c.customer_id == customers.c.id, _UNRESOLVED)
    .scalar_subquery()
)
CUSTOMERS = sa.select(customers, _OPEN_TICKETS.label("open_tickets")).order_by(customers.c.id)
_CUSTOMER = CUSTOMERS.where(customers.c.id == sa.bindparam("id"))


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
    row = work.connection.execute(_CUSTOMER, {"id": customer_id}).first()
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
    after: Number | None = None,
) -> Customers:
    """Customers in order of id. `search` matches part of a name, e-mail address or phone number.

    For the next page, send the last `customer_id` as `after`.
    """
    work.require_staff()
    wanted = []
    if account_status:
        wanted.append(customers.c.account_status == account_status)
    if with_open_tickets is not None:
        wanted.append(_OPEN_TICKETS > 0 if with_open_tickets else _OPEN_TICKETS == 0)
    if search:
        columns = (customers.c.name, customers.c.email, customers.c.phone)
        in_part = (contains(work.connection, column, search) for column in columns)
        wanted.append(sa.or_(*in_part, customers.c.phone.in_(_spellings_of(work, search))))
    if external_id:
        wanted.append(customers.c.external_id == external_id)
    total = work.connection.execute(sa.select(sa.func.count()).select_from(customers).where(*wanted))
    rows = work.connection.execute(CUSTOMERS.where(*wanted, customers.c.id > (after or 0)).limit(max_results))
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
    if email:
        _claim_address(work, email)
    row = {"name": name, "email": email, "phone": phone, "external_id": external_id}
    insert = customers.insert().values(
        **row, account_status="active", created_at=work.now, updated_at=work.now
    )
    return fetch_customer(work, work.connection.execute(insert.returning(customers.c.id)).scalar_one())


def account_for_email(work: Work, email: Email) -> Customer:
    """The account of someone who has shown that the address is theirs. Opens one if there is none."""
    work.require_staff()
    lock(work.connection, f"address {email.lower()}")
    query = CUSTOMERS.where(equals(work.connection, customers.c.email, email)).limit(2)
    found = work.connection.execute(query).all()
    if len(found) > 1:
        raise Conflict("Several accounts have that address. Please ask our staff.", "shared_address")
    return as_customer(work, found[0]) if found else add_customer(work, email.partition("@")[0], email)


def modify_customer(work: Work, customer_id: Number, updates: Updates) -> Customer:
    """Changes a customer's name, e-mail address, phone number or account status."""
    before = fetch_customer(work, customer_id)
    changes = updates.model_dump(exclude_none=True)
    if not changes:
        raise Invalid("updates: give a name, email, phone or account_status.", field="updates")
    if updates.account_status == "active":
        work.require_staff()
    if updates.email and not same_contact(updates.email, before.email or ""):
        _claim_address(work, updates.email)
    change = customers.update().where(customers.c.id == customer_id).values(**changes, updated_at=work.now)
    work.connection.execute(change)
    return fetch_customer(work, customer_id)


def as_customer(work: Work, row: sa.Row[Any]) -> Customer:
    return Customer.model_validate(
        {**row._mapping, "customer_id": row.id, "created_at": work.written(row.created_at)}
    )


def _claim_address(work: Work, email: str) -> None:
    """An address signs its holder in, so on a second account it would lock the first one out."""
    lock(work.connection, f"address {email.lower()}")
    if not work.connection.scalar(
        sa.select(sa.exists().where(equals(work.connection, customers.c.email, email)))
    ):
        return
    if work.caller.is_staff:
        raise Conflict(
            f"Another account already has the address {email}. Use a different one.", "email_taken"
        )
    # Only staff may learn who has an account, and a customer can rehearse any address unseen.
    if not work.is_rehearsal:
        raise Conflict("That address cannot be put on this account. Please ask our staff.", "email_refused")


def _spellings_of(work: Work, search: str) -> list[str]:
    """If it is a phone number: the ways in which accounts have it written."""
    if not is_phone(search):
        return []
    alike = customers.c.phone.like("%".join(["", *national_digits(search)[-5:], ""]))
    stored = work.connection.scalars(sa.select(customers.c.phone).where(alike))
    return [phone for phone in stored if same_contact(phone, search)]


TOOLS = [
    Tool(fetch_customer, quick=True),
    Tool(list_customers),
    Tool(add_customer, writes=True),
    Tool(modify_customer, writes=True),
    Tool(account_for_email, writes=True),
]
