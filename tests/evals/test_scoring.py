import asyncio

import pytest

from evals.__main__ import main
from evals.scores import Score
from evals.table import table
from frontdesk.testing import ScriptedModel, reading, request
from frontdesk.testing.steps import refuses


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
