"""The checkpoints that a thread's newest turns left. A fork goes on from one of them."""

import json
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, Field

from frontdesk.database.tables.conversations import history, turns
from frontdesk.domain.errors import Missing

KEPT = 100

_NEW = history.insert()
_FORGET = history.delete().where(
    history.c.thread_id == sa.bindparam("thread"), history.c.turn_number <= sa.bindparam("number")
)


class Snapshot(BaseModel):
    turn_id: str
    number: int
    forked_from: int | None = Field(description="The turn that it went on from, if not the one before it.")
    state: dict[str, Any] = Field(description="The graph's own, so its fields may change with a release.")


def keep(connection: sa.Connection, thread_id: str, number: int, checkpoint: bytes | None) -> None:
    connection.execute(_NEW, {"thread_id": thread_id, "turn_number": number, "state": checkpoint})
    if number > KEPT:
        connection.execute(_FORGET, {"thread": thread_id, "number": number - KEPT})


def checkpoint_after(connection: sa.Connection, thread_id: str, number: int) -> bytes | None:
    """None where the graph had not yet run, as before the first turn."""
    kept = sa.select(history.c.state).filter_by(thread_id=thread_id, turn_number=number)
    if (row := connection.execute(kept).first()) is None and number:
        raise Missing(
            f"That checkpoint is not kept: a thread keeps those of its last {KEPT} turns.",
            "unknown_checkpoint",
        )
    return json.dumps(row.state).encode() if row and row.state else None


def snapshots(connection: sa.Connection, thread_id: str) -> list[Snapshot]:
    """Oldest first."""
    its_turn = sa.and_(turns.c.thread_id == history.c.thread_id, turns.c.number == history.c.turn_number)
    query = sa.select(turns.c.id, turns.c.number, turns.c.forked_from, history.c.state)
    query = query.join_from(history, turns, its_turn).where(history.c.thread_id == thread_id)
    return [
        Snapshot(turn_id=row.id, number=row.number, forked_from=row.forked_from, state=values_of(row.state))
        for row in connection.execute(query.order_by(history.c.turn_number))
    ]


def values_of(stored: dict[str, Any] | None) -> dict[str, Any]:
    """Less the channels by which LangGraph schedules its nodes."""
    channels = stored["checkpoint"]["channel_values"] if stored else {}
    return {name: value for name, value in channels.items() if name.isidentifier() and name[0] != "_"}
