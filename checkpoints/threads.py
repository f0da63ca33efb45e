"""Threads, who may see them, and their transcripts.

Every change to a conversation locks its thread's row first. That puts them in one order on every replica.
"""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal
from uuid import UUID

import sqlalchemy as sa

from frontdesk.checkpoints.paging import Page, page
from frontdesk.checkpoints.records import Message, ThreadSummary
from frontdesk.database.engine import lock
from frontdesk.database.searching import contains
from frontdesk.database.tables.conversations import EXPIRY, approvals, messages, threads, turns
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.errors import Invalid, Missing
from frontdesk.domain.text import storable

TITLE_CHARACTERS = 80
_RANDOM_UUID = re.compile(r"\w{8}-?\w{4}-?[47]\w{3}-?[89abAB]\w{3}-?\w{12}")
# The console shows a visitor as "Visitor 3f9a", in its language: the end of their id.
_VISITORS_NAME = re.compile(r"(?:[^\s0-9a-z]+|[a-z]+ )? ?([0-9a-f]{4})")
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_ONE = sa.select(threads).where(threads.c.id == sa.bindparam("thread"))
_LOCKED = _ONE.with_for_update()
# Each range is read from its index. Given an OR, the database would walk all threads in the list's order.
_WITH_STAFF = sa.union_all(
    sa.select(threads.c.id).where(threads.c.taken_by > "").correlate(None),
    sa.select(threads.c.id).where(threads.c.staff_wanted_until > _LONG_AGO).correlate(None),
    sa.select(threads.c.id).where(threads.c.unanswered_turn > 0).correlate(None),
)
_NEW_THREAD, _NEW_MESSAGE = threads.insert().returning(threads), messages.insert()


@dataclass(frozen=True)
class Wanted:
    search: str
    with_staff: bool
    mine: bool
    order: Literal["created", "updated"]
    unread: bool = False


def new_id() -> str:
    return secrets.token_hex(16)


def acting_as(caller: Caller, thread_id: str) -> Caller:
    """A visitor with no token is their thread."""
    return Caller(role="visitor", id=thread_id) if caller == ANONYMOUS else caller


def refuse_strangers_retry(
    connection: sa.Connection, thread_id: str, retry_key: str, network: str | None
) -> None:
    """Visitors with no token share one scope of keys, and a retry is told the thread's id, their credential.

    So a key that two of them could arrive at, such as a counter, holds only from the thread's own network.
    """
    own = connection.scalar(sa.select(threads.c.network).filter_by(id=thread_id))
    if own not in (None, network) and not _RANDOM_UUID.fullmatch(retry_key):
        raise Invalid("That key was already used from another address. Use random UUIDs.", "key_reused")


def create(
    connection: sa.Connection,
    thread_id: str,
    owner: Caller,
    title: str,
    now: datetime,
    location: str | None = None,
) -> sa.Row[Any]:
    row = {
        "id": thread_id,
        "owner": acting_as(owner, thread_id).key,
        "title": title[:TITLE_CHARACTERS],
        "status": "done",
        "location": location,
        "last_turn": 0,
        "last_event": 0,
        "created_at": now,
        "updated_at": now,
    }
    return connection.execute(_NEW_THREAD, row).one()


def ensure(connection: sa.Connection, thread_id: str, owner: Caller, now: datetime) -> None:
    """For a thread whose id was chosen elsewhere."""
    lock(connection, f"thread {thread_id}")
    if locked(connection, thread_id) is None:
        create(connection, thread_id, owner, "", now)


def ensure_chosen(connection: sa.Connection, caller: Caller, thread_id: str, now: datetime) -> bool:
    """For an id that a client chose. Returns whether the thread is new.

    A visitor with no token is their thread's id, so not any id will do.
    """
    lock(connection, f"thread {thread_id}")
    if locked(connection, thread_id) is not None:
        return False
    chosen = None
    with suppress(ValueError):
        chosen = UUID(thread_id)
    if chosen is None or str(chosen) != thread_id:
        raise Invalid("A new thread's id is a UUID, in lower case and with its hyphens.", "bad_thread_id")
    if caller == ANONYMOUS and not _RANDOM_UUID.fullmatch(thread_id):
        raise Invalid("With no credential, the thread's id is one: send a random UUID.", "guessable_thread")
    create(connection, thread_id, caller, "", now)
    return True


def locked(connection: sa.Connection, thread_id: str) -> sa.Row[Any] | None:
    return connection.execute(_LOCKED, {"thread": thread_id}).first()


def last_used(connection: sa.Connection, owner: Caller) -> sa.Row[Any] | None:
    theirs = sa.select(threads).filter_by(owner=owner.key).order_by(threads.c.updated_at.desc())
    return connection.execute(theirs.limit(1).with_for_update()).first()


def mark_unread(connection: sa.Connection, thread_id: str) -> None:
    connection.execute(threads.update().filter_by(id=thread_id).values(unread=threads.c.unread + 1))


