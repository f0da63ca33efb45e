"""Short writes to SQLite, made on the event loop and committed together.

On a thread, each statement would give up the interpreter's lock and queue for it again, which costs more
than the statement. So only the waits go to a thread: for the disk, and for another writer.
"""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Connection

from frontdesk.database.faults import Busy, Unavailable, reported
from frontdesk.database.sqlite import driver_of

Work = Callable[[Connection], Any]


@dataclass
class _Write:
    work: Work
    ended: asyncio.Future[None]
    result: Any = None
    error: Exception | None = None


class SharedCommits:
    def __init__(
        self,
        place: str,
        begin_at_once: Callable[[], AbstractContextManager[Connection]],
        write_on_thread: Callable[[Work], Awaitable[Any]],
    ) -> None:
        """`begin_at_once` raises `Busy` where it would have to wait."""
        self._place, self._begin_at_once, self._write_on_thread = place, begin_at_once, write_on_thread
        self._committer = ThreadPoolExecutor(1, "database-commit")
        self._waiting: list[_Write] = []
        self._writing: asyncio.Task[None] | None = None

    async def write(self, work: Work) -> Any:
        """Neither its result nor its error is told before the commit: either may rest on another's write."""
        write = _Write(work, asyncio.get_running_loop().create_future())
        self._waiting.append(write)
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_what_waits())
        await write.ended
        if write.error is not None:
            raise write.error
        return write.result

    def close(self) -> None:
        self._committer.shutdown()

    async def _write_what_waits(self) -> None:
        while self._waiting:
            batch, self._waiting = [write for write in self._waiting if not write.ended.cancelled()], []
            try:
                await self._commit(batch)
            except Exception as error:
                for write in batch:
                    write.error = error
            for write in batch:
                if not write.ended.cancelled():
                    write.ended.set_result(None)

    async def _commit(self, batch: list[_Write]) -> None:
        with suppress(Busy), ExitStack() as transaction:
            self._do_each(batch, transaction.enter_context(self._begin_at_once()))
            committing = self._committer.submit(transaction.pop_all().close)
            await asyncio.shield(asyncio.wrap_future(committing))
            return
        await self._write_on_thread(partial(self._do_each, batch))

    def _do_each(self, batch: list[_Write], connection: Connection) -> None:
        """A write that fails is undone alone."""
        driver, place = driver_of(connection), self._place
        for write in batch:
            driver.execute("SAVEPOINT one_write")
            try:
                with reported(place):
                    write.result = write.work(connection)
            except Exception as error:
                write.error = error
                if not driver.in_transaction:
                    # SQLite has undone them all, as it may on a full disk.
                    raise Unavailable(f"The database at {place} gave up a write: {error}") from None
                driver.execute("ROLLBACK TO one_write")
            driver.execute("RELEASE one_write")
