"""Moves a business from SQLite to PostgreSQL.

The note that bars the SQLite file is written before PostgreSQL commits. So wherever a move is cut off, at
most one of the two databases can be served, and running it again finishes it.
"""

from contextlib import closing
from itertools import count
from pathlib import Path

import sqlalchemy as sa

from frontdesk.access.keys import signing_secret
from frontdesk.database.copying import copy, holds_data
from frontdesk.database.engine import Database
from frontdesk.database.exclusion import alone_with, refuse_if_served
from frontdesk.database.schema import migrate
from frontdesk.database.tables.access import properties
from frontdesk.domain.errors import SetupError
from frontdesk.domain.files import read_text, write_new
from frontdesk.folder.data_folder import DataFolder
from frontdesk.settings import revealed


def move(folder: DataFolder, to: str | None) -> str:
    """Returns what it did."""
    if not (url := to or revealed(folder.settings.database_url)):
        raise SetupError("Name the database to move to: --to postgresql://user:password@host/name.")
    folder.require_business()
    with closing(Database.postgresql(url)) as new, closing(Database.sqlite(folder.database_file)) as old:
        cut_off = folder.database_file.exists() and _noted(folder) == new.place
        if not cut_off:
            folder.refuse_if_moved()
        if not folder.database_file.exists():
            raise SetupError(f"There is no {folder.database_file} to move. Name your folder with --data.")
        refuse_if_served(old)
        migrate(old)
        with old.transaction() as connection:
            secret = signing_secret(connection)
        with alone_with(old) as source:
            if not (cut_off and _has_arrived(new, secret)):
                _send(folder, source, new)
    kept = set_aside(folder)
    return (
        f"Moved the business to PostgreSQL at {new.place}. Serve it with FRONTDESK_DATABASE_URL set.\n"
        f"The old database is now {kept}. Delete it once all is well."
    )


def leave_note(folder: DataFolder, database: Database) -> None:
    if _noted(folder) != database.place:
        folder.moved_note.unlink(missing_ok=True)
        write_new(folder.moved_note, f"{database.place}\n")


def set_aside(folder: DataFolder) -> Path:
    names = (Path(f"{folder.database_file}.old{number or ''}") for number in count())
    kept = next(name for name in names if not name.exists())
    for suffix in ("-wal", "-shm", ""):
        if (part := Path(f"{folder.database_file}{suffix}")).exists():
            part.rename(f"{kept}{suffix}")
    return kept


def _send(folder: DataFolder, source: sa.Connection, new: Database) -> None:
    def refuse_if_used(connection: sa.Connection) -> None:
        if holds_data(connection):
            raise SetupError(f"The database at {new.place} already holds data. Move to an empty one.")

    refuse_if_served(new)
    with new.transaction(write=False) as connection:
        refuse_if_used(connection)
    migrate(new)
    with alone_with(new) as target:
        refuse_if_used(target)
        copy(source, target)
        leave_note(folder, new)


def _has_arrived(new: Database, secret: str) -> bool:
    """No two businesses have the same signing secret."""
    with new.transaction(write=False) as connection:
        found = sa.select(sa.exists().where(properties.c.value == secret))
        return sa.inspect(connection).has_table(properties.name) and bool(connection.scalar(found))


def _noted(folder: DataFolder) -> str | None:
    return read_text(folder.moved_note).strip() if folder.moved_note.exists() else None
