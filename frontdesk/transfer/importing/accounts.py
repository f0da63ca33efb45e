"""Finds the customer that a row is about. A wrong link would show one person another's words."""

import sqlalchemy as sa

from frontdesk.database.tables.customers import customers
from frontdesk.database.tables.imports import imported_customers
from frontdesk.transfer.importing.ledger import Account, Ledger
from frontdesk.transfer.importing.words import plain


def list_accounts(connection: sa.Connection, ledger: Ledger) -> None:
    query = sa.select(customers, imported_customers.c.source_id).outerjoin(imported_customers)
    for row in connection.execute(query.execution_options(yield_per=1000)):
        keys = {
            "source": row.source_id,
            "external": row.external_id,
            "id": row.id,
            "email": (row.email or "").lower(),
        }
        ledger.list_account(
            (f"{name}:{key}" for name, key in keys.items() if key), Account(row.id, row.name, row.email)
        )


def find_account(ledger: Ledger, number: str | None, name: str | None, email: str | None) -> int | None:
    """`number` may be from an imported list of customers, so a name or an address has to agree with it."""
    email = email and email.lower()
    for way in ("source", "external", "id") if number else ():
        for account in ledger.accounts(f"{way}:{number}"):
            if (
                not (name or email)
                or (email and email == (account.email or "").lower())
                or _agree(name, account.name)
            ):
                return account.id
    found = ledger.accounts(f"email:{email}") if email else []
    return found[0].id if len(found) == 1 else None


def _agree(given: str | None, name: str) -> bool:
    words = set(plain(given or "").split())
    return given == name or (bool(words) and words <= set(plain(name).split()))
