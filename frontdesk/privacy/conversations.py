"""Finds, exports and erases one person's conversations, and what the desk noted while acting for them."""

from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.access.revocations import note_erasure
from frontdesk.checkpoints.approvals import settle
from frontdesk.checkpoints.deletion import delete_thread
from frontdesk.checkpoints.records import Decision
from frontdesk.checkpoints.threads import TITLE_CHARACTERS
from frontdesk.database.presence import announce
from frontdesk.database.rows import each_row, readable, rewrite
from frontdesk.database.tables import metadata
from frontdesk.database.tables.conversations import approvals, audit, events, messages, threads, turns
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict
from frontdesk.privacy.mentions import TELLING_BYTES, Mentions
from frontdesk.privacy.search import Row, Search

ERASED = "erased"
"""Stands where a person or their thread was named."""

_IN_THREAD = [
    table for table in metadata.sorted_tables if any(key.references(threads) for key in table.foreign_keys)
]
WRITES = [table for table in metadata.sorted_tables if "key" in table.c and "caller" in table.c]
_STAFFS = threads.c.owner.startswith("staff:")


def owner_of(connection: sa.Connection, thread_id: str) -> str | None:
    owner: str | None = connection.scalar(sa.select(threads.c.owner).where(threads.c.id == thread_id))
    return owner


def own_threads(connection: sa.Connection, keys: Collection[str]) -> list[str]:
    query = sa.select(threads.c.id).where(threads.c.owner.in_(keys)).order_by(threads.c.created_at)
    return list(connection.scalars(query))


def staff_threads(search: Search, shows: Mentions) -> list[str]:
    staffs = sa.select(threads.c.id).where(_STAFFS)

    def thread_of(row: Row) -> str | None:
        return row["thread_id"] if shows(row) else None

    found = (
        search.each(table, table.c.thread_id.in_(staffs), thread_of, (staff_threads, shows))
        for table in _IN_THREAD
    )
    return sorted(set().union(*found))


def others_threads(search: Search, keys: Collection[str], contacts: Mentions) -> list[str]:
    """Other customers' and visitors', in which the person's contact details were written or used."""
    others = sa.select(threads.c.id).where(~_STAFFS, threads.c.owner.not_in(keys))

    def thread_of(row: Row) -> str | None:
        return row["thread_id"] if contacts([row.get("content"), row.get("result")]) else None

    found = (
        search.each(table, table.c.thread_id.in_(others), thread_of, (others_threads, contacts))
        for table in (messages, turns)
    )
    return sorted(set().union(*found))


def staff_notes(search: Search, shows: Mentions) -> dict[sa.Table, list[Any]]:
    """The keys of the audit's reasons, and of staff's writes, that show the person."""

    def key_of(row: Row) -> Any:
        if "key" in row:
            return row["key"] if shows(row) else None
        return row["id"] if shows(row["reason"]) else None

    wanted = {audit: audit.c.reason.is_not(None)} | {
        each: each.c.caller.startswith("staff:") for each in WRITES
    }
    return {table: search.each(table, where, key_of, (staff_notes, shows)) for table, where in wanted.items()}


def whole_thread(connection: sa.Connection, thread_id: str) -> dict[str, Any]:
    whole = connection.execute(sa.select(threads).where(threads.c.id == thread_id)).one()._asdict()
    for table in _IN_THREAD:
        query = sa.select(*(column for column in table.c if column.name != "thread_id"))
        query = query.where(table.c.thread_id == thread_id).order_by(*table.primary_key)
        whole[table.name] = [readable(row) for row in each_row(connection, query)]
    return whole


def noted(connection: sa.Connection, keys: Collection[str]) -> dict[str, list[dict[str, Any]]]:
    """The decisions on what they asked for, and the stored answers to their writes."""
    queries = {table.name: sa.select(table).where(table.c.caller.in_(keys)) for table in WRITES}
    queries[audit.name] = sa.select(audit).where(audit.c.requester.in_(keys)).order_by(audit.c.id)
    return {name: rows for name, query in queries.items() if (rows := list(each_row(connection, query)))}


