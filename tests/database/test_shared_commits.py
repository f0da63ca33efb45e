import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from frontdesk.database.engine import Database
from frontdesk.database.faults import Unavailable


@pytest.fixture
def database(tmp_path):
    with closing(Database.sqlite(tmp_path / "notes.db")) as database:
        with closing(sqlite3.connect(database.place)) as connection:
            connection.executescript("""
                PRAGMA journal_mode = WAL;
                CREATE TABLE notes (text PRIMARY KEY, follows REFERENCES notes DEFERRABLE INITIALLY DEFERRED);
            """)
        yield database


def note(connection, text, follows=None):
    connection.exec_driver_sql("INSERT INTO notes VALUES (?, ?)", (text, follows))
    return text


def stored(database):
    """As another process would see it."""
    with closing(sqlite3.connect(database.place)) as connection:
        return [text for (text,) in connection.execute("SELECT text FROM notes ORDER BY rowid")]


async def together(database, *writes):
    return await asyncio.gather(*(database.quick_write(*write) for write in writes), return_exceptions=True)


async def test_a_write_that_fails_is_undone_alone(database):
    def think_again(connection):
        note(connection, "second")
        next(iter(()))  # An error that a future cannot carry.

    first, second, third = await together(database, (note, "first"), (think_again,), (note, "third"))

    assert (first, type(second), third) == ("first", RuntimeError, "third")
    assert stored(database) == ["first", "third"]


async def test_when_the_commit_fails_no_write_is_told_that_it_landed(database):
    answers = await together(database, (note, "first"), (note, "second", "a note that is not there"))

    assert all(isinstance(answer, Exception) for answer in answers)
    assert await database.quick_write(note, "later") == "later"
    assert stored(database) == ["later"]


async def test_a_full_disk_fails_every_write_that_it_undid(database):
    def fill(connection):
        connection.exec_driver_sql("PRAGMA max_page_count = 8")
        note(connection, "long" * 100_000)

    answers = await together(database, (note, "first"), (fill,), (note, "third"))

    assert [type(answer) for answer in answers] == [Unavailable] * 3
    assert stored(database) == []


async def test_another_writer_is_waited_for_while_the_loop_runs_on(database):
    with closing(sqlite3.connect(database.place)) as other:
        other.execute("INSERT INTO notes VALUES ('theirs', NULL)")
        ours = asyncio.create_task(database.quick_write(note, "ours"))
        await asyncio.wait([ours], timeout=0.1)
        assert not ours.done()
        other.commit()

    assert await ours == "ours"
    assert stored(database) == ["theirs", "ours"]


async def test_a_caller_who_gives_up_does_not_take_the_others_with_them(database):
    def give_up(connection):
        leaving.cancel()
        return note(connection, "left")

    leaving = asyncio.create_task(database.quick_write(give_up))

    assert await asyncio.create_task(database.quick_write(note, "stayed")) == "stayed"
    assert stored(database) == ["left", "stayed"]


async def test_quick_writes_do_not_overtake_a_slow_one_that_waits(database):
    writers, release = database._writers, threading.Event()
    writers.submit(release.wait)
    slow = asyncio.create_task(database.write(note, "slow"))
    quick = asyncio.create_task(database.quick_write(note, "quick"))
    await asyncio.wait([quick], timeout=0.1)
    release.set()
    await asyncio.gather(slow, quick)

    assert stored(database) == ["slow", "quick"]


async def test_a_closed_database_is_unavailable(database):
    database.close()

    with pytest.raises(Unavailable, match="has been closed"):
        await database.quick_write(note, "late")


async def test_no_write_begins_while_a_checkpoint_holds_them_off(database):
    with database.only_writer():
        held_off = [
            asyncio.create_task(write(note, write.__name__))
            for write in (database.quick_write, database.write)
        ]
        await asyncio.wait(held_off, timeout=0.1)
        assert stored(database) == []
    await asyncio.gather(*held_off)

    assert sorted(stored(database)) == ["quick_write", "write"]
