"""Work that waits in a table, is claimed by one living process, and is tried until it is done.

A queue has lanes, such as one for each alert target. A lane is worked in order, by one process at a time,
and a slow one holds up no other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Protocol

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.presence import is_alive

Rows = Sequence[sa.Row[Any]]


class Failure(Exception):
    """Why an attempt failed, in words that are safe to log and to show. A final one is not tried again."""

    def __init__(self, problem: str, *, final: bool = False) -> None:
        super().__init__(problem)
        self.final = final


@dataclass(frozen=True)
class Queue:
    table: sa.Table
    lane: sa.ColumnElement[str]
    delays: tuple[int, ...]
    """The seconds before each retry. After the last, the row has failed."""
    endless: bool = False
    """The last delay is repeated instead."""
    gathers: int = 1
    """Once a row is due, this many of its lane are claimed, due or not."""
    spent: dict[str, Any] = field(default_factory=dict)
    """What a finished row is overwritten with, so that it keeps nobody's words."""

    def due(self) -> sa.Select[str, str]:
        """The lanes that have work at the parameter `now`."""
        row = self.table.c
        lanes = sa.select(sa.literal(self.table.name), self.lane).select_from(self.table)
        return lanes.where(row.status == "waiting", row.due_at <= sa.bindparam("now")).distinct()

    def claim(self, connection: sa.Connection, lane: str, process_id: str, now: datetime) -> Rows:
        row = self.table.c
        lock(connection, f"{self.table.name} {lane}")
        waiting = sa.and_(row.status == "waiting", self.lane == lane)
        others = sa.select(row.runner).where(waiting, row.runner != process_id).distinct()
        if any(is_alive(connection, other) for other in connection.scalars(others).all()):
            return []
        first = sa.select(row.id, row.due_at).where(waiting).order_by(row.due_at, row.id)
        found = connection.execute(first.limit(self.gathers)).all()
        if not found or found[0].due_at > now:
            return []
        take = self.table.update().where(row.id.in_([each.id for each in found]))
        take = take.values(runner=process_id, attempts=row.attempts + 1, tried_at=now)
        return connection.execute(take.returning(self.table)).all()

    def is_overrun(self, row: sa.Row[Any]) -> bool:
        """Its last attempt was cut short. It may be what kills the process, so it gets no other."""
        return not self.endless and bool(row.attempts > len(self.delays) + 1)

    def finish(self, connection: sa.Connection, row: sa.Row[Any], **values: Any) -> None:
        self._release(connection, row, {"status": "done", "problem": None, **self.spent, **values})

    def fail(self, connection: sa.Connection, row: sa.Row[Any], failure: Failure, now: datetime) -> bool:
        """True if that was its last chance."""
        if failure.final or (row.attempts > len(self.delays) and not self.endless):
            return self._release(connection, row, {"status": "failed", "problem": str(failure), **self.spent})
        delay = timedelta(seconds=self.delays[min(row.attempts, len(self.delays)) - 1])
        self._release(connection, row, {"problem": str(failure), "due_at": now + delay})
        return False

    def _release(self, connection: sa.Connection, row: sa.Row[Any], values: dict[str, Any]) -> bool:
        """Changes nothing if the row was erased, or this process was taken for dead."""
        mine = self.table.update().filter_by(id=row.id, runner=row.runner, attempts=row.attempts)
        return bool(connection.execute(mine.values(runner=None, **values)).rowcount)


class Worker(Protocol):
    """Does the work of one queue."""

    queue: Queue

    def serves(self, lane: str) -> bool:
        """Whether this process's settings let it. Another replica's may."""

    def name(self, lane: str) -> str:
        """For the log."""

    async def attempt(self, lane: str, rows: Rows) -> dict[str, Any]:
        """Returns what to store on the finished rows, or raises Failure."""

    def gave_up(self, connection: sa.Connection, row: sa.Row[Any], failure: Failure) -> None: ...