def mark_read(connection: sa.Connection, caller: Caller, thread_id: str) -> None:
    """Staff who look at somebody's thread do not read it for them."""
    if find(connection, caller, thread_id, to_change=True).owner == acting_as(caller, thread_id).key:
        connection.execute(threads.update().filter_by(id=thread_id).values(unread=0))


def find(
    connection: sa.Connection, caller: Caller, thread_id: str, *, to_change: bool = False
) -> sa.Row[Any]:
    return seen_by(caller, connection.execute(_LOCKED if to_change else _ONE, {"thread": thread_id}).first())


def seen_by(caller: Caller, thread: sa.Row[Any] | None) -> sa.Row[Any]:
    """Somebody else's thread is refused exactly as one that does not exist."""
    if thread is None or not (caller.is_staff or thread.owner == acting_as(caller, thread.id).key):
        raise Missing("There is no such thread. A message with no thread_id starts one.", "unknown_thread")
    return thread


def summary(connection: sa.Connection, caller: Caller, thread_id: str, now: datetime) -> ThreadSummary:
    return _as_summary(seen_by(caller, connection.execute(summaries(now).filter_by(id=thread_id)).first()))


def listed(
    connection: sa.Connection, caller: Caller, wanted: Wanted, now: datetime, after: str | None, limit: int
) -> Page[ThreadSummary]:
    query = summaries(now)
    if wanted.mine or not caller.is_staff:
        query = query.where(threads.c.owner == caller.key)
    if wanted.with_staff:
        query = query.where(threads.c.id.in_(_WITH_STAFF))
    if wanted.unread:
        query = query.where(threads.c.unread > 0)
    if words := storable(wanted.search).strip():
        said = messages.c.thread_id == threads.c.id, contains(connection, messages.c.content, words)
        named = [threads.c.id == words, threads.c.owner == words]
        if shown := _VISITORS_NAME.fullmatch(words.lower()):
            named.append(threads.c.owner.like(f"visitor:%{shown[1]}"))
        query = query.where(sa.or_(*named, sa.exists().where(*said)))
    moment = threads.c.updated_at if wanted.order == "updated" else threads.c.created_at
    return page(connection, query, (moment, threads.c.id), _as_summary, after, limit)


def transcript(connection: sa.Connection, thread_id: str) -> list[Message]:
    its_turn = sa.and_(
        turns.c.thread_id == thread_id, turns.c.number == messages.c.turn_number, messages.c.role != "staff"
    )
    query = sa.select(messages, turns.c.id.label("turn_id"), turns.c.result["sources"].label("cited"))
    query = query.outerjoin_from(messages, turns, its_turn).where(messages.c.thread_id == thread_id)
    return [
        Message.model_validate({**row._mapping, "sources": row.cited if row.role == "assistant" else []})
        for row in connection.execute(query.order_by(messages.c.turn_number, messages.c.id))
    ]


def last_said(connection: sa.Connection, thread_id: str) -> str:
    query = sa.select(messages.c.content).where(messages.c.thread_id == thread_id, messages.c.role == "user")
    return connection.scalar(query.order_by(messages.c.turn_number.desc()).limit(1)) or ""


def add_message(
    connection: sa.Connection,
    thread_id: str,
    turn_number: int,
    role: str,
    content: str,
    now: datetime,
    author: str | None = None,
    about: dict[str, int] | None = None,
) -> None:
    row = {"thread_id": thread_id, "turn_number": turn_number, "role": role, "content": content}
    connection.execute(_NEW_MESSAGE, {**row, "author": author, "about": about, "created_at": now})


def summaries(now: datetime | sa.BindParameter[datetime]) -> sa.Select[Any]:
    running = sa.exists().where(turns.c.thread_id == threads.c.id, turns.c.finished_at.is_(None))
    waiting = sa.exists().where(
        approvals.c.thread_id == threads.c.id, approvals.c.status == "pending", now < EXPIRY
    )
    unanswered = sa.select(messages.c.content).where(
        messages.c.thread_id == threads.c.id,
        messages.c.turn_number <= threads.c.unanswered_turn,
        messages.c.role == "user",
    )
    unanswered = unanswered.order_by(messages.c.turn_number.desc()).limit(1).correlate(threads)
    return sa.select(
        threads, running.label("running"), waiting.label("waiting"), unanswered.label("unanswered")
    )


def _as_summary(row: sa.Row[Any]) -> ThreadSummary:
    wants_staff = row.staff_wanted_until is not None
    if row.running:
        status = "running"
    elif wants_staff or row.taken_by:
        status = "with_staff"
    elif row.waiting:
        status = "needs_approval"
    else:
        status = "done" if row.status in ("needs_approval", "with_staff") else row.status
    found = {"thread_id": row.id, "status": status, "wants_staff": wants_staff}
    return ThreadSummary.model_validate({**row._mapping, **found})
