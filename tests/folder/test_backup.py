import json
import sqlite3
import stat
import zipfile
from contextlib import closing

import pytest
import sqlalchemy as sa

from frontdesk.database import copying
from frontdesk.database.tables.customers import customers, tickets
from frontdesk.database.tables.feedback import feedback
from frontdesk.domain.errors import SetupError
from frontdesk.folder.backup import MANIFEST, backup
from frontdesk.folder.restore import restore
from tests.desk import MONDAY_MORNING as NOW
from tests.desk import Person, answer
from tests.holdings import (
    another_process,
    connected,
    everything,
    files_in,
    folder_at,
    from_a_newer_release,
    sample_at,
)


@pytest.fixture
def folder(tmp_path, database_url):
    return sample_at(tmp_path / "data", database_url)


@pytest.fixture
def empty(tmp_path, database_url, request):
    return folder_at(tmp_path / "new", database_url and request.getfixturevalue("postgres").new_database())


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    place = tmp_path_factory.mktemp("saved")
    return backup(sample_at(place / "data"), place, NOW)


def add_customer(folder):
    row = {"name": "New", "account_status": "active", "created_at": NOW, "updated_at": NOW}
    with connected(folder) as connection:
        return connection.scalar(customers.insert().values(row).returning(customers.c.id))


def rewritten(saved, file, changes):
    """A sound archive, with some of its files changed."""
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(file, "w") as new:
        files = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(files.pop(MANIFEST))
        files |= changes
        listed = {MANIFEST: json.dumps(manifest | {"files": list(files)})}
        for name, content in (listed | files).items():
            new.writestr(name, content)
    return file


async def test_a_paused_thread_tokens_and_keys_outlive_a_restore(desk, empty, tmp_path):
    bob = desk.customer(2)
    paused = await bob.say("Book a room tomorrow from 9 to 10")
    named = Person(desk, answer(await desk.staff.post("/staff-keys", name="night shift"))["key"])
    answer(await desk.staff.request("DELETE", "/people/customer:10"))
    file, before = backup(desk.folder, tmp_path / "copy.zip", NOW), everything(desk.folder)
    await desk.stop()

    restore(empty, file, replace=False)
    assert everything(empty) == before
    desk.folder = empty
    await desk.start()
    assert len((await named.get("/approvals"))["items"]) == 1
    await bob.approve(paused)
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]
    assert add_customer(empty) == 11


async def test_a_token_from_after_the_backup_does_not_open_the_next_customers_account(
    desk, empty, tmp_path, monkeypatch
):
    async def signed_in(name):
        made = answer(await desk.staff.post("/customer-tokens", external_id=name, name=name))
        return made["customer_id"], Person(desk, made["token"])

    monkeypatch.setattr("frontdesk.folder.restore.system_clock", desk.clock)
    file = backup(desk.folder, tmp_path / "copy.zip", NOW)
    lost_id, lost = await signed_in("Lost")
    await desk.stop()
    restore(empty, file, replace=False)
    desk.folder = empty
    await desk.start()
    new_id, newcomer = await signed_in("New")
    assert new_id == lost_id
    assert [(await each.request("GET", "/threads")).status_code for each in (lost, newcomer)] == [401, 200]


def test_a_backup_holds_the_folder_but_no_locks_and_no_earlier_backups(folder, empty):
    kept = {"mcp.json": "{}", "mcp.lock": "pinned", "staff.key": "secret", "docs/退款/a.md": "十四天"}
    kept["Q: notes.md"] = "No drive, though it begins like one."
    for name, text in (kept | {"frontdesk.db.locks/7": "", "other.lock": "", ".env": "A=b"}).items():
        (folder.path / name).parent.mkdir(parents=True, exist_ok=True)
        (folder.path / name).write_text(text)
    backup(folder, folder.path / "docs" / "monday", NOW)
    file = backup(folder, folder.path, NOW)
    assert (file.name, stat.S_IMODE(file.stat().st_mode)) == ("frontdesk-backup-20270104-083000.zip", 0o600)

    restore(empty, file, replace=False)
    names = set(zipfile.ZipFile(file).namelist())
    assert {name for name in names if not name.endswith(".md")} == {
        *("frontdesk-backup.json", "frontdesk.db", "frontdesk.toml", "mcp.json", "mcp.lock", "staff.key")
    }
    assert {name: (empty.path / name).read_text() for name in kept} == kept
    assert stat.S_IMODE(empty.key_file.stat().st_mode) == 0o600


