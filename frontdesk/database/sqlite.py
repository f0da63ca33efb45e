"""How a SQLite connection is set up, and how its transactions begin."""

import sqlite3
from typing import Any, cast

from sqlalchemy import Connection

from frontdesk.database.faults import Busy

WAIT_SECONDS = 30
"""For another writer."""


def set_pragmas(connection: sqlite3.Connection, _record: Any) -> None:
    # A turn's row often has just over 2 kB, which would leave half of a usual page empty.
    for pragma in ("page_size = 8192", "foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def driver_of(connection: Connection) -> sqlite3.Connection:
    return cast("sqlite3.Connection", connection.connection.driver_connection)


def begin(connection: Connection, *, write: bool, wait: bool) -> None:
    driver = driver_of(connection)
    connection.begin()
    if wait:
        driver.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        return
    driver.execute("PRAGMA busy_timeout = 0")
    try:
        driver.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError:
        raise Busy from None
    finally:
        driver.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
