"""Work that waits in a table, is claimed by one living process, and is tried until it is done.

A queue has lanes, such as one for each alert target. A lane is worked in order, by one process at a time,
and a slow one holds up no other.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Protocol

import sqlalchemy as sa

from frontdesk.database.engine import Database, lock
from frontdesk.database.faults import Unavailable
from frontdesk.database.presence import is_alive
from frontdesk.domain.clock import Clock
from frontdesk.domain.errors import UNEXPECTED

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


log = logging.getLogger(__name__)

_RETRY_SECONDS = 1
_DRAIN_SECONDS = 10


class QueueRunner:
    """Works each lane that has something due, in a task of its own."""

    def __init__(
        self,
        database: Database,
        clock: Clock,
        process_id: str,
        workers: Iterable[Worker],
        on_progress: Callable[[], None],
    ) -> None:
        self._database, self._clock, self._process_id = database, clock, process_id
        self._workers = {worker.queue.table.name: worker for worker in workers}
        self._on_progress = on_progress
        self.busy: dict[tuple[str, str], asyncio.Task[bool]] = {}
        """By queue and lane. Each task ends with whether it found anything to do."""
        self.closed = False

    def start(self, queue: str, lane: str) -> asyncio.Task[bool] | None:
        if (queue, lane) not in self.busy and not self.closed and self._workers[queue].serves(lane):
            self.busy[queue, lane] = asyncio.create_task(self._work(queue, lane))
        return self.busy.get((queue, lane))

    async def drain(self) -> None:
        """Finishes what is in hand, for a while. The rest stays stored, for the next process."""
        self.closed = True
        if self.busy:
            await asyncio.wait(self.busy.values(), timeout=_DRAIN_SECONDS)
        if late := list(self.busy.values()):
            for task in late:
                task.cancel()
            await asyncio.wait(late)

    async def _work(self, queue: str, lane: str) -> bool:
        worker, worked = self._workers[queue], False
        try:
            while not self.closed and (
                rows := await self._database.write(worker.queue.claim, lane, self._process_id, self._clock())
            ):
                await self._record(worker, rows, await _attempt(worker, lane, rows))
                worked = True
        except Unavailable as error:
            log.debug("%s", error)
        except Exception:
            log.exception("%s could not be worked on.", worker.name(lane))
        finally:
            del self.busy[queue, lane]
        if worked:
            self._on_progress()
        return worked

    async def _record(self, worker: Worker, rows: Rows, ending: dict[str, Any] | Failure) -> None:
        def record(connection: sa.Connection) -> None:
            for row in rows:
                if not isinstance(ending, Failure):
                    worker.queue.finish(connection, row, **ending)
                elif worker.queue.fail(connection, row, ending, self._clock()):
                    worker.gave_up(connection, row, ending)

        # Giving up here would send again what has just been sent.
        while True:
            try:
                return await self._database.write(record)
            except Unavailable:
                await asyncio.sleep(_RETRY_SECONDS)


async def _attempt(worker: Worker, lane: str, rows: Rows) -> dict[str, Any] | Failure:
    try:
        if worker.queue.is_overrun(rows[0]):
            raise Failure("The service stopped during the last attempt.", final=True)
        return await worker.attempt(lane, rows)
    except Failure as failure:
        log.warning("%s failed on attempt %d. %s", worker.name(lane), rows[0].attempts, failure)
        return failure
    except Unavailable as error:
        return Failure(error.public)
    except Exception:
        log.exception("%s failed on attempt %d.", worker.name(lane), rows[0].attempts)
        return Failure(UNEXPECTED)
