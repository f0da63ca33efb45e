"""Moves all that is a visitor's to the account that they have signed in to."""

import sqlalchemy as sa

from frontdesk.database.tables import metadata
from frontdesk.database.tables.conversations import threads, turns
from frontdesk.database.tables.customers import customers
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict

_NAMING_A_CALLER = ("made_by", "caller", "requester", "decided_by", "sender", "owner")


def adopt(connection: sa.Connection, visitor: Caller, customer: Caller) -> list[str]:
    """Returns their threads, the last used first. It covers every table that names a caller."""
    theirs = sa.select(threads.c.id).where(threads.c.owner == visitor.key)
    moved = list(connection.scalars(theirs.order_by(threads.c.updated_at.desc()).with_for_update()))
    # A turn that has begun acts as the visitor, and a replay of it must do the same.
    if connection.scalar(
        sa.select(sa.exists().where(turns.c.thread_id.in_(theirs), turns.c.finished_at.is_(None)))
    ):
        raise Conflict("A message is still being answered. Open the link again in a moment.", "turn_running")
    # Null when another server keeps the accounts.
    account = connection.scalar(sa.select(customers.c.id).where(customers.c.id == customer.customer_id))
    for table in metadata.sorted_tables:
        for name in _NAMING_A_CALLER:
            if name not in table.c:
                continue
            change = table.update().where(table.c[name] == visitor.key).values({name: customer.key})
            if name in ("decided_by", "sender") and "thread_id" in table.c:
                # These have no index. A private link's writes are audited under no thread.
                change = change.where(table.c.thread_id.in_([*moved, ""]))
            if name == "made_by" and "customer_id" in table.c:
                change = change.values(customer_id=account)
            connection.execute(change)
    return moved
