"""An entry named `rooms` takes the built-in server's place."""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.desk import Clock
from tests.processes import Shell

SECRET = "a-caller-secret-of-thirty-two-characters"
CALENDAR = {"command": sys.executable, "args": [str(Path(__file__).parent / "calendar_server.py")]}


async def test_the_booking_job_works_on_a_strangers_calendar(open_desk):
    desk = await open_desk(servers={"rooms": CALENDAR})
    turn = await desk.say("Book a room for 6 people tomorrow from 9 to 10")
    assert (turn["approvals"][0]["approver"], turn["approvals"][0]["args"]["room_id"]) == (
        "requester",
        "barn",
    )
    assert "Your reference is CAL-1" in (await desk.approve(turn))["reply"]
    assert await desk.bookings() == []

    # It does not know callers, so it would show everyone's bookings to anyone.
    for message in ("What have I booked?", "Cancel my booking"):
        assert "only staff" in (await desk.say(message))["reply"]
    assert "CAL-1" in (await desk.staff.say("What is booked?"))["reply"]
    await desk.staff.approve(await desk.staff.say("Cancel it"))
    assert "no upcoming" in (await desk.staff.say("What is booked?"))["reply"]

    # It has no series and no features, and the desk says so.
    turn = await desk.visitor().say("Book a room with a projector every Friday 9 to 10 for 3 weeks")
    assert "can't book a series" in turn["reply"] and turn["approvals"] == []
    turn = await desk.visitor().say("Book a room with a projector on Friday 9 to 10")
    assert "can't check the rooms' equipment" in turn["reply"] and turn["approvals"]


async def test_a_replacement_that_lacks_a_tool_is_not_used(open_desk, odd):
    desk = await open_desk(servers={"rooms": odd.entry()})
    assert "needs the tool list_idle_meeting_rooms" in (await desk.get("/health"))["problems"][0]
    assert "rooms is not available" in (await desk.staff.say("Book a room tomorrow from 9 to 10"))["reply"]


@pytest.mark.parametrize("ours", [SECRET, SECRET.upper()])
async def test_a_replacement_that_knows_callers_takes_only_signed_calls(
    open_desk, tmp_path, monkeypatch, ours
):
    monkeypatch.setattr(Clock, "__call__", lambda _: datetime.now(UTC))
    (tmp_path / "other").mkdir()
    other = Shell(tmp_path / "other")
    other.data.mkdir()
    (other.data / "frontdesk.toml").write_text(
        '[bookings]\nrequire_contact = false\n[[rooms]]\nid = "far"\nname = "Far"\nseats = 4'
    )
    entry = {
        "command": sys.executable,
        "args": ["-m", "frontdesk", "mcp", "serve", "rooms", "--data", str(other.data)],
        "env": {"FRONTDESK_CALLER_SECRET": SECRET, "FRONTDESK_TIMEZONE": "UTC"},
        "callerSecret": ours,
    }
    desk = await open_desk(servers={"rooms": entry})
    turn = await desk.say("Book a room tomorrow from 9 to 10")
    if ours != SECRET:
        assert "signed" in turn["reply"] and turn["approvals"] == []
        return
    await desk.approve(turn)
    assert "Far" in (await desk.say("What have I booked?"))["reply"]
    assert "no upcoming" in (await desk.visitor().say("What have I booked?"))["reply"]
    assert json.loads(other.output("export", "bookings"))["room_id"] == "far"
