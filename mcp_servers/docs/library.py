"""Keeps what is searched in step with the folder."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from frontdesk.mcp_servers.docs.cache import Cache
from frontdesk.mcp_servers.docs.folder import File, files_in
from frontdesk.mcp_servers.docs.reading import Document, Encode, Reader, Stopped

if TYPE_CHECKING:
    from frontdesk.mcp_servers.docs.index import Index

log = logging.getLogger(__name__)

LOOK_SECONDS = 3.0
"""It polls, since events do not cross the mounts of containers and network drives."""
PATIENCE_SECONDS = 25.0
"""Once reading has taken this long, a search makes do with the files that are ready."""
_RETRY_SECONDS = 300
_SMALL_BYTES = 50_000


@dataclass(frozen=True)
class Shelf:
    """What one kind of caller may read."""

    documents: Sequence[Document]
    complete: bool

    @cached_property
    def index(self) -> "Index | None":
        from frontdesk.mcp_servers.docs.index import Index

        # A written answer is for its own question, and not for all that are on its subject.
        searched = [each for each in self.documents if each.passages and not each.question]
        return Index(searched) if searched else None


class Library:
    """Reads nothing until it is asked, or has been watching for a moment."""

    def __init__(self, folder: Path, cache_file: Path, encode: Encode) -> None:
        self.encode = encode
        self._folder, self._cache = folder, Cache(cache_file)
        self._stopping = threading.Event()
        self._reader = Reader(self._cache, encode, self._stopping)
        self._read: dict[File, Document] = {}
        self._shelves: dict[bool, Shelf] = {}
        self._caught_up = False
        self._one_at_a_time = asyncio.Lock()
        self._next_look: asyncio.Task[Exception | None] | None = None
        self._busy_since: float | None = None

    async def shelf(self, *, staff: bool) -> Shelf:
        """The folder as it is now. The public's is indexed apart, so staff's files cannot sway a score."""
        files = await self.files()
        if not self._caught_up or set(files) != set(self._read):
            await self._wait_for_reading()
            files = await self.files()
        read = dict(self._read)
        allowed = sorted((file for file in files if staff or not file.staff_only), key=lambda file: file.name)
        documents = [read[file] for file in allowed if file in read]
        shelf = Shelf(documents, complete=len(documents) == len(allowed))
        if shelf != self._shelves.get(staff):
            self._shelves[staff] = shelf
        return self._shelves[staff]

    @property
    def is_ready(self) -> bool:
        """Whether a search would wait neither for a model to load nor for files to be read."""
        return self._caught_up and bool(self._read)

    async def files(self) -> list[File]:
        return await asyncio.to_thread(files_in, self._folder)

    def as_read(self, file: File) -> Document | None:
        """None if it has not been read yet, and then the reading starts. This does not wait for it."""
        if (document := self._read.get(file)) is None:
            self._look()
        return document

    @asynccontextmanager
    async def watching(self, *, sparingly: bool = False) -> AsyncIterator[Self]:
        """`sparingly` leaves a small folder unread until it is asked for, since reading loads models."""
        watcher = asyncio.create_task(self._watch(sparingly), name="documents")
        try:
            yield self
        finally:
            self._stopping.set()
            watcher.cancel()
            await asyncio.wait([watcher, self._look()])

    async def _watch(self, sparingly: bool) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            if sparingly and not self._read and sum(file.size for file in await self.files()) < _SMALL_BYTES:
                continue
            if error := await asyncio.shield(self._look()):
                log.error("The documents cannot be read: %s", error)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _wait_for_reading(self) -> None:
        spent = 0 if self._busy_since is None else time.monotonic() - self._busy_since
        done, _ = await asyncio.wait([self._look()], timeout=max(0, PATIENCE_SECONDS - spent))
        if done and (error := done.pop().result()):
            raise error

    def _look(self) -> asyncio.Task[Exception | None]:
        """The next look at the folder, shared by all who wait. It has not begun, so it misses no change."""
        self._next_look = self._next_look or asyncio.create_task(self._look_in_turn())
        return self._next_look

    async def _look_in_turn(self) -> Exception | None:
        async with self._one_at_a_time:
            self._next_look, self._busy_since = None, time.monotonic()
            try:
                with suppress(Stopped):
                    if not self._stopping.is_set():
                        await asyncio.to_thread(self._catch_up)
            except Exception as error:  # returned, since nobody may be waiting any more
                return error
            finally:
                self._busy_since = None
            return None

    def _catch_up(self) -> None:
        files = set(files_in(self._folder))
        if files == self._read.keys() and self._caught_up:
            return
        self._caught_up = False
        self._read = {file: document for file, document in self._read.items() if file in files}
        for file in sorted(files - self._read.keys(), key=lambda file: (file.size, file.name)):
            if self._stopping.is_set():
                return
            self._read[file] = document = self._reader.read(file)
            if document.problem:
                log.warning("Skipped %s: %s.", self._folder / file.name, document.problem)
            elif pages := ", ".join(map(str, document.unread_pages)):
                log.warning(
                    "Skipped scanned pages of %s: %s. Run OCR on it.", self._folder / file.name, pages
                )
        self._cache.keep_only({key for document in self._read.values() for key in document.cache_keys})
        self._caught_up = True
