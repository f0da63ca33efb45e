"""One database, SQLite or PostgreSQL. A transaction is a plain function that takes a connection.

Each runs whole, with no `await` in it, so a cancelled request can neither cut one short nor leak its
connection.
"""

import asyncio
import json
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

import sqlalchemy as sa
from sqlalchemy import Connection

from frontdesk.database import postgresql, sqlite
from frontdesk.database.faults import Busy, Unavailable, reported
from frontdesk.database.shared_commits import SharedCommits
from frontdesk.domain.errors import SetupError

P = ParamSpec("P")
T = TypeVar("T")

SILENT_SECONDS = 30
"""PostgreSQL drops a service that says nothing for this long while it holds a lock: it is frozen or gone."""

TCP_LIMITS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": SILENT_SECONDS * 1000,
}
"""Without these, a database host that vanishes would hold a connection for hours."""

_WORKERS = 4
_LOCK = sa.select(
    sa.func.pg_advisory_xact_lock(sa.func.hashtextextended(sa.bindparam("name", type_=sa.Text), 0))
)
_LEAST_FREE_BYTES = 2**20
_FILL_PAGES = """CREATE TABLE room_check AS
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 30000)
    SELECT n FROM numbers"""
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Database:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        self._readers = ThreadPoolExecutor(_WORKERS, "database-read")
        # SQLite has one writer; waiting in line here is fairer and faster than its busy handler.
        self._writers = ThreadPoolExecutor(1 if self.is_sqlite else _WORKERS, "database-write")
        self._shared = SharedCommits(self.place, self._begin_at_once, self.write)
        self.uses_the_loop = self.is_sqlite
        """Whether quick transactions run on the event loop. Otherwise they too run on a thread."""
        self._slow_writes = 0
        """On a thread, or waiting for one. Quick ones queue behind them, or would keep them from the lock."""
        self._writer = threading.Lock()
        self._write_has_failed = False

    @classmethod
    def sqlite(cls, file: Path) -> Self:
        engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(file.absolute())),
            connect_args={"timeout": sqlite.WAIT_SECONDS, "isolation_level": None},
            # The event loop must never wait for a connection, and the last one used has the warmest cache.
            pool_size=2 * _WORKERS,
            max_overflow=-1,
            pool_use_lifo=True,
            json_serializer=_to_json,
            hide_parameters=True,
        )
        sa.event.listen(engine, "connect", sqlite.set_pragmas)
        return cls(engine)

    @classmethod
    def postgresql(cls, url: str) -> Self:
        if not url.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
            raise SetupError("The database URL must start with postgresql://; leave it unset for SQLite.")
        try:
            address = sa.make_url(url).set(drivername="postgresql+psycopg")
        except (sa.exc.ArgumentError, ValueError):
            raise SetupError("The database URL is not postgresql://user:password@host:port/name.") from None
        engine = sa.create_engine(
            address,
            connect_args=TCP_LIMITS | {"client_encoding": "utf8"},
            pool_size=2 * _WORKERS,
            json_serializer=_to_json,
            hide_parameters=True,
        )
        sa.event.listen(engine, "connect", postgresql.require_utf8, insert=True)
        return cls(engine)

    @cached_property
    def place(self) -> str:
        """Where it is, fit for a log: no password."""
        url = self.engine.url
        return (
            str(url.database)
            if self.is_sqlite
            else f"{url.host or 'localhost'}:{url.port or 5432}/{url.database}"
        )

    @contextmanager
    def transaction(
        self, *, write: bool = True, wait: bool = True, idle_seconds: int | None = None
    ) -> Iterator[Connection]:
        """Without `wait`, SQLite raises `Busy` where it would wait for another writer.

        PostgreSQL drops a transaction that says nothing for `idle_seconds`.
        """
        alone = self.only_writer(wait=wait) if write and self.is_sqlite else nullcontext()
        try:
            with alone, reported(self.place), self.engine.connect() as connection:
                if self.is_sqlite:
                    sqlite.begin(connection, write=write, wait=wait)
                else:
                    postgresql.begin(connection, write=write, idle_seconds=idle_seconds)
                yield connection
                connection.commit()
        except Unavailable:
            self._write_has_failed |= write
            raise

    @contextmanager
    def only_writer(self, *, wait: bool = True) -> Iterator[None]:
        """Holds off this process's other writes to SQLite.

        A commit may end in a checkpoint, after it has given up SQLite's own lock. Before SQLite 3.51.3, a
        write that races a checkpoint can corrupt the file.
        """
        if not self._writer.acquire(timeout=sqlite.WAIT_SECONDS if wait else 0):
            raise Unavailable(f"The database at {self.place} is busy with another write.") if wait else Busy
        try:
            yield
        finally:
            self._writer.release()

    async def check_writable(self) -> None:
        """Raises `Unavailable` on a full disk. It tries a write of its own only after another has failed."""
        full = "The database cannot be written just now. Check that its disk is not full."
        if self.is_sqlite and shutil.disk_usage(Path(self.place).parent).free < _LEAST_FREE_BYTES:
            raise Unavailable(f"The disk that holds {self.place} is full.", full)
        if self._write_has_failed:
            try:
                await self.write(_use_some_room)
            except Unavailable as error:
                raise Unavailable(str(error), full) from None
            self._write_has_failed = False

    async def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._run(self._readers, False, lambda connection: work(connection, *args, **kwargs))

    async def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._run(self._writers, True, lambda connection: work(connection, *args, **kwargs))

    async def quick_read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For work that takes about a millisecond, however much is stored."""
        if not self.uses_the_loop:
            return await self.read(work, *args, **kwargs)
        with self.transaction(write=False) as connection:
            return work(connection, *args, **kwargs)

    async def quick_write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `quick_read`. It may share its commit with others, so only by raising can it undo itself."""
        if not self.uses_the_loop:
            return await self.write(work, *args, **kwargs)
        result: T = await self._shared.write(lambda connection: work(connection, *args, **kwargs))
        return result

    def _begin_at_once(self) -> AbstractContextManager[Connection]:
        if not self.uses_the_loop or self._slow_writes:
            raise Busy
        return self.transaction(wait=False)

    async def _run(self, workers: ThreadPoolExecutor, write: bool, work: Callable[[Connection], T]) -> T:
        def whole() -> T:
            with self.transaction(write=write, idle_seconds=SILENT_SECONDS if write else None) as connection:
                return work(connection)

        try:
            running = asyncio.get_running_loop().run_in_executor(workers, whole)
        except RuntimeError:
            raise Unavailable(f"The database at {self.place} has been closed.") from None
        self._slow_writes += write
        try:
            return await running
        finally:
            self._slow_writes -= write

    def close(self) -> None:
        self.uses_the_loop = False
        self._shared.close()
        self._readers.shutdown()
        self._writers.shutdown()
        self.engine.dispose()


def lock(connection: Connection, name: str) -> None:
    """Holds a named lock until the transaction ends. On SQLite a writer already holds them all."""
    if connection.dialect.name == "postgresql":
        connection.execute(_LOCK, {"name": name})


def _use_some_room(connection: Connection) -> None:
    """More than a turn needs, since a small write may still fit where real ones do not."""
    connection.exec_driver_sql(_FILL_PAGES)
    connection.exec_driver_sql("DROP TABLE room_check")
