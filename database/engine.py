"""One database, SQLite or PostgreSQL. A transaction is a plain function that takes a connection.

Each runs whole on a worker thread, so a cancelled request can neither cut one short nor leak its
connection.
"""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import sqlalchemy as sa
from sqlalchemy import Connection

from domain.errors import FrontdeskError, SetupError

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
_to_json = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


class Unavailable(FrontdeskError):
    """The database cannot be reached or written just now. Trying again later may work."""

    def __init__(
        self, message: str, public: str = "The database is not available just now. Try again."
    ) -> None:
        super().__init__(message)
        self.public = public
        """What a caller is told. The message itself names paths and hosts, and is for the log."""


class Database:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        self._readers = ThreadPoolExecutor(_WORKERS, "database-read")
        # SQLite has one writer; waiting in line here is fairer and faster than its busy handler.
        self._writers = ThreadPoolExecutor(1 if self.is_sqlite else _WORKERS, "database-write")

    @classmethod
    def sqlite(cls, file: Path) -> Self:
        engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(file.absolute())),
            connect_args={"timeout": 30, "isolation_level": None},
            json_serializer=_to_json,
            hide_parameters=True,
        )
        sa.event.listen(engine, "connect", _set_pragmas)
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

    @property
    def place(self) -> str:
        """Where it is, fit for a log: no password."""
        url = self.engine.url
        return (
            str(url.database)
            if self.is_sqlite
            else f"{url.host or 'localhost'}:{url.port or 5432}/{url.database}"
        )

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                if self.is_sqlite:
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                elif not write:
                    connection.execution_options(isolation_level="REPEATABLE READ")
                yield connection
                connection.commit()
        except sa.exc.DBAPIError as error:
            passing = isinstance(error, sa.exc.OperationalError | sa.exc.InterfaceError)
            if not (passing or error.connection_invalidated):
                raise
            cause = str(error.orig).strip().splitlines()[0]
            raise Unavailable(f"The database at {self.place} is not available: {cause}") from None

    async def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._run(self._readers, False, lambda connection: work(connection, *args, **kwargs))

    async def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._run(self._writers, True, lambda connection: work(connection, *args, **kwargs))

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
        return await running

    def close(self) -> None:
        self._readers.shutdown()
        self._writers.shutdown()
        self.engine.dispose()


def lock(connection: Connection, name: str) -> None:
    """Holds a named lock until the transaction ends. On SQLite a writer already holds them all."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtextextended(name, 0))))


def _set_pragmas(connection: sqlite3.Connection, _record: Any) -> None:
    for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
