"""Has a database to oneself, for work that no running service would survive."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from frontdesk.database.engine import Database
from frontdesk.database.presence import anyone_alive
from frontdesk.database.tables import metadata
from frontdesk.domain.errors import SetupError


def refuse_if_served(database: Database) -> None:
    if anyone_alive(database):
        raise _in_use(database)


@contextmanager
def alone_with(database: Database) -> Iterator[sa.Connection]:
    """A transaction that shuts everyone else out. SQLite stays shut until `database` is closed."""
    refuse_if_served(database)
    if database.is_sqlite:
        _lock_file(database)
    with database.transaction() as connection:
        if not database.is_sqlite:
            names = map(connection.dialect.identifier_preparer.format_table, metadata.sorted_tables)
            connection.exec_driver_sql(f"LOCK TABLE {', '.join(names)}")
            refuse_if_served(database)
        yield connection


def _lock_file(database: Database) -> None:
    """Fails if the file is open anywhere else, as it is in a service that is still starting."""
    # The pool's one connection is then the one that holds the lock.
    database.engine.dispose()
    with database.engine.connect() as connection:
        try:
            for statement in (
                "PRAGMA busy_timeout = 500",
                "PRAGMA locking_mode = EXCLUSIVE",
                "BEGIN EXCLUSIVE",
                "COMMIT",
            ):
                connection.exec_driver_sql(statement)
        except sa.exc.OperationalError as error:
            if isinstance(error.orig, sqlite3.Error) and error.orig.sqlite_errorname == "SQLITE_BUSY":
                raise _in_use(database) from None
            raise SetupError(f"{database.place} cannot be written ({error.orig}). Check its owner.") from None


def _in_use(database: Database) -> SetupError:
    return SetupError(
        f"A service or another command is running on {database.place}. Stop it, and try again. "
        "Nothing was changed."
    )
