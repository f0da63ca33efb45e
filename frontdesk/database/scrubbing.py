"""Takes deleted rows out of a SQLite database's files. PostgreSQL leaves that to its own vacuum."""

import sqlite3
from contextlib import closing

from frontdesk.database.engine import Database
from frontdesk.database.faults import Unavailable
from frontdesk.database.sqlite import WAIT_SECONDS

# Writers queue behind this wait, so it is short.
_WAIT_FOR_READERS_MS = 3000


def scrub(database: Database, *, rewrite: bool) -> bool:
    """False if old bytes remain, because the disk is full or a long read, such as a backup, needs them.

    Deleted rows are overwritten, but the write-ahead log keeps their pages' earlier versions, and a page
    can keep a stale copy of a row that moved. Only `rewrite` removes those copies.
    """
    if not database.is_sqlite:
        return True
    try:
        with (
            database.only_writer(),
            closing(
                sqlite3.connect(database.place, timeout=WAIT_SECONDS, isolation_level=None)
            ) as connection,
        ):
            # An automatic checkpoint would not hold off another process's writes, as the one below does.
            connection.execute("PRAGMA wal_autocheckpoint = 0")
            if rewrite:
                connection.execute("VACUUM")
            connection.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
            blocked, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except (sqlite3.OperationalError, Unavailable):
        return False
    return not blocked
