"""Takes up a change to `frontdesk.toml` with no restart.

A second service opens on the new settings and takes every new request. The old one finishes what it has
in hand and closes, as one replica does for another in a rolling restart.
"""

import asyncio
import contextvars
import logging
import os
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI

from frontdesk.api.app import create_app
from frontdesk.api.context import Service
from frontdesk.database.faults import Unavailable
from frontdesk.domain.business import Business
from frontdesk.domain.clock import Clock
from frontdesk.domain.errors import SetupError
from frontdesk.domain.held import Held
from frontdesk.folder.data_folder import DataFolder
from frontdesk.service import open_requests
from frontdesk.service.assembly import service_on
from frontdesk.service.open_requests import OpenRequest, TrackRequests
from frontdesk.service.readers import Readers
from frontdesk.service.resources import Resources, open_resources

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1.0
_SETTLE_SECONDS = 0.3
"""An editor may empty the file before it writes it, and an empty file is a business too."""
_LAST_REQUEST_SECONDS = 600
_LAST_FRAME_SECONDS = 0.5
_LAST_STREAM_SECONDS = 2


@asynccontextmanager
async def open_app(
    folder: DataFolder, clock: Clock, readers: Readers | None = None
) -> AsyncIterator["Reloader"]:
    """The HTTP service, kept in step with the settings."""
    stamp = await asyncio.to_thread(_stamp, folder)
    async with (
        open_resources(folder, clock, readers) as resources,
        Reloader(resources, stamp).running() as reloader,
    ):
        yield reloader


class Reloader:
    app: FastAPI

    def __init__(self, resources: Resources, stamp: object) -> None:
        self.problem: str | None = None
        self._resources, self._readers, self._stamp = resources, resources.readers, stamp
        self._under_way: set[OpenRequest] = set()
        self._open: dict[Held[Service], Service] = {}
        self._background: set[asyncio.Task[None]] = set()
        self._swapping = asyncio.Lock()
        self._is_stopping = False

    @property
    def service(self) -> Service:
        service: Service = self.app.state.service
        return service

    @property
    def business(self) -> Business:
        return self.service.desk.services.business

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Reloader"]:
        try:
            self.app = create_app(await self._start(self._resources.business, self._readers))
            self.app.add_middleware(TrackRequests, under_way=self._under_way)
            self._run_apart(self._watch())
            yield self
        finally:
            async with self._swapping:
                self._is_stopping = True
            for task in self._background:
                task.cancel()
            closing = [held.close() for held in self._open]
            await asyncio.gather(*closing, *self._background, return_exceptions=True)

    async def drain(self) -> None:
        self._is_stopping = True
        await asyncio.gather(*(service.desk.runner.drain() for service in self._open.values()))

    async def catch_up(self) -> None:
        """Returns once the file is in force, or `problem` says why it is not."""
        # Apart from the request, which may be cancelled, and whose context the new service must not keep.
        await asyncio.shield(asyncio.create_task(self._catch_up(), context=contextvars.Context()))

    def _run_apart(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            if await asyncio.to_thread(_stamp, self._resources.folder) != self._stamp:
                await asyncio.sleep(_SETTLE_SECONDS)
                await self.catch_up()

    async def _catch_up(self) -> None:
        folder = self._resources.folder
        async with self._swapping:
            stamp = await asyncio.to_thread(_stamp, folder)
            if stamp == self._stamp or self._is_stopping:
                return
            try:
                await self._swap(await asyncio.to_thread(folder.changed_business))
            except Unavailable as error:
                # The stamp stays, so the next look tries again.
                self._report(error.public)
                return
            except SetupError as error:
                self._report(str(error).replace(f"{folder.path}{os.sep}", ""))
            except Exception:
                log.exception("The new settings could not be taken up.")
                self._report("The service's log has the cause.")
            else:
                self.problem = None
            self._stamp = stamp

    def _report(self, cause: str) -> None:
        problem = f"The settings have changed, but the earlier ones are still in force. {cause}"
        if problem != self.problem:
            log.warning("%s", problem)
        self.problem = problem

    async def _swap(self, business: Business) -> None:
        if business == self.business:
            return
        if clashes := business.clashes_since(self.business):
            raise SetupError(str(clashes[0]))
        old = self.service
        readers = await asyncio.to_thread(self._readers.following, business)
        self.app.state.service, self._readers = await self._start(business, readers), readers
        self._run_apart(self._retire(old, list(self._under_way)))
        log.info("The new settings are in force.")

    async def _start(self, business: Business, readers: Readers) -> Service:
        held = Held(service_on(self._resources, business, readers, self))
        try:
            self._open[held] = service = await held.opened()
        except asyncio.CancelledError:
            await held.close()
            raise
        held.task.add_done_callback(lambda _: self._open.pop(held))
        return service

    async def _retire(self, old: Service, earlier: list[OpenRequest]) -> None:
        runner = old.desk.runner
        await runner.step_back()
        await asyncio.sleep(_LAST_FRAME_SECONDS)
        await open_requests.served(earlier, _LAST_REQUEST_SECONDS)
        await runner.step_back()
        await runner.drain()
        await open_requests.end(earlier, _LAST_STREAM_SECONDS)
        await runner.step_back()
        for held, service in self._open.items():
            if service is old:
                held.release()
        # Until now it could still take a booking by the old hours.
        async with self._swapping:
            with suppress(Unavailable):
                await self.service.setup.recheck_bookings()


def _stamp(folder: DataFolder) -> object:
    """The bytes themselves: the file is small, and two quick edits can share a time and a size."""
    with suppress(OSError):
        return folder.business_file.read_bytes()
    return None
