"""Finds, exports and erases one person's conversations, and what the desk noted while acting for them."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.access.revocations import note_erasure
from frontdesk.checkpoints.deletion import delete_thread
from frontdesk.database.rows import each_row
from frontdesk.database.tables import metadata
from frontdesk.database.tables.conversations import audit, messages, threads, turns
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict
from frontdesk.privacy.mentions import Traces

ERASED = "erased"
"""Stands where a person or their thread was named."""

_IN_THREAD = [
    table for table in metadata.sorted_tables if any(key.references(threads) for key in table.foreign_keys)
]
_WRITES = [table for table in metadata.sorted_tables if "key" in table.c and "caller" in table.c]
_STAFFS = threads.c.owner.startswith("staff:")


def owner_of(connection: sa.Connection, thread_id: str) -> str | None:
    owner: str | None = connection.scalar(sa.select(threads.c.owner).where(threads.c.id == thread_id))
    return owner


def visitors_who_typed(connection: sa.Connection, shows: Traces) -> list[str]:
    typed = sa.select(threads.c.owner, messages.c.content).join_from(messages, threads)
    typed = typed.where(messages.c.role == "user", threads.c.owner.startswith("visitor:"))
    return sorted({row["owner"] for row in each_row(connection, typed) if shows(row["content"])})


def own_threads(connection: sa.Connection, keys: Collection[str]) -> list[str]:
    query = sa.select(threads.c.id).where(threads.c.owner.in_(keys)).order_by(threads.c.created_at)
    return list(connection.scalars(query))


def staff_threads(connection: sa.Connection, shows: Traces) -> list[str]:
    found = set()
    for table in _IN_THREAD:
        for row in each_row(connection, sa.select(table).join(threads).where(_STAFFS)):
            if row["thread_id"] not in found and shows(_readable(row)):
                found.add(row["thread_id"])
    return sorted(found)


def whole_thread(connection: sa.Connection, thread_id: str) -> dict[str, Any]:
    whole = connection.execute(sa.select(threads).where(threads.c.id == thread_id)).one()._asdict()
    for table in _IN_THREAD:
        query = sa.select(*(column for column in table.c if column.name != "thread_id"))
        query = query.where(table.c.thread_id == thread_id).order_by(*table.primary_key)
        whole[table.name] = [_readable(row) for row in each_row(connection, query)]
    return whole


def noted(connection: sa.Connection, keys: Collection[str]) -> dict[str, list[dict[str, Any]]]:
    """The decisions on what they asked for, and the stored answers to their writes."""
    queries = {table.name: sa.select(table).where(table.c.caller.in_(keys)) for table in _WRITES}
    queries[audit.name] = sa.select(audit).where(audit.c.requester.in_(keys)).order_by(audit.c.id)
    return {name: rows for name, query in queries.items() if (rows := list(each_row(connection, query)))}


def hold_conversations(connection: sa.Connection, keys: Collection[str]) -> None:
    """Until the transaction ends no turn can begin. One that has begun could still write, or be replayed."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("LOCK TABLE threads IN EXCLUSIVE MODE")
    running = sa.select(threads.c.owner).join_from(turns, threads).where(turns.c.finished_at.is_(None))
    # A turn of staff's may have read the person, and not yet stored what it read.
    for whose, owned in (("this person's", threads.c.owner.in_(keys)), ("staff's", _STAFFS)):
        if connection.scalar(running.where(owned).limit(1)):
            raise Conflict(
                f"A turn of {whose} is unfinished, so nothing was erased. "
                "Try again once the service has answered it.",
                "turn_running",
            )


def erase_threads(connection: sa.Connection, thread_ids: Collection[str], now: datetime) -> None:
    for thread_id in thread_ids:
        delete_thread(connection, thread_id, None, now)
        connection.execute(
            audit.update().filter_by(thread_id=thread_id).values(thread_id=ERASED, reason=None)
        )


def forget(connection: sa.Connection, people: Collection[Caller], shows: Traces) -> None:
    """The audit log keeps each decision, and each write keeps its key, so that none can happen again."""
    keys = [each.key for each in people]
    anonymous = {"requester": ERASED, "thread_id": ERASED, "reason": None}
    connection.execute(audit.update().where(audit.c.requester.in_(keys)).values(anonymous))
    connection.execute(audit.update().where(audit.c.decided_by.in_(keys)).values(decided_by=ERASED))
    reasons = sa.select(audit.c.id, audit.c.reason).where(audit.c.reason.is_not(None))
    for entry in [row["id"] for row in each_row(connection, reasons) if shows(row["reason"])]:
        connection.execute(audit.update().where(audit.c.id == entry).values(reason=None))
    for table in _WRITES:
        blank: dict[str, Any] = {each.name: {} for each in table.c if isinstance(each.type, sa.JSON)}
        connection.execute(table.update().where(table.c.caller.in_(keys)).values(**blank, caller=ERASED))
        by_staff = sa.select(table).where(table.c.caller.startswith("staff:"))
        for key in [row["key"] for row in each_row(connection, by_staff) if shows(row)]:
            connection.execute(table.update().where(table.c.key == key).values(blank))
    for customer in people:
        if customer.role == "customer":
            note_erasure(connection, customer)


def _readable(row: dict[str, Any]) -> dict[str, Any]:
    return row | {"checkpoint": json.loads(row["checkpoint"])} if "checkpoint" in row else row
