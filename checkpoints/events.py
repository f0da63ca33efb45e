"""A thread's events. Each is stored before it is sent, so a stream can go on from any of them."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa

from frontdesk.checkpoints.records import Event
from frontdesk.database.presence import announce
from frontdesk.database.tables.conversations import events, messages, threads, turns

Happening = tuple[str, dict[str, Any]]
"""An event's kind and data, before it has an id."""

LAST_KINDS = ("done", "error")
"""One of these ends every turn. Its data is the turn's result, which is stored once, with the turn."""

BATCH = 200

_INSERT = events.insert()
_ADVANCE = (
    threads.update()
    .where(threads.c.id == sa.bindparam("thread"))
    .values(last_event=threads.c.last_event + sa.bindparam("count"))
    .returning(threads.c.last_event)
)
_ITS_TURN = sa.and_(
    events.c.kind.in_(LAST_KINDS),
    turns.c.thread_id == events.c.thread_id,
    turns.c.number == events.c.turn_number,
)
_ITS_MESSAGE = sa.and_(
    events.c.kind == "turn",
    messages.c.thread_id == events.c.thread_id,
    messages.c.turn_number == events.c.turn_number,
    messages.c.role == "user",
)
_AFTER = (
    sa.select(events.c.id, events.c.kind, events.c.data, events.c.earlier, turns.c.result, messages.c.content)
    .outerjoin_from(events, turns, _ITS_TURN)
    .outerjoin(messages, _ITS_MESSAGE)
    .where(events.c.thread_id == sa.bindparam("thread"), events.c.id > sa.bindparam("after"))
    .order_by(events.c.id)
    .limit(BATCH)
)
_OF_ONE_TURN = _AFTER.where(events.c.turn_number == sa.bindparam("number"))


def append(
    connection: sa.Connection, thread_id: str, turn_number: int, new: Sequence[Happening], **thread: Any
) -> int:
    """Returns the id of the first. `thread` is a change to the thread's row, made on the way."""
    advance = {"thread": thread_id, "count": len(new), **thread}
    last: int = connection.execute(_ADVANCE, advance).scalar_one()
    *earlier, (kind, data) = new
    row = {"thread_id": thread_id, "id": last, "turn_number": turn_number, "kind": kind, "data": data}
    connection.execute(_INSERT, {**row, "earlier": earlier or None})
    announce(connection, thread_id)
    return last - len(earlier)


def after(connection: sa.Connection, thread_id: str, last_seen: int, turn_number: int | None) -> list[Event]:
    query = _AFTER if turn_number is None else _OF_ONE_TURN
    rows = connection.execute(query, {"thread": thread_id, "after": last_seen, "number": turn_number})
    return [event for row in rows for event in _events_in(row) if event.id > last_seen]


def newest(connection: sa.Connection, thread_ids: Collection[str]) -> dict[str, int]:
    """The id of each thread's last event. A thread that was erased is left out."""
    ids, found = list(thread_ids), {}
    for start in range(0, len(ids), 500):
        query = sa.select(threads.c.id, threads.c.last_event).where(
            threads.c.id.in_(ids[start : start + 500])
        )
        found.update({row.id: row.last_event for row in connection.execute(query)})
    return found


def _events_in(row: sa.Row[*tuple[Any, ...]]) -> list[Event]:
    data = {**row.data, "message": row.content} if row.kind == "turn" else row.result or row.data
    stored = [*(row.earlier or ()), (row.kind, data)]
    first = row.id - len(stored) + 1
    return [Event(id=number, kind=kind, data=data) for number, (kind, data) in enumerate(stored, first)]
