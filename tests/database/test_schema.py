import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from frontdesk.database.faults import Unavailable
from frontdesk.database.tables import metadata
from frontdesk.domain.errors import SetupError
from tests.holdings import everything, files_in, folder_at, from_a_newer_release, sample_at


def test_the_migrations_make_exactly_the_tables_in_the_code(tmp_path, database_url):
    with folder_at(tmp_path, database_url).database() as database, database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        # Alembic compares neither primary keys nor how ids are given out.
        for name, table in metadata.tables.items():
            key = sa.inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys(), name
            if database.is_sqlite:
                made = connection.exec_driver_sql("SELECT sql FROM sqlite_master WHERE name = ?", (name,))
                assert ("AUTOINCREMENT" in made.scalar()) == table.dialect_options["sqlite"]["autoincrement"]


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path, database_url):
    folder = sample_at(tmp_path, database_url)
    from_a_newer_release(folder)
    rows, files = everything(folder), files_in(tmp_path)
    with pytest.raises(SetupError, match=r"newer Frontdesk.*Upgrade"), folder.database():
        pass
    assert files_in(tmp_path) == files
    assert everything(folder) == rows


async def test_a_request_that_outlives_the_database_is_told_that_it_is_away(tmp_path):
    with folder_at(tmp_path, None).database() as database:
        pass
    with pytest.raises(Unavailable, match="has been closed"):
        await database.read(lambda connection: None)


def test_a_copy_with_no_write_ahead_log_is_given_one(tmp_path):
    folder = sample_at(tmp_path, None)
    with closing(sqlite3.connect(folder.database_file)) as copy:
        copy.execute("PRAGMA journal_mode = DELETE")
    with folder.database() as database, database.transaction(write=False) as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_postgresql_in_another_encoding_is_refused_at_once(tmp_path, postgres, encoding):
    folder = folder_at(tmp_path, postgres.new_database(encoding))
    with (
        pytest.raises(SetupError, match=f"encoded in {encoding}.*createdb --encoding=UTF8"),
        folder.database(),
    ):
        pass


async def test_the_check_for_room_leaves_nothing_behind(tmp_path, database_url):
    def fail(connection):
        raise Unavailable("The disk is full.")

    with folder_at(tmp_path, database_url).database() as database:
        with pytest.raises(Unavailable):
            await database.write(fail)
        await database.check_writable()
        assert set(sa.inspect(database.engine).get_table_names()) == {*metadata.tables, "alembic_version"}
