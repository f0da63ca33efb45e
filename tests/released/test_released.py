"""Each folder here was written by the release that it is named after. None is ever edited."""

import json
import shutil
from pathlib import Path

import pytest

from frontdesk.folder.data_folder import DataFolder
from frontdesk.folder.move import move
from frontdesk.service.readers import Readers
from frontdesk.settings import Settings
from tests.desk import STAFF_KEY, Clock, Desk, Person, answer, events_in, running

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/people.json"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
async def test_what_a_release_stored_opens_and_goes_on(
    release, tmp_path, database_url, embedded_understanding
):
    settings = Settings(data=shutil.copytree(release, tmp_path / "data"), staff_key=STAFF_KEY)
    if database_url:
        move(DataFolder(settings), database_url)
        settings = Settings(data=settings.data, staff_key=STAFF_KEY, database_url=database_url)
    clock = Clock()
    clock.advance(minutes=5)
    async with running(Desk(DataFolder(settings), clock, Readers(embedded_understanding))) as desk:
        people = {}
        for name, (token, thread_id) in json.loads((release / "people.json").read_text()).items():
            people[name] = Person(desk, token)
            people[name].thread_id = thread_id

        paused = await people["booking"].thread()
        assert [each["role"] for each in paused["messages"]] == ["user", "assistant"]
        heard = await desk.request("GET", f"/threads/{paused['thread_id']}/events?follow=false")
        tokens = [each["data"]["text"] for each in events_in(heard.text) if each["event"] == "token"]
        assert "".join(tokens) == paused["messages"][1]["content"]
        for _ in range(2):
            await people["booking"].approve(paused)
        assert await desk.bookings() == ["study 01-05 09:00-10:00"]

        its = f"/langgraph/threads/{paused['thread_id']}"
        done, asked, _ = answer(await people["booking"].post(f"{its}/history"))
        assert (done["next"], asked["interrupts"][0]["id"]) == ([], paused["approvals"][0]["id"])
        copy = answer(await people["asked"].post(f"/langgraph/threads/{people['asked'].thread_id}/copy"))
        assert copy["values"]["status"] == "needs_input"

        await people["asked"].say("下午2点到3点")
        await people["asked"].say("好的")
        assert "study 01-06 14:00-15:00" in await desk.bookings()

        await desk.staff.approve(await people["customer"].thread())
        assert [each["email"] for each in await desk.rows("customers")] == ["new@example.org"]

        [follow_up] = (await desk.staff.get("/follow-ups"))["items"]
        assert "The soup was cold" in json.dumps(follow_up)
        assert (await desk.staff.get(f"/threads/{people['complaint'].thread_id}/trace"))["path"][0]["nodes"]
