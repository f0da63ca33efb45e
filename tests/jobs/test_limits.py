"""The desk says what it has left undone, and where that is done."""

from datetime import datetime

import pytest

from frontdesk.domain.business import Business
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Outcome
from frontdesk.jobs.bookings.book import book_room
from frontdesk.jobs.job import REPLIES, Job, Progress
from frontdesk.jobs.replay import next_step
from frontdesk.understanding.phrasebook import Phrasebook
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots import read_slots

NO_ROOMS = 'name = "Oak Studio"'


async def test_too_many_tickets_change_none_and_the_limit_is_said(desk):
    for order in (
        "Close tickets 1 through 14",
        "close tickets 14 to 1",
        "close tickets 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12",
        "Close all open tickets",
        "关闭工单1-14",
        "把所有工单都关了",
    ):
        turn = await desk.staff.say(order)
        assert " 8 " in turn["reply"] and turn["approvals"] == [], order


async def test_as_many_tickets_as_the_limit_are_each_asked_about(desk):
    await desk.staff.say("Assign tickets 7 to 14 to Quentin")
    for _ in range(8):
        await desk.staff.say("yes")
    assert len(await desk.rows("tickets", assignee="Quentin")) == 8


async def test_a_second_request_that_was_not_understood_is_quoted(desk):
    for person, message, left in (
        (desk.visitor(), "Book a room tomorrow 3-4pm and order me a taxi", "order me a taxi"),
        (desk.visitor(), "Order me a taxi and book a room tomorrow 3-4pm", "Order me a taxi"),
        (desk.visitor(), "订明天下午三点到四点的会议室，另外把那个东西弄一下", "把那个东西弄一下"),
        (desk.visitor(), "明天三点到四点订个会议室，顺便帮我叫辆出租车", "帮我叫辆出租车"),
        (desk.staff, "Close ticket 8 and order me a taxi", "order me a taxi"),
    ):
        turn = await person.say(message)
        assert f"“{left}”" in turn["reply"] and len(turn["approvals"]) == 1, message


async def test_a_clause_that_belongs_to_the_request_is_not_called_unclear(desk):
    for message in (
        "Book a room tomorrow 3-4pm. Also we are six",
        "Hi, can you help me? I need a room tomorrow 3-4pm, thanks",
        "Do you have parking and how much is it?",
    ):
        reply = (await desk.visitor().say(message))["reply"]
        assert "didn't follow" not in reply and "don't know" not in reply, message


async def test_staff_are_told_where_to_do_what_chat_cannot(desk):
    for order, where in {
        "block room 2 tomorrow 9 to 12": "Rooms in the console",
        "Please take Room 1 out of service on Friday": "Rooms in the console",
        "把会议室2明天9点到12点封掉，要维修": "控制台的“会议室”",
        "What's waiting for my approval?": "Inbox",
        "有什么等我审批的": "收件箱",
        "Change our opening hours to 9-6": "Settings",
        "删除客户4": "frontdesk person erase",
    }.items():
        turn = await desk.staff.say(order)
        assert where in turn["reply"] and turn["approvals"] == [], order
    assert (await desk.staff.say("Add a task: block room 2 for Friday"))["intents"] == ["manage_tasks"]


async def test_a_business_without_rooms_offers_none(open_desk):
    desk = await open_desk(NO_ROOMS, own=True)
    for person in (desk, desk.staff):
        assert "room" not in (await person.say("hello"))["reply"]
        assert "会议室" not in (await person.say("你好"))["reply"]


async def test_staff_are_not_sent_to_staff(open_desk):
    desk = await open_desk(f'{NO_ROOMS}\n[policies.rooms]\nlist_bookings = "never"', own=True)
    assert "ask our staff" in (await desk.say("What have I booked?"))["reply"]
    for message in ("What is booked?", "有哪些预订", "Are we hiring?", "Book a table for two tonight"):
        reply = (await desk.staff.say(message))["reply"]
        assert "staff" not in reply and "工作人员" not in reply, message


@pytest.mark.parametrize("code", ["closed", "too_many_people", "too_far", "too_many_bookings"])
def test_a_refusal_that_lacks_its_facts_is_told_in_the_servers_words(code):
    now = datetime(2027, 1, 4, 8, 30)
    slots = read_slots("tomorrow from 9 to 10", Situation(now, Business()))
    refusal = Outcome(
        server="rooms",
        tool="list_idle_meeting_rooms",
        args={"start_time": slots.start_time, "end_time": slots.end_time},
        status="failed",
        result={"code": code, "error": "The barn is shut."},
    )
    progress = Progress(intent="book_room", text="", slots=slots.model_dump(), outcomes=[refusal], now=now)
    job = Job(
        progress,
        book_room.slots.of(progress),
        Caller(role="visitor", id="ann"),
        Business(),
        Phrasebook(REPLIES, "en"),
        now.date(),
    )
    assert next_step(book_room, job).text == "Sorry, I couldn't do that: The barn is shut."


async def test_a_cry_for_help_calls_staff_and_says_whom_else_to_call(desk):
    for cry in ("Someone has collapsed", "There's a fire in the kitchen", "有人晕倒了，快来人", "快叫救护车"):
        turn = await desk.visitor().say(cry)
        assert turn["status"] == "with_staff", cry
        assert "emergency services" in turn["reply"] or "急救" in turn["reply"]
    for calm in ("Is there a fire exit?", "I nearly fainted at the bill", "贵得我差点晕倒了"):
        assert (await desk.visitor().say(calm))["status"] != "with_staff", calm


async def test_feedback_that_is_taken_back_is_not_mistaken_for_a_memory(desk):
    await desk.say("Remember that I prefer Room 2")
    for praise, regret in (
        ("The latte was lovely", "actually, delete that"),
        ("咖啡很好喝", "刚才那条删掉吧"),
    ):
        await desk.say(praise)
        assert praise in (await desk.say(regret))["approvals"][0]["summary"]
        assert [each["feedback"] for each in await desk.new_rows("feedback")] == [praise]
        await desk.say("yes")
        assert await desk.new_rows("feedback") == []
    assert "Room 2" in (await desk.say("What do you remember about me?"))["reply"]


async def test_hearsay_is_no_review_and_a_relatives_address_is_not_ones_own(desk):
    await desk.say("My friend said your cakes are great, is that true?")
    await desk.say("听说你们的蛋糕很好吃，是真的吗")
    assert await desk.new_rows("feedback") == []
    for message in ("Change my wife's email to ann@example.org", "把我老婆的电话改成13800138000"):
        assert (await desk.customer(2).say(message))["approvals"] == []
