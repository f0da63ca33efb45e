import asyncio

import pytest

from evals import conversations
from evals.__main__ import main
from evals.scores import CASES, Score, read_items
from evals.table import table
from evals.writes import compare
from frontdesk.testing import ScriptedModel, reading, request
from frontdesk.testing.steps import refuses

BOOKED = {"table": "bookings", "when": "01-05 09:00-10:00", "status": "confirmed"}
CANCELLED = BOOKED | {"status": "cancelled", "earlier": {"status": "confirmed"}}


def test_a_row_that_nobody_asked_for_is_a_wrong_write():
    later = BOOKED | {"when": "01-05 10:00-11:00"}
    assert compare([BOOKED], [BOOKED]) == ([], [])
    assert compare([BOOKED], [later]) == ([BOOKED], [later])
    assert compare([BOOKED], [BOOKED, BOOKED]) == ([], [BOOKED])


def test_a_row_left_as_it_rightly_was_is_only_a_miss():
    assert compare([CANCELLED], [BOOKED]) == ([CANCELLED], [])


def test_each_split_has_enough_conversations_in_both_languages():
    for split in ("tune", "report"):
        languages = [case["lang"] for case in read_items(CASES / "conversations.jsonl", split)]
        assert languages.count("en") == languages.count("zh") >= 30


async def test_a_conversation_is_judged_by_all_that_it_wrote(embedded_understanding):
    lines = ["The coffee was cold", "Change my e-mail to bob@example.org", "[staff approve]"]
    played = await conversations.play({"caller": "customer:2", "lines": lines}, embedded_understanding)
    change = {"table": "customers", "id": 2, "changes": {"email": "bob@example.org"}}
    missing, [wrong] = compare([change], played.written)
    assert (missing, wrong["feedback"]) == ([], "The coffee was cold")


def test_the_table_says_whether_a_target_is_met():
    rows = table([Score("Right", "own", 20, 0.9, 0.95), Score("Wrong", "own", 20, 0, 0.03, True)])
    assert rows.splitlines()[2:] == [
        "| Right | own | 20 | 90.0% | 95%, **missed** |",
        "| Wrong | own | 20 | 0.0% | at most 3%, met |",
    ]


@pytest.mark.parametrize(("folder", "named"), [("nowhere", "nowhere is no folder"), (".", "times.jsonl")])
def test_missing_data_gets_one_line(folder, named, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([folder, "--only", "times", "--sample", "1"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert named in line


async def test_the_fallbacks_work_is_counted_apart_from_the_models(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    async with ScriptedModel(reading(request("book_room")), refuses(400, "No.")) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        assert await asyncio.to_thread(main, ["--only", "times", "--sample", "2"]) == 0
    assert "Of 2 messages the model read 1, 1 fell back" in capsys.readouterr().out
