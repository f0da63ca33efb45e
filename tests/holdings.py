"""Looks at all that a database holds, and sets up what only a crash or a newer release would leave."""

from contextlib import closing, contextmanager

import sqlalchemy as sa

from frontdesk.checkpoints import threads, turns
from frontdesk.database.engine import Database
from frontdesk.database.presence import present
from frontdesk.database.tables import metadata
from frontdesk.folder.data_folder import DataFolder
from frontdesk.sample.seed import fill_with_sample
from frontdesk.settings import Settings, revealed
from tests.desk import MONDAY_MORNING, STAFF_KEY


def folder_at(path, database_url=None, **settings):
    given = {"timezone": "UTC", "rate_limit": 0, "staff_key": STAFF_KEY, "database_url": database_url}
    return DataFolder(Settings(data=path, **given | settings))


def sample_at(path, database_url=None):
    folder = folder_at(path, database_url)
    fill_with_sample(folder, MONDAY_MORNING)
    return folder


@contextmanager
def connected(folder):
    """With no migration and no check of the format."""
    url = revealed(folder.settings.database_url)
    database = Database.postgresql(url) if url else Database.sqlite(folder.database_file)
    with closing(database), database.transaction() as connection:
        yield connection


def everything(folder):
    """Each table's rows, in an order that no database's collation decides; but not a restore's own mark."""
    with connected(folder) as connection:
        return {
            name: sorted(
                (
                    row._asdict()
                    for row in connection.execute(sa.select(table))
                    if "restored at" not in str(row[0])
                ),
                key=repr,
            )
            for name, table in metadata.tables.items()
        }


def files_in(path):
    return {str(file.relative_to(path)): file.read_bytes() for file in path.rglob("*") if file.is_file()}


def places_with(folder, *words):
    """The tables and files in which any of the words can be found."""
    stored = {
        name: b" ".join(
            value if isinstance(value, bytes) else str(value).encode()
            for row in rows
            for value in row.values()
        )
        for name, rows in everything(folder).items()
    }
    # Read last: closing a file drops this process's SQLite locks on it.
    stored |= files_in(folder.path)
    return {(place, word) for place, held in stored.items() for word in words if word.encode() in held}


def from_a_newer_release(folder):
    with connected(folder) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")


def another_process(database):
    return present(database, "1", lambda notice: None)


def unfinished_turn(connection, owner, now):
    """One that `another_process` is running. Returns its thread."""
    thread_id = threads.new_id()
    threads.create(connection, thread_id, owner, "", now)
    turns.accept(connection, owner, thread_id, "Hello", None, 1, now)
    turns.claim(connection, thread_id, "1")
    return thread_id
