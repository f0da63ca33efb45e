"""A co-working space's day: equipment, fees, lengths, names, lateness, attendance and takings."""

import pytest

from tests.desk import answer

LOFT = """
name = "Loft"
hours = "08:00-18:00"
locations = [
    { id = "east", name = "Eastside" }, { id = "west", name = "Westend" }, { id = "dock", name = "Dockyard" },
]
rooms = [
    { id = "studio", name = "Studio", seats = 2, price_per_hour = 55 },
    { id = "nook", name = "Nook", seats = 3, price_per_hour = 20 },
    { id = "board", name = "Boardroom", seats = 14, price_per_hour = 90, features = ["Projector", "kiln"] },
    { id = "fern", name = "Fern", location = "west", seats = 8, price_per_hour = 35, features = ["白板"] },
]
[bookings]
require_contact = false
cancel_notice_hours = 24
late_cancel_percent = 50
shortest_minutes = 30
longest_minutes = 600
gap_minutes = 15
late_rule = { en = "We hold a room for 15 minutes.", zh = "会议室保留15分钟。" }
"""


@pytest.fixture
async def desk(open_desk):
    return await open_desk(LOFT, own=True)


async def booked(desk, room, day, start, end, **more):
    times = {"start_time": f"2027-01-{day:02} {start}:00", "end_time": f"2027-01-{day:02} {end}:00"}
    return answer(await desk.staff.post("/tools/rooms/book_meeting_room", room_id=room, **times, **more))[
        "result"
    ]


async def test_the_cheapest_room_with_what_they_need_is_proposed_or_the_desk_says_why_not(desk):
    await booked(desk, "board", 6, "14:00", "16:00")
    await booked(desk, "fern", 7, "08:00", "18:00")
    for said, room, words in [
        ("Book a room at Eastside tomorrow 9 to 10", "nook", "less than 24 hours ahead costs 50%"),
        ("Book a room with a whiteboard tomorrow 9 to 10", "fern", "whiteboard"),
        ("订一间带投影的会议室，明天9点到10点", "board", "投影仪"),
        ("Book a room with a kiln tomorrow 9 to 10", "board", "kiln"),
        ("Book the Nook with a projector tomorrow 9 to 10", "board", "Nook has no projector"),
        ("Book a room at Dockyard for 10 people tomorrow 9 to 10", "board", "Dockyard has no meeting rooms"),
        ("Book a room at Westend on Thursday 9 to 10", "nook", "no room that fits is free at Westend"),
        ("Book the Boardroom on Wednesday 2 to 3pm", None, "from 12:45 to 13:45"),
        ("Book a room with a piano tomorrow 9 to 10", None, "none of our rooms has this: piano"),
        ("Book the Nook tomorrow at 9 for 15 minutes", None, "shortest booking is 30 minutes"),
    ]:
        turn = await desk.visitor().say(said)
        assert words in turn["reply"], (said, turn["reply"])
        assert [each["args"]["room_id"] for each in turn["approvals"]] == [room] * bool(room), said
    proposed = desk.visitor()
    for said in ("Book a room at Eastside on Friday 2 to 3", "with a projector", "note: client visit"):
        turn = await proposed.say(said)
    assert turn["approvals"][0]["args"].items() >= {"room_id": "board", "note": "client visit"}.items()
    assert "Nook" not in (await desk.say("Book the Studio tomorrow 9 to 10"))["reply"]
    too_close = {"room_id": "board", "start_time": "2027-01-06 16:10:00", "end_time": "2027-01-06 17:00:00"}
    assert (await desk.staff.post("/tools/rooms/book_meeting_room", **too_close)).json()[
        "code"
    ] == "room_taken"


async def test_nobody_pays_a_fee_that_they_were_not_told_of_or_escapes_one_by_moving(desk):
    alice = desk.customer(1)
    await alice.approve(await alice.say("Book the Nook tomorrow from 9 to 11"))
    free = await alice.say("Cancel my booking")
    assert "$" not in free["reply"]
    desk.clock.advance(minutes=45)
    late = await alice.approve(free)
    assert "costs $20" in late["reply"] and len(await desk.bookings()) == 1
    await alice.reject(late)
    moving = await alice.say("Move my booking to 20 January")
    assert "at least $20" in moving["reply"]
    await alice.approve(moving)
    assert "The fee is $20" in (await alice.approve(await alice.say("Cancel my booking")))["reply"]

    await booked(desk, "board", 4, "14:00", "15:00", customer_id=2)
    waived = await desk.staff.say("Cancel the booking of customer 2")
    assert "$45 is not charged" in waived["reply"]
    await desk.staff.approve(waived)
    assert {row["fee_cents"] for row in await desk.rows("bookings")} == {2000, None}


