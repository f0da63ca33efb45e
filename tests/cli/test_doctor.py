import shutil
import socket
from contextlib import suppress

import pytest

from frontdesk.cli import doctor as checking
from frontdesk.cli.doctor import doctor
from frontdesk.domain.errors import SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.settings import load_settings
from frontdesk.testing import ScriptedModel, says
from frontdesk.understanding.encoder import Encoder
from tests.holdings import files_in, folder_at, from_a_newer_release, sample_at
from tests.scripted_provider import wrong_key


@pytest.fixture
def failures(capsys, tmp_path, monkeypatch):
    """The lines that fail, by check. The encoder's cache is a new one."""
    monkeypatch.setattr(checking, "Encoder", lambda folder: Encoder(tmp_path / "cache"))

    async def examine(open_folder):
        passed = False
        with suppress(SetupError):
            await doctor(open_folder)
            passed = True
        lines = capsys.readouterr().out.splitlines()
        failed = {line[6:22].strip(): line[22:] for line in lines if not line.startswith("ok")}
        assert passed == (not failed)
        return failed

    return examine


async def test_a_sound_set_up_passes_and_is_left_as_it_is(failures, tmp_path, database_url):
    sample_at(tmp_path / "data", database_url)
    before = files_in(tmp_path)
    async with ScriptedModel() as model:
        chat = {"model": "scripted", "openai_base_url": model.url, "staff_key": None}
        assert await failures(lambda: folder_at(tmp_path / "data", database_url, **chat)) == {}
    assert files_in(tmp_path) == before


async def test_each_fault_has_its_own_line(failures, tmp_path, database_url, monkeypatch):
    folder = sample_at(tmp_path / "data", database_url)
    folder.business_file.write_text("retention_day = 3")
    from_a_newer_release(folder)
    little = shutil.disk_usage(tmp_path)._replace(free=10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda place: little)
    async with ScriptedModel(probe=wrong_key()) as model:
        chat = {"model": "scripted", "openai_base_url": model.url, "openai_api_key": "sk-not-to-be-shown"}
        failed = await failures(lambda: folder_at(folder.path, database_url, **chat))
    assert list(failed) == ["frontdesk.toml", "database", "disk", "encoder", "chat model"]
    assert "retention_days" in failed["frontdesk.toml"] and "newer Frontdesk" in failed["database"]
    assert "sk-not" not in failed["chat model"]


async def test_a_model_that_calls_no_tools_is_named(failures, tmp_path):
    folder = sample_at(tmp_path / "data")
    async with ScriptedModel(probe=says("ready")) as model:
        failed = await failures(lambda: folder_at(folder.path, model="tiny", openai_base_url=model.url))
    assert '"tiny" does not call tools' in failed["chat model"]


async def test_what_would_stop_a_start_or_let_anyone_in_does_not_pass(failures, tmp_path):
    folder = sample_at(tmp_path / "data")
    with folder.business_file.open("a", encoding="utf-8") as file:
        file.write('[policies]\nrooms.book_room = "staff"')
    (folder.path / "mcp.lock").write_text("{")
    failed = await failures(lambda: folder_at(folder.path, staff_key="secret"))
    assert "guess" in failed["settings"] and "book_meeting_room" in failed["frontdesk.toml"]
    assert "mcp.lock is damaged" in failed["MCP servers"]


async def test_bad_settings_and_a_missing_or_ruined_database(failures, tmp_path, monkeypatch, postgres):
    assert list(await failures(lambda: folder_at(tmp_path / "none"))) == ["frontdesk.toml"]
    assert not (tmp_path / "none").exists()

    folder = sample_at(tmp_path / "data")
    folder.database_file.write_bytes(folder.database_file.read_bytes()[:-8192] + b"x" * 8192)
    assert "Restore" in (await failures(lambda: folder))["database"]
    away = folder_at(folder.path, f"{postgres.new_database()}_misspelt")
    assert "FRONTDESK_DATABASE_URL" in (await failures(lambda: away))["database"]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FRONTDESK_TIMEZONE", "Mars")
    assert list(await failures(lambda: DataFolder(load_settings()))) == ["settings"]


async def test_alert_targets_and_mail_are_tried_and_sent_nothing(failures, tmp_path, mailbox, endpoint):
    path, hook = sample_at(tmp_path / "data").path, f"json://127.0.0.1:{endpoint.port}/hook"
    sound = {"alert_urls": f"{hook} riverside={mailbox.url}", "mail_url": mailbox.url}
    assert await failures(lambda: folder_at(path, **sound)) == {}
    assert not mailbox.mails and not endpoint.posts

    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        dead = f"127.0.0.1:{silent.getsockname()[1]}"
        faulty = {"alert_urls": f"{hook} json://{dead}/hush", "mail_url": f"mailto://{dead}?from=a@b.example"}
        failed = await failures(lambda: folder_at(path, **faulty))
    assert "target 2 (json): Nothing answers" in failed["alerts"] and "hush" not in failed["alerts"]
    assert "Nothing answers" in failed["mail"]

    failed = await failures(lambda: folder_at(path, alert_urls="hush://hush-hush", mail_url=hook))
    assert "cannot read" in failed["alerts"] and "hush-hush" not in failed["alerts"]
    assert "mailtos://" in failed["mail"]
    assert "riverside" in (await failures(lambda: folder_at(path, alert_urls=f"riversde={hook}")))["alerts"]


async def test_old_namesakes_and_overlaps_are_named_and_still_served(failures, open_desk, caplog):
    rooms = "".join(f'[[rooms]]\nid = "{each}"\nname = "Snug"\nseats = 4\n' for each in "ab")
    desk = await open_desk(f'hours = {{ mon = "09:00-13:00, 12:00-18:00" }}\n{rooms}', own=True)
    assert (await desk.say("Hello"))["status"] == "done"
    for told in (caplog.text, str(await failures(lambda: desk.folder))):
        assert 'Two rooms are called "Snug"' in told and "overlap on mon" in told
