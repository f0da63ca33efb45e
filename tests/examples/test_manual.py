"""The README and docs/: their programs run, their commands and settings hold, and their links lead."""

import asyncio
import json
import os
import re
import shlex
import subprocess
import tomllib
from datetime import date, timedelta
from itertools import count
from pathlib import Path

import httpx
import pytest
import typer

from frontdesk.cli import app
from frontdesk.domain.business import Alerts, Approvals, Bookings, Business, Limits, Location, Room, Trust
from frontdesk.folder.data_folder import STARTER
from frontdesk.settings import Settings
from tests.desk import STAFF_KEY

ROOT = Path(__file__).parents[2]
FILES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), ROOT / "evals" / "README.md"]
PAGES = {file: file.read_text(encoding="utf-8") for file in FILES}
USUAL_ADDRESS = "http://127.0.0.1:8000"

pytestmark = pytest.mark.xdist_group("examples")


def blocks(language, page="*"):
    texts = [text for file, text in PAGES.items() if file.match(page)]
    return [block for text in texts for block in re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)]


def test_the_python_runs(tmp_path, monkeypatch):
    job, *test_files = blocks("python", "extending.md")
    (tmp_path / "seats.py").write_text(job, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    for source in test_files:
        names = {}
        exec(source, names)
        [test] = [function for name, function in names.items() if name.startswith("test_")]
        asyncio.run(test())


def test_the_langgraph_client_books_a_room(server):
    [source] = blocks("python", "protocols.md")
    names = {}
    exec(source.replace(USUAL_ADDRESS, server.url), names)
    assert [(each["tool"], each["status"]) for each in names["booked"]["tool_calls"]] == [
        ("book_meeting_room", "done")
    ]


def test_each_curl_gets_its_answer(server):
    environment = os.environ | {
        "DESK": server.url,
        "STAFF_KEY": STAFF_KEY,
        "YOUR_BACKEND": f"{server.url}/nowhere",
    }
    commands = [
        each
        for block in blocks("sh")
        for each in re.findall(r"^curl .*?(?=\n\n|\Z)", block, re.DOTALL | re.MULTILINE)
    ]
    assert len(commands) >= 7
    weeks = count(1)
    for command in commands:
        if "$APPROVAL" in command:
            day = date.today() + timedelta(weeks=next(weeks))
            asking = {"message": f"Book a room on {day} from 7pm to 8pm", "stream": False}
            turn = httpx.post(f"{server.url}/chat", json=asking).json()
            environment |= {"THREAD": turn["thread_id"], "APPROVAL": turn["approvals"][0]["id"]}
        script = command.replace(USUAL_ADDRESS, server.url).replace(
            "curl ", "curl --fail-with-body --noproxy '*' "
        )
        done = subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True)
        assert done.returncode == 0 and not json.loads(done.stdout).get("error"), (command, done.stdout)


def test_each_command_has_the_options_that_it_is_shown_with():
    lines = [
        line
        for block in blocks("sh")
        for line in re.findall(r"^(?:\S+=\S+ )?frontdesk (.+)", block, re.MULTILINE)
    ]
    assert len(lines) >= 15
    for line in lines:
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            _, command, words = command.resolve_command(typer.Context(command), words)
        command.make_context("frontdesk", words)


def test_the_settings_are_valid():
    starter = STARTER.read_text(encoding="utf-8")
    one_hours_line = starter.replace('\nhours = "08:00-22:00"', "")
    uncommented = re.sub(r"^# (?=[\w.]+ = |\[)", "", one_hours_line, flags=re.MULTILINE)
    for block in [uncommented, *blocks("toml")]:
        Business.model_validate(tomllib.loads(block))


def test_every_variable_and_command_is_listed():
    fields = Settings.model_fields
    variables = [field.validation_alias or f"FRONTDESK_{name.upper()}" for name, field in fields.items()]
    assert [each for each in variables if f"`{each}`" not in PAGES[ROOT / "docs" / "settings.md"]] == []
    listed = re.findall(r"`(?:frontdesk )?([\w-]+)", PAGES[ROOT / "docs" / "start.md"])
    assert set(typer.main.get_command(app).commands) - set(listed) == set()


def test_the_starter_file_shows_every_setting():
    starter = STARTER.read_text(encoding="utf-8")
    sections = (Business, Location, Room, Bookings, Approvals, Alerts, Trust, Limits)
    names = {name for section in sections for name in section.model_fields} - {"sample"}
    assert [name for name in names if not re.search(rf"^(# )?(\[+{name}\b|{name} = )", starter, re.M)] == []


def test_each_route_that_is_named_exists(server):
    routes = [
        f"{method.upper()} " + re.sub(r"{\w+}", "[^ ]+", path)
        for path, methods in httpx.get(f"{server.url}/openapi.json").json()["paths"].items()
        for method in methods
    ]
    named = re.findall(r"`((?:GET|POST|PUT|PATCH|DELETE) /[^`? ]*)", "".join(PAGES.values()))
    assert [each for each in named if not re.fullmatch("|".join(routes), each)] == []


def test_each_source_file_that_is_named_exists():
    named = re.findall(r"`([a-z_]+)/([\w./-]*)`", "".join(PAGES.values()))
    # In the manual, docs/ is the data folder's.
    paths = [ROOT / top / rest for top, rest in named if top != "docs" and (ROOT / top).is_dir()]
    assert [path for path in paths if not path.exists()] == []


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), (page.name, path)
            titles = re.findall(r"^#+ (.+)", PAGES.get(target, ""), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            assert not heading or heading in anchors, (page.name, path, heading)
