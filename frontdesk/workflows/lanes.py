"""Works each lane that has something due, in a task of its own."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from typing import Any

import sqlalchemy as sa

from frontdesk.database.engine import Database
from frontdesk.database.faults import Unavailable
from frontdesk.domain.clock import Clock
from frontdesk.domain.errors import UNEXPECTED
from frontdesk.workflows.queues import Failure, Rows, Worker

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1
_DRAIN_SECONDS = 10


class Lanes:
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
