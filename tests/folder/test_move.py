import zipfile

import pytest

from frontdesk.database.tables.rooms import rooms
from frontdesk.domain.errors import SetupError
from frontdesk.folder import move as moving
from frontdesk.folder.backup import backup
from frontdesk.folder.move import move
from frontdesk.folder.restore import restore
from tests.desk import MONDAY_MORNING, answer
from tests.holdings import connected, everything, folder_at, sample_at


class PowerCut(Exception):
    pass


def refused(folder, cause):
    with pytest.raises(SetupError, match=cause), folder.database():
        pass


async def test_an_erasure_reaches_the_old_database_and_the_folders_backups(open_desk, postgres, tmp_path):
    desk = await open_desk(database_url=None)
    await desk.customer(2).say("Remember that I keep axolotls")
    (desk.folder.path / "backups").mkdir()
    kept = backup(desk.folder, desk.folder.path / "backups" / "monday", MONDAY_MORNING)
    await desk.stop()
    desk.folder = folder_at(desk.folder.path, postgres.new_database())
    move(desk.folder, None)
    await desk.start()

    def traces():
        with zipfile.ZipFile(kept) as archive:
            old = b"".join(
                file.read_bytes() for file in desk.folder.path.glob("frontdesk.db.old*") if file.is_file()
            )
            copies = [archive.read("frontdesk.db"), old]
        return [word in copy for copy in copies for word in (b"axolotls", b"bob.martinez")]

    assert all(traces())
    assert answer(await desk.staff.request("DELETE", "/people/customer:2"))["scrubbed"]
    assert not any(traces())
    restore(back := folder_at(tmp_path / "back"), kept, replace=False)
    assert len(everything(back)["customers"]) == 9

    # A backup that does not hold the person stays as it is, and a copy that cannot be read is owned up to.
    await desk.say("Hello")
    before = kept.read_bytes()
    (desk.folder.path / "frontdesk.db.old1").write_bytes(b"ruined" * 1000)
    assert not answer(await desk.staff.request("DELETE", f"/people/visitor:{desk.thread_id}"))["scrubbed"]
    assert kept.read_bytes() == before


async def test_a_paused_thread_goes_on_in_postgresql_and_only_there(open_desk, postgres, tmp_path):
    desk, url = await open_desk(database_url=None), postgres.new_database()
    old, bob = desk.folder, desk.customer(2)
    paused = await bob.say("Book a room tomorrow from 9 to 10")
    with pytest.raises(SetupError, match="Stop it"):
        move(old, url)
    await desk.stop()

    before, desk.folder = everything(old), folder_at(old.path, url)
    assert "frontdesk.db.old" in move(desk.folder, None)
    assert everything(desk.folder) == before
    refused(old, r"was moved to PostgreSQL at 127\.0\.0\.1.* Set FRONTDESK_DATABASE_URL")
    assert not old.database_file.exists()
    await desk.start()
    await bob.approve(paused)
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]

    restore(
        back := folder_at(tmp_path / "back"), backup(desk.folder, tmp_path, MONDAY_MORNING), replace=False
    )
    assert everything(back) == everything(desk.folder)


def test_a_refused_move_leaves_sqlite_in_service(postgres, tmp_path):
    folder, taken = sample_at(tmp_path / "data"), postgres.new_database()
    sample_at(tmp_path / "other", taken)
    with pytest.raises(SetupError, match="--to postgresql://"):
        move(folder, None)
    with pytest.raises(SetupError, match="already holds data"):
        move(folder, taken)
    with connected(folder_at(tmp_path, shared := postgres.new_database())) as connection:
        connection.exec_driver_sql("CREATE TABLE tickets (of_another_program text)")
    with pytest.raises(SetupError, match="Frontdesk's alone"):
        move(folder, shared)
    # As in a service that is still loading its encoder.
    with folder.database(), pytest.raises(SetupError, match="Stop it"):
        move(folder, postgres.new_database())
    with connected(folder) as connection:
        room = {"id": "hall", "name": "Hall", "names": {}, "location": "main", "bookable": True}
        connection.execute(rooms.insert(), {**room, "seats": 2**40})
    with pytest.raises(SetupError, match="table rooms cannot be copied"):
        move(folder, postgres.new_database())
    with folder.database():
        assert len(everything(folder)["customers"]) == 10


@pytest.mark.parametrize("committed", [False, True])
def test_a_move_that_was_cut_off_bars_sqlite_and_can_be_finished(postgres, tmp_path, monkeypatch, committed):
    folder, url, leave_note = sample_at(tmp_path), postgres.new_database(), moving.leave_note

    def cut(*args):
        if not committed:
            leave_note(*args)
        raise PowerCut

    with monkeypatch.context() as patch, pytest.raises(PowerCut):
        patch.setattr(moving, "set_aside" if committed else "leave_note", cut)
        move(folder, url)
    refused(folder, "was cut off")
    with pytest.raises(SetupError, match="was cut off"):
        move(folder, postgres.new_database())

    move(folder, url)
    assert len(everything(folder_at(tmp_path, url))["customers"]) == 10
    refused(folder, "was moved")
