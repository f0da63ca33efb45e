"""Lets readers follow threads. Each reads the database at its own pace, so none holds up a turn."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Collection, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from frontdesk.checkpoints import events, turns
from frontdesk.checkpoints.records import Event, Receipt, TurnResult
from frontdesk.database.engine import Database
from frontdesk.database.faults import Unavailable
from frontdesk.domain.errors import Missing

_RETRY_SECONDS = 0.5


class _Reader(asyncio.Event):
    """It is set when there may be news."""

    turn_id: str | None = None
    """The turn whose result it waits for. None for a stream."""
    result: TurnResult | None = None


class Feed:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._readers: dict[str, set[_Reader]] = defaultdict(set)
        self._newest: dict[str, int] = {}
        self.closed = False

    def is_streamed(self, thread_id: str) -> bool:
        """From this process."""
        return any(reader.turn_id is None for reader in self._readers.get(thread_id, ()))

    def deliver(self, result: TurnResult) -> None:
        """Spares those who wait here for a stored result from reading it back."""
        for reader in self._readers.get(result.thread_id, ()):
            if reader.turn_id == result.turn_id:
                reader.result = result
        self.wake(result.thread_id)

    def wake(self, thread_id: str, *, midway: bool = False) -> None:
        """`midway` says that no turn has ended, so only streams have anything to read."""
        for reader in self._readers.get(thread_id, ()):
            if not (midway and reader.turn_id):
                reader.set()

    async def poll(self, in_hand: Collection[str]) -> None:
        """Finds news that no notice brought: from another process on SQLite, or during a reconnection."""
        if watched := list(self._readers):
            newest = await self._database.read(events.newest, watched)
            for thread_id in watched:
                if newest.get(thread_id, -1) != self._newest.get(thread_id):
                    self.wake(thread_id, midway=thread_id in in_hand)
            self._newest = newest

    def close(self) -> None:
        """Ends every stream once it has sent what is stored."""
        self.closed = True
        for thread_id in self._readers:
            self.wake(thread_id)

    async def result(self, receipt: Receipt) -> TurnResult:
        with self._watching(receipt.thread_id) as news:
            news.turn_id = receipt.turn_id
            while news.result is None:
                news.clear()
                last_look = self.closed
                try:
                    exists, result = await self._database.quick_read(turns.result, receipt.turn_id)
                except Unavailable:
                    exists, result = True, None
                    asyncio.get_running_loop().call_later(_RETRY_SECONDS, news.set)
                if result is not None:
                    return result
                if not exists:
                    raise Missing("The thread was erased before this turn finished.", "unknown_thread")
                if last_look:
                    stored = (
                        f"The message is stored in thread {receipt.thread_id}, and will be answered there."
                    )
                    raise Unavailable("The service stopped before a turn was finished.", stored)
                await news.wait()
            return news.result

    def of_turn(self, receipt: Receipt) -> AsyncGenerator[Event]:
        return self._follow(receipt.thread_id, receipt.first_event - 1, receipt.number, True)

    def of_thread(self, thread_id: str, last_seen: int, *, follow: bool) -> AsyncGenerator[Event]:
        """Without `follow`, it ends once the thread has no turn left to run."""
        return self._follow(thread_id, last_seen, None, follow)

    async def _follow(
        self, thread_id: str, last_seen: int, turn_number: int | None, follow: bool
    ) -> AsyncGenerator[Event]:
        def look(connection: sa.Connection) -> tuple[list[Event], bool]:
            found = events.after(connection, thread_id, last_seen, turn_number)
            if not follow:
                return found, turns.head(connection, thread_id) is not None
            return found, bool(found or events.newest(connection, [thread_id]))

        with self._watching(thread_id) as news:
            while True:
                news.clear()
                last_look = self.closed
                try:
                    found, more_to_come = await self._database.read(look)
                except Unavailable:
                    found, more_to_come = [], True
                    asyncio.get_running_loop().call_later(_RETRY_SECONDS, news.set)
                for event in found:
                    yield event
                    last_seen = event.id
                    if turn_number is not None and event.kind in events.LAST_KINDS:
                        return
                if len(found) < events.BATCH:
                    if last_look or not more_to_come:
                        return
                    await news.wait()

    @contextmanager
    def _watching(self, thread_id: str) -> Iterator[_Reader]:
        news = _Reader()
        self._readers[thread_id].add(news)
        try:
            yield news
        finally:
            self._readers[thread_id].discard(news)
            if not self._readers[thread_id]:
                del self._readers[thread_id]
