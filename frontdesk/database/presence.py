"""Which processes are alive on a database, and word of what the others change.

A process holds a lock for as long as it lives: an advisory lock on PostgreSQL, a file's on SQLite.
The system frees it when the process dies, however it dies, so nobody waits for a lease to run out.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock, Timeout

from frontdesk.database.engine import SILENT_SECONDS, TCP_LIMITS, Database

log = logging.getLogger(__name__)

_CHANNEL = "frontdesk"
_NOTIFY = sa.select(sa.func.pg_notify(_CHANNEL, sa.bindparam("subject", type_=sa.Text)))
_HEARTBEAT_SECONDS = 5
# With these, the server frees the lock of a machine that vanished within half a minute, not two hours.
_KEEPALIVES = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
# A frozen process still answers keep-alives, but misses its heartbeats. PostgreSQL 14 brought the setting.
_DROP_IF_SILENT = "SELECT set_config(name, %s, false) FROM pg_settings WHERE name = 'idle_session_timeout'"
_ANY_LOCK = """
    SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = pg_locks.database
    WHERE locktype = 'advisory' AND datname = current_database()
"""


def new_process_id() -> str:
    return str(secrets.randbits(62))


def announce(connection: sa.Connection, subject: str) -> None:
    """Tells every process on PostgreSQL, when the transaction commits. On SQLite the others poll."""
    if connection.dialect.name == "postgresql":
        connection.execute(_NOTIFY, {"subject": subject})


def is_alive(connection: sa.Connection, process_id: str) -> bool:
    if connection.dialect.name == "postgresql":
        key = sa.cast(int(process_id), sa.BigInteger)
        return not connection.scalar(sa.select(sa.func.pg_try_advisory_xact_lock_shared(key)))
    return _is_held(_lock_folder(connection.engine) / process_id)


def anyone_alive(database: Database) -> bool:
    if database.is_sqlite:
        return any(map(_is_held, _lock_folder(database.engine).glob("*")))
    with database.transaction(write=False) as connection:
        return bool(connection.exec_driver_sql(_ANY_LOCK).scalar())


def present(
    database: Database, process_id: str, hear: Callable[[str], None]
) -> AbstractAsyncContextManager[None]:
    """Marks this process as alive, and passes each announced subject to `hear`."""
    if database.is_sqlite:
        return _holding_file(_lock_folder(database.engine), process_id)
    return _holding_connection(database, process_id, hear)


def _lock_folder(engine: sa.Engine) -> Path:
    return Path(f"{engine.url.database}.locks")


def _is_held(file: Path) -> bool:
    if not file.exists():
        return False
    try:
        with FileLock(file, timeout=0):
            pass
    except Timeout:
        return True
    with suppress(OSError):
        file.unlink()
    return False


@asynccontextmanager
async def _holding_file(folder: Path, process_id: str) -> AsyncIterator[None]:
    held = FileLock(folder / process_id)
    held.acquire()
    try:
        yield
    finally:
        held.release()
        _is_held(folder / process_id)


@asynccontextmanager
async def _holding_connection(
    database: Database, process_id: str, hear: Callable[[str], None]
) -> AsyncIterator[None]:
    import psycopg

    _, options = database.engine.dialect.create_connect_args(database.engine.url)
    connected = asyncio.Event()

    async def listen() -> None:
        while True:
            try:
                async with await psycopg.AsyncConnection.connect(
                    **{**TCP_LIMITS, **options, "context": None}, autocommit=True
                ) as connection:
                    await connection.execute(_KEEPALIVES)
                    await connection.execute(_DROP_IF_SILENT, [f"{SILENT_SECONDS}s"])
                    await connection.execute("SELECT pg_advisory_lock(%s::bigint)", [int(process_id)])
                    await connection.execute(f"LISTEN {_CHANNEL}")
                    connected.set()
                    while True:
                        async for notice in connection.notifies(timeout=_HEARTBEAT_SECONDS):
                            hear(notice.payload)
                        await connection.execute("SELECT 1")
            except psycopg.Error:
                log.debug("Lost the connection to %s; connecting again.", database.place)
                await asyncio.sleep(0.5)

    listening = asyncio.create_task(listen())
    try:
        await connected.wait()
        yield
    finally:
        listening.cancel()
        await asyncio.wait([listening])