def hold_conversations(connection: sa.Connection) -> None:
    """Until the transaction ends, no turn can begin."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("LOCK TABLE threads IN EXCLUSIVE MODE")


def refuse_if_running(connection: sa.Connection, thread_ids: Collection[str]) -> None:
    """A turn that has begun could still write, or be replayed."""
    running = sa.select(threads.c.id).join_from(turns, threads).where(turns.c.finished_at.is_(None))
    # Any turn of staff's may have read the person, and not yet stored what it read.
    if connection.scalar(running.where(threads.c.id.in_(thread_ids) | _STAFFS).limit(1)):
        raise Conflict(
            "A message that may concern this person is being answered, so nothing was erased. "
            "Try again in a moment.",
            "turn_running",
        )


def blank_thread(connection: sa.Connection, thread_id: str, shows: Mentions) -> None:
    _rewrite_thread(connection, thread_id, shows.blanked)


def redact_thread(connection: sa.Connection, thread_id: str, shows: Mentions, now: datetime) -> None:
    """A thread of staff's keeps all that is about others, and can go on."""
    asked = each_row(connection, sa.select(approvals).filter_by(thread_id=thread_id))
    theirs = [
        row["id"] for row in asked if shows([row["args"], row["edits"], row["answers"], row["summary"]])
    ]
    touched, aimed = [], []
    for turn in each_row(connection, sa.select(turns).filter_by(thread_id=thread_id)):
        if shows(result := turn["result"]):
            touched.append(turn["number"])
            calls = result.get("tool_calls", [])
            if calls and all(map(shows, calls)) and any(shows(each["args"]) for each in calls):
                aimed.append(turn["number"])
    # "Show customer 2's history" and its answer are about them all through, even where no line says so.
    said = (
        sa.select(messages.c.content).filter_by(thread_id=thread_id).where(messages.c.turn_number.in_(aimed))
    )
    whole = {text for text in connection.scalars(said) if len(text.encode()) >= TELLING_BYTES}
    _rewrite_thread(connection, thread_id, shows.with_texts(whole).removed)
    # A reply was streamed in pieces, which need not show whom it was about. The turn's result has it whole.
    streamed = events.c.thread_id == thread_id, events.c.turn_number.in_(touched)
    for row in list(each_row(connection, sa.select(events).where(*streamed))):
        *earlier, (_, data) = [
            (kind, {"text": ""} if kind == "token" else data)
            for kind, data in [*(row["earlier"] or ()), (row["kind"], row["data"])]
        ]
        change = events.update().filter_by(thread_id=thread_id, id=row["id"])
        connection.execute(change.values(data=data, earlier=earlier or None))
    for approval_id in theirs:
        settle(connection, approval_id, Decision(status="withdrawn"), "", now)
    connection.execute(
        threads.update().where(threads.c.id == thread_id, threads.c.showing.in_(theirs)).values(showing=None)
    )
    connection.execute(audit.update().where(audit.c.approval_id.in_(theirs)).values(reason=None))


def _rewrite_thread(connection: sa.Connection, thread_id: str, change: Callable[[Any], Any]) -> None:
    first = sa.select(messages.c.content).filter_by(thread_id=thread_id).order_by(messages.c.id).limit(1)
    # The title is the first message cut short, perhaps in the middle of a name.
    if (opening := connection.scalar(first)) and (changed := change(opening)) != opening:
        connection.execute(threads.update().filter_by(id=thread_id).values(title=changed[:TITLE_CHARACTERS]))
    for table in _IN_THREAD:
        rewrite(connection, table, table.c.thread_id == thread_id, change)
    announce(connection, thread_id)


def erase_threads(connection: sa.Connection, thread_ids: Collection[str], now: datetime) -> None:
    for thread_id in thread_ids:
        delete_thread(connection, thread_id, None, now)
        connection.execute(
            audit.update().filter_by(thread_id=thread_id).values(thread_id=ERASED, reason=None)
        )


def forget(connection: sa.Connection, people: Collection[Caller], notes: dict[sa.Table, list[Any]]) -> None:
    """The audit log keeps each decision, and each write keeps its key, so that none can happen again."""
    keys = [each.key for each in people]
    anonymous = {"requester": ERASED, "thread_id": ERASED, "reason": None}
    connection.execute(audit.update().where(audit.c.requester.in_(keys)).values(anonymous))
    connection.execute(audit.update().where(audit.c.decided_by.in_(keys)).values(decided_by=ERASED))
    for entry in notes[audit]:
        connection.execute(audit.update().where(audit.c.id == entry).values(reason=None))
    for table in WRITES:
        empty: dict[str, Any] = {each.name: {} for each in table.c if isinstance(each.type, sa.JSON)}
        connection.execute(table.update().where(table.c.caller.in_(keys)).values(**empty, caller=ERASED))
        for key in notes[table]:
            connection.execute(table.update().where(table.c.key == key).values(empty))
    for customer in people:
        if customer.role == "customer":
            note_erasure(connection, customer)
