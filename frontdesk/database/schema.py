"""Brings a database up to this release's tables."""

from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from frontdesk.database.engine import Database, lock
from frontdesk.database.faults import reported
from frontdesk.domain.errors import SetupError

_MIGRATIONS = Path(__file__).parent / "migrations"
KNOWN_VERSIONS = sorted(file.name[:4] for file in (_MIGRATIONS / "versions").glob("[0-9]*.py"))


class Damaged(SetupError):
    """The database cannot be read at all."""


class TooNew(SetupError):
    """A newer release wrote the database."""


def migrate(database: Database) -> None:
    """Runs the migrations that are due. A database from a newer release is refused untouched."""
    is_due = stored_format(database) != KNOWN_VERSIONS[-1]
    if database.is_sqlite:
        _use_a_write_ahead_log(database)
    if is_due:
        _upgrade(database)


def stored_format(database: Database) -> str | None:
    """The last migration that it has had, if any. Only reads."""
    try:
        with database.transaction(write=False) as connection:
            version = _version(connection)
    except sa.exc.DatabaseError as error:
        raise Damaged(f"{database.place} cannot be read ({error.orig}). Restore it from a backup.") from None
    if version is not None and version not in KNOWN_VERSIONS:
        raise TooNew(
            f"The database at {database.place} was written by a newer Frontdesk (format {version}; this one "
            f"reads up to {KNOWN_VERSIONS[-1]}). Upgrade Frontdesk. Nothing was changed."
        )
    return version


def _version(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _use_a_write_ahead_log(database: Database) -> None:
    """Only then does a read never wait for a write. A copy made with `VACUUM INTO` has none."""
    with reported(database.place), database.engine.connect() as connection:
        if connection.exec_driver_sql("PRAGMA journal_mode").scalar() != "wal":
            # A change of journal mode does not wait its turn as transactions do.
            with FileLock(f"{database.place}.lock"):
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def _upgrade(database: Database) -> None:
    # Alembic is slow to import, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    with database.transaction() as connection:
        lock(connection, "migrations")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        try:
            command.upgrade(config, "head")
        except sa.exc.ProgrammingError as error:
            raise SetupError(
                f"Tables cannot be made in {database.place} ({str(error.orig).splitlines()[0]}). "
                "Use a database that is Frontdesk's alone, and that its user owns."
            ) from None
