"""The threads that one WebSocket follows. Each is read from the database at the socket's own pace."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing, suppress

from frontdesk.api.streams import WITHIN_A_TURN
from frontdesk.api.websocket.connection import Connection
from frontdesk.checkpoints import events, threads
from frontdesk.checkpoints.records import Event, Receipt
from frontdesk.database.faults import Unavailable
from frontdesk.domain.errors import Missing

MOST_THREADS = 64
_RETRY_SECONDS = 0.5


class Following:
    def __init__(self, connection: Connection, tasks: asyncio.TaskGroup) -> None:
        self._connection, self._tasks = connection, tasks
        self._readers: dict[str, asyncio.Task[None]] = {}
        self.reached: dict[str, int] = {}
        """For each thread, the id of the last event that was sent."""

    async def start(self, thread_id: str, last_seen: int) -> None:
        self.stop(thread_id)
        if len(self._readers) >= MOST_THREADS:
            self.stop(stalest := next(iter(self._readers)))
            await self._connection.send("unfollowed", {"code": "too_many_threads"}, thread_id=stalest)
        self.reached[thread_id] = last_seen
        self._readers[thread_id] = self._tasks.create_task(self._follow(thread_id))

    def stop(self, thread_id: str) -> None:
        if reader := self._readers.pop(thread_id, None):
            reader.cancel()
            del self.reached[thread_id]

    async def show(self, receipt: Receipt, reached_before: Mapping[str, int]) -> None:
        """Sees to it that all of a turn's events are sent, and sent again if the request was a retry."""
        thread_id, last_seen = receipt.thread_id, receipt.first_event - 1
        if thread_id not in self._readers:
            return await self.start(thread_id, last_seen)
        self._readers[thread_id] = self._readers.pop(thread_id)
        if reached_before.get(thread_id, 0) <= last_seen:
            return None
        passed = self.reached[thread_id]
        self.stop(thread_id)
        try:
            database = self._connection.service.desk.services.database
            while batch := await database.read(events.after, thread_id, last_seen, receipt.number):
                for event in batch:
                    if event.id <= passed:
                        await self._send(thread_id, event)
                last_seen = batch[-1].id
        finally:
            await self.start(thread_id, passed)
        return None

    async def _follow(self, thread_id: str) -> None:
        try:
            while True:
                with suppress(Unavailable):
                    await self._read(thread_id)
                    # A feed ends when its thread is erased, or when its service gives way to another.
                    await self._check(thread_id)
                await asyncio.sleep(_RETRY_SECONDS)
        except Missing as refusal:
            del self._readers[thread_id], self.reached[thread_id]
            await self._connection.send("unfollowed", {"code": refusal.code}, thread_id=thread_id)

    async def _read(self, thread_id: str) -> None:
        feed = self._connection.service.desk.feed.of_thread(thread_id, self.reached[thread_id], follow=True)
        async with aclosing(feed) as news:
            async for event in news:
                if event.kind not in WITHIN_A_TURN:
                    await self._check(thread_id)
                await self._send(thread_id, event)
                self.reached[thread_id] = event.id

    async def _check(self, thread_id: str) -> None:
        caller = await self._connection.caller()
        await self._connection.service.desk.services.database.read(threads.find, caller, thread_id)

    async def _send(self, thread_id: str, event: Event) -> None:
        await self._connection.send(event.kind, event.data, id=event.id, thread_id=thread_id)