async def test_staff_book_on_an_account_by_name_and_lists_keep_to_what_was_asked(desk):
    staff, ids = desk.staff, []
    for name in ("Sarah Lim", "Tom Becker", "Tom Becker"):
        ids.append(
            answer(await staff.post("/tools/customers/add_customer", name=name))["result"]["customer_id"]
        )
    turn = await staff.say("Book Fern for Sarah Lim tomorrow 3-4pm")
    assert "on the account of Sarah Lim" in turn["reply"]
    await staff.approve(turn)
    staff.thread_id = None
    assert not (await staff.say("Book the Nook for Tom Becker tomorrow 9-10"))["approvals"]
    await staff.approve(await staff.say("the second one"))
    rows = await desk.rows("bookings")
    assert {row["room_id"]: row["customer_id"] for row in rows} == {"fern": ids[0], "nook": ids[2]}

    await booked(desk, "fern", 12, "09:00", "10:00", customer_name="Ines Park")
    for asked, names in [
        ("What is booked tomorrow?", ["Sarah", "Tom"]),
        ("Who has booked Fern tomorrow?", ["Sarah"]),
        ("Show Tom Becker's bookings", ["Tom"]),
        ("下周有哪些预订", ["Ines"]),
    ]:
        staff.thread_id = None
        reply = (await staff.say(asked))["reply"]
        assert [each for each in ("Sarah", "Tom", "Ines") if each in reply] == names, (asked, reply)

    updates = {"account_status": "disabled"}
    answer(await staff.post("/tools/customers/modify_customer", customer_id=ids[0], updates=updates))
    turn = await staff.say("Book Fern for Sarah Lim on Friday 3-4pm")
    assert "is disabled" in turn["reply"] and not turn["approvals"]


async def test_on_the_day(desk):
    alice, staff = desk.customer(1), desk.staff
    await alice.approve(
        await alice.say("Book the Nook today from 9 to 11 with a note saying two laptops at 3 desks")
    )
    await booked(desk, "board", 4, "09:00", "10:00", customer_name="Ravi Nair")
    await booked(desk, "nook", 4, "12:00", "13:00")
    assert "hold a room for 15 minutes" in (await alice.say("running 20 minutes late, don't cancel"))["reply"]
    assert "保留15分钟" in (await alice.say("堵车了，要晚到半小时"))["reply"]
    [alert] = [each for each in (await staff.get("/alerts"))["items"] if each["kind"] == "booking_late"]
    assert "30 minutes late" in alert["text"] and "Alice" in alert["text"]

    desk.clock.advance(hours=1)
    await staff.approve(await staff.say("Mark Alice as arrived"))
    await staff.approve(await staff.say("Ravi didn't show up"))
    marked = {row["attendance"]: row["note"] for row in await desk.rows("bookings") if row["attendance"]}
    assert marked == {"arrived": "two laptops at 3 desks", "no_show": None}

    await alice.approve(await alice.say("Extend my booking by 30 minutes"))
    assert "nook 01-04 09:00-11:30" in await desk.bookings()
    assert "Nook is not free" in (await alice.say("Extend it by another hour"))["reply"]
    await alice.approve(await alice.say("until 10:30"))
    assert "nook 01-04 09:00-10:30" in await desk.bookings()
    await alice.approve(await alice.say("Add a note to my booking: left a charger"))
    assert "3 desks; left a charger" in (await staff.say("What is booked today?"))["reply"]

    reply = (await staff.say("What did the rooms take today?"))["reply"]
    assert "$140 from 3 bookings" in reply and "Nook: $50, 2 bookings, 2.5 h, 25.0%" in reply
    assert "No-shows: 1" in reply


async def test_a_day_with_no_time_is_answered_with_its_free_stretches(desk):
    await booked(desk, "nook", 5, "08:30", "10:00")
    await booked(desk, "nook", 5, "14:00", "15:00")
    await booked(desk, "fern", 5, "12:00", "18:00")
    for said, told, untold in [
        ("Is anything free tomorrow?", "Nook at Eastside: 10:15–13:45, 15:15–18:00", "08:15"),
        ("Are any rooms free tomorrow afternoon?", "Nook at Eastside: 12:00–13:45, 15:15–18:00", "Fern"),
        ("Is Fern free tomorrow?", ": 08:00–11:45", "Nook"),
        ("Is Fern free tomorrow afternoon?", "that room is not free", "Nook"),
        ("Any rooms free at Westend tomorrow afternoon?", "no room that fits is free at Westend", "Nook"),
        ("Is Nook free tomorrow for 6 people?", "Nook is too small", "Studio"),
        ("Are any rooms free today?", "Nook at Eastside: 08:30–18:00", "08:00"),
        ("明天下午有空的会议室吗？", "12:00–13:45、15:15–18:00", "Fern"),
    ]:
        reply = (await desk.visitor().say(said))["reply"]
        assert told in reply and untold not in reply, said

    await desk.say("Is Nook free tomorrow afternoon?")
    await desk.say("4 to 5")
    await desk.approve(await desk.say("yes"))
    assert "nook 01-05 16:00-17:00" in await desk.bookings()