def test_a_write_during_a_backup_is_wholly_left_out(folder, empty, tmp_path, monkeypatch):
    before, as_copied, written = everything(folder), copying._as_copied, []

    def write_between_tables(column):
        if column.table is tickets and not written:
            row = {
                "issue_description": "Late",
                "priority_level": "low",
                "status": "open",
                "made_by": "staff:a",
            }
            written.append(add_customer(folder))
            with connected(folder) as connection:
                connection.execute(tickets.insert(), {**row, "customer_id": written[0], "created_at": NOW})
        return as_copied(column)

    monkeypatch.setattr(copying, "_as_copied", write_between_tables)
    monkeypatch.setattr(copying, "_BATCH", 7)
    restore(empty, backup(folder, tmp_path, NOW), replace=False)
    assert written and everything(empty) == before


def test_a_failed_backup_leaves_the_earlier_one_and_nothing_else(folder, tmp_path, monkeypatch):
    (place := tmp_path / "backups").mkdir()
    file, before = backup(folder, place, NOW), files_in(place)

    def disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(zipfile.ZipFile, "write", disk_full)
    with pytest.raises(OSError, match="No space"):
        backup(folder, file, NOW)
    assert files_in(place) == before
    for precious in (folder.business_file, folder.database_file):
        with pytest.raises(SetupError, match="not an earlier backup"):
            backup(folder, precious, NOW)


def test_replacing_is_asked_for_and_gives_out_no_id_again(folder, saved):
    newest = add_customer(folder)
    newer_files = [folder.path / "mcp.json", folder.path / "lessons.json"]
    for file in newer_files:
        file.write_text("[]")
    earlier, before = backup(folder, folder.path / "mine.zip", NOW), everything(folder)
    with pytest.raises(SetupError, match="--replace"):
        restore(folder, saved, replace=False)
    assert everything(folder) == before

    restore(folder, saved, replace=True)
    assert len(everything(folder)["customers"]) == 10
    assert add_customer(folder) == newest + 1
    assert earlier.exists() and not any(file.exists() for file in newer_files)


def test_a_postgresql_database_with_data_is_refused(postgres, saved, tmp_path):
    url = postgres.new_database()
    with connected(sample_at(tmp_path / "first", url)) as connection:
        connection.execute(feedback.delete())
    with pytest.raises(SetupError, match=r"The database at .* --replace"):
        restore(second := folder_at(tmp_path / "second", url), saved, replace=False)
    assert not second.path.exists() and everything(second)["feedback"] == []


def test_a_ruined_sqlite_file_can_be_replaced(saved, tmp_path):
    folder = sample_at(tmp_path)
    folder.database_file.write_bytes(b"ruined" * 1000)
    restore(folder, saved, replace=True)
    assert len(everything(folder)["customers"]) == 10


async def test_a_database_in_use_or_from_a_newer_release_is_not_replaced(folder, saved):
    add_customer(folder)
    before = everything(folder)
    with folder.database() as database:
        async with another_process(database):
            with pytest.raises(SetupError, match=r"running on .* Stop it"):
                restore(folder, saved, replace=True)
    from_a_newer_release(folder)
    with pytest.raises(SetupError, match="newer Frontdesk"):
        restore(folder, saved, replace=True)
    assert everything(folder) == before


def test_a_bad_archive_is_refused_with_nothing_touched(folder, empty, saved, tmp_path):
    whole, snapshot = saved.read_bytes(), zipfile.ZipFile(saved).read("frontdesk.db")
    (newer := tmp_path / "newer.db").write_bytes(snapshot)
    with closing(sqlite3.connect(newer)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    middle, bad = len(whole) // 2, tmp_path / "bad.zip"
    cases = [
        (b"", "damaged"),
        (whole[:middle], "damaged"),
        (whole[:middle] + bytes(8) + whole[middle + 8 :], "damaged"),
        ({"frontdesk.db": b""}, "damaged"),
        ({"frontdesk.db": snapshot[:-8192] + b"x" * 8192}, "damaged"),
        ({"frontdesk.db": newer.read_bytes()}, "newer Frontdesk"),
        ({MANIFEST: '{"format": 2}'}, "newer Frontdesk"),
        ({"../outside": "x"}, "unsafe path"),
        ({str(tmp_path / "outside"): "x"}, "unsafe path"),
        ({"frontdesk.db-wal": "x"}, "unsafe path"),
    ]
    rows, files = everything(folder), files_in(folder.path)
    for change, cause in cases:
        bad.write_bytes(change) if isinstance(change, bytes) else rewritten(saved, bad, change)
        for target in (folder, empty):
            with pytest.raises(SetupError, match=cause):
                restore(target, bad, replace=True)
    assert (files_in(folder.path), everything(folder)) == (files, rows)
    assert not empty.path.exists() and not (tmp_path / "outside").exists()
    if empty.settings.database_url:
        with connected(empty) as connection:
            assert sa.inspect(connection).get_table_names() == []
