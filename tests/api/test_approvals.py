import asyncio
import re

import pytest

from frontdesk.domain.caller import ANONYMOUS
from frontdesk.domain.errors import SetupError
from tests.desk import Person, answer

BOOK = "Book a room tomorrow from 9 to 10"
NEW_ADDRESS = "Change my e-mail to bob@example.org"


async def test_the_same_decision_again_returns_the_first_result_and_another_is_refused(desk):
    turn = await desk.say(BOOK)
    first = await desk.approve(turn)
    assert await desk.approve(turn) == first
    assert (await desk.decide(turn, "reject")).status_code == 409
    assert (await desk.decide(turn, "edit", args={"room_id": "room-2"})).status_code == 409
    assert (await desk.decide(turn, "approve", approval_id="unknown")).status_code == 404
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]


async def test_an_invalid_edit_leaves_the_approval_pending(desk):
    turn = await desk.say(BOOK)
    edits = [
        {"end_time": "2027-01-05 08:00:00"},
        {"start_time": "soon"},
        {"start_time": "2020-01-01 09:00:00", "end_time": "2020-01-01 10:00:00"},
        {"room_id": "room-99"},
        {"people": 9},
        {"colour": "red"},
        {"customer_id": 1},
        {},
    ]
    for args in edits:
        assert (await desk.staff.decide(turn, "edit", args=args)).status_code == 422, args
    assert (await desk.decide(turn, "approve", args={"room_id": "room-2"})).status_code == 422
    assert (await desk.thread())["approvals"] == turn["approvals"]


async def test_staff_approve_as_themselves_and_the_call_runs_as_the_requester(desk):
    name = answer(await desk.staff.post("/staff-keys", name="night shift"))
    night_shift, bob = Person(desk, name["key"]), desk.customer(2)
    turn = await bob.say(NEW_ADDRESS)
    assert (await bob.decide(turn, "approve")).status_code == 403
    assert (await night_shift.decide(turn, "edit", args={"customer_id": 1})).status_code == 422
    await night_shift.approve(turn)
    assert "bob@example.org" in (await bob.thread())["messages"][-1]["content"]
    [entry] = (await desk.staff.get("/audit"))["items"]
    assert (entry["decision"], entry["decided_by"], entry["requester"]) == (
        "approve",
        "staff:night shift",
        "customer:2",
    )
    assert [each["caller"] for each in await desk.rows("write_keys")] == ["customer:2"]

    assert name["key"] not in str(await desk.rows("staff_keys"))
    await desk.staff.request("DELETE", "/staff-keys/night shift")
    assert (await night_shift.request("GET", "/threads")).status_code == 401


async def test_staff_who_write_in_a_visitors_thread_lend_it_no_role(desk):
    desk.staff.thread_id = (await desk.say("Hello"))["thread_id"]
    assert "Alice" not in str(await desk.staff.say("Show customer 1"))


async def test_a_rejection_tells_the_thread_its_reason(desk):
    bob = desk.customer(2)
    await desk.staff.reject(await bob.say(NEW_ADDRESS), reason="Please call us first")
    assert "Please call us first" in (await bob.thread())["messages"][-1]["content"]
    assert (await desk.staff.get("/audit"))["items"][0]["reason"] == "Please call us first"


async def test_an_approval_expires_and_the_thread_is_told(desk):
    turn = await desk.say(BOOK)
    desk.clock.advance(minutes=61)
    assert (await desk.decide(turn, "approve")).status_code == 409
    await desk.service.desk.runner.sweep()
    assert "in time" in (await desk.thread())["messages"][-1]["content"]
    await desk.say("yes")
    assert await desk.bookings() == []
    assert [each["decision"] for each in await desk.rows("audit")] == ["expire"]


async def test_a_yes_sent_before_the_proposal_showed_approves_nothing(desk):
    await desk.say("Hello")
    front = desk.service.desk
    # Both are stored before either runs, as when a client sends them at once.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(front.runner, "kick", lambda thread_id: None)
        receipts = [await front.say(ANONYMOUS, message, desk.thread_id) for message in (BOOK, "yes")]
    early = await front.feed.result(receipts[1])
    assert early.status == "needs_approval" and await desk.bookings() == []
    await desk.say("yes")
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]


@pytest.mark.parametrize(
    ("policy", "status", "booked"),
    [("none", "done", 1), ("staff", "needs_approval", 0), ("never", "done", 0)],
)
async def test_the_owner_sets_each_tools_policy(open_desk, policy, status, booked):
    desk = await open_desk(f'[policies]\nrooms.book_meeting_room = "{policy}"')
    assert (await desk.say(BOOK))["status"] == status
    await desk.say("yes")
    assert len(await desk.bookings()) == booked
    listed = {each["tool"]: each["policy"] for each in (await desk.staff.get("/tools"))["items"]}
    assert listed["book_meeting_room"] == policy


