"""One database, SQLite or PostgreSQL. A transaction is a plain function that takes a connection.

Each runs whole, with no `await` in it, so a cancelled request can neither cut one short nor leak its
connection.
"""

import asyncio
import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

import sqlalchemy as sa
from sqlalchemy import Connection

from frontdesk.database import sqlite
from frontdesk.database.faults import Unavailable, reported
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
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Database:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        self._readers = ThreadPoolExecutor(_WORKERS, "database-read")
        # SQLite has one writer; waiting in line here is fairer and faster than its busy handler.
        self._writers = ThreadPoolExecutor(1 if self.is_sqlite else _WORKERS, "database-write")
        self._shared = SharedCommits(self)
        self.uses_the_loop = self.is_sqlite
        """Whether quick transactions run on the event loop. Otherwise they too run on a thread."""
        self.slow_writes = 0
        """On a thread, or waiting for one. Quick ones queue behind them, or would keep them from the lock."""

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
            connect_args=TCP_LIMITS,
            pool_size=2 * _WORKERS,
            pool_pre_ping=True,
            json_serializer=_to_json,
            hide_parameters=True,
        )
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
    def transaction(self, *, write: bool = True, wait: bool = True) -> Iterator[Connection]:
        """Without `wait`, SQLite raises `Busy` where it would wait for another writer."""
        with reported(self.place), self.engine.connect() as connection:
            if self.is_sqlite:
                sqlite.begin(connection, write=write, wait=wait)
            elif not write:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection
            connection.commit()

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

    async def _run(self, workers: ThreadPoolExecutor, write: bool, work: Callable[[Connection], T]) -> T:
        def whole() -> T:
            with self.transaction(write=write) as connection:
                if write and not self.is_sqlite:
                    connection.exec_driver_sql(
                        f"SET LOCAL idle_in_transaction_session_timeout = '{SILENT_SECONDS}s'"
                    )
                return work(connection)

        try:
            running = asyncio.get_running_loop().run_in_executor(workers, whole)
        except RuntimeError:
            raise Unavailable(f"The database at {self.place} has been closed.") from None
        self.slow_writes += write
        try:
            return await running
        finally:
            self.slow_writes -= write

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