async def test_a_policy_tightened_while_an_approval_waits_holds(desk):
    turn = await desk.say(BOOK)
    with desk.folder.business_file.open("a") as file:
        file.write('[policies]\nrooms.book_meeting_room = "staff"')
    await desk.restart()
    assert "now needs staff" in (await desk.approve(turn))["reply"]
    assert await desk.bookings() == []


async def test_a_policy_for_a_misspelt_tool_stops_the_start(open_desk):
    with pytest.raises(SetupError, match=r"rooms\.book_room"):
        await open_desk('[policies]\nrooms.book_room = "never"')


async def test_a_turn_that_keeps_failing_still_does_what_was_approved_once(desk, monkeypatch):
    turn = await desk.customer(1).say("I was charged twice")
    monkeypatch.setattr("frontdesk.nodes.plan.next_step", lambda *_: 1 / 0)
    failed = await desk.staff.approve(turn)
    assert (failed["status"], [each["status"] for each in failed["tool_calls"]]) == ("failed", ["done"])
    assert len(await desk.new_rows("tickets")) == 1


async def test_a_full_queue_is_refused_with_a_wait(open_desk, monkeypatch):
    desk = await open_desk("[limits]\nqueued_turns = 2")
    await desk.say("Hello")
    monkeypatch.setattr(desk.service.desk.runner, "kick", lambda thread_id: None)
    for _ in range(2):
        await desk.service.desk.say(ANONYMOUS, "Hello", desk.thread_id)
    refused = await desk.post("/chat", message="Hello", thread_id=desk.thread_id)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")


async def test_the_owners_site_gets_an_expiring_token_by_external_id(desk, monkeypatch):
    bob = Person(
        desk,
        answer(await desk.staff.post("/customer-tokens", external_id="web-1002", expires_in=60))["token"],
    )
    assert "Bob Martinez" in (await bob.say("Show my account"))["reply"]
    desk.clock.advance(seconds=61)
    assert (await bob.request("GET", "/threads")).json()["code"] == "expired_token"

    assert (await desk.staff.post("/customer-tokens", external_id="new")).status_code == 404
    made = await asyncio.gather(
        *(desk.staff.post("/customer-tokens", external_id="new", name="Ann") for _ in range(3))
    )
    assert len({answer(each)["customer_id"] for each in made}) == 1
    assert len(await desk.rows("customers")) == 11

    # As a replacement that does not know the filter would answer.
    server = desk.service.desk.services.gate.servers.built_in["customers"]
    monkeypatch.setattr(
        server, "call", lambda tool, args, envelope, call=server.call: call(tool, {}, envelope)
    )
    assert (await desk.staff.post("/customer-tokens", external_id="a stranger")).status_code == 404


async def test_an_edit_is_rehearsed_and_the_summary_follows_it(desk):
    turn = await desk.say("帮我订明天上午9点到10点的会议室")
    path = f"/threads/{turn['thread_id']}/approvals/{turn['approvals'][0]['id']}"
    longer = {"end_time": "2027-01-05 12:00:00"}
    tried = (await desk.post(f"{path}/rehearse", args=longer)).json()
    assert tried["price"] == 30 and "结束时间：2027-01-05 12:00；语言：中文；价格：$30" in tried["summary"]
    assert await desk.bookings() == [] and (await desk.get(path))["status"] == "pending"

    done, again = await asyncio.gather(desk.edit(turn, **longer), desk.edit(turn, **longer))
    assert done == again == await desk.edit(turn, **longer)
    decided = await desk.get(path)
    assert (decided["summary"], decided["edits"]) == (tried["summary"], longer)
    assert (await desk.post(f"{path}/rehearse", args=longer)).status_code == 409


async def test_an_edit_to_a_blocked_time_is_refused_and_the_approval_still_waits(desk):
    two = {"start_time": "2027-01-05 14:00:00", "end_time": "2027-01-05 15:00:00"}
    await desk.staff.post("/tools/rooms/block_room", room_id="room-1", reason="Painting", **two)
    turn = await desk.say("Book a room tomorrow from 9 to 10")
    refused = await desk.decide(turn, "edit", args=two)
    assert (refused.status_code, refused.json()["code"]) == (422, "room_taken")
    await desk.approve(turn)
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00", "room-1 01-05 14:00-15:00"], "and the block"


async def test_an_edited_bookings_summary_has_no_internal_name(desk):
    for message in ("订会议室1，周四9点到10点", "改到周四11点"):
        turn = await desk.say(message)
        path = f"/threads/{turn['thread_id']}/approvals/{turn['approvals'][0]['id']}/rehearse"
        summary = answer(await desk.post(path, args={"room_id": "room-2"}))["summary"]
        assert "会议室2" in summary and not re.search("[a-z]", summary), summary
        await desk.approve(turn)
