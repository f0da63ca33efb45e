"""Bookings that are described rather than named: shifts, whole days, a bigger room, "the Friday one"."""

from datetime import UTC, datetime

import pytest

from tests.jobs.test_booking import TWO_PLACES


async def book(person, *times):
    for when in times:
        await person.approve(await person.say(f"Book a room {when}"))


@pytest.mark.parametrize(
    ("change", "booked"), [("push it back an hour", "15:00-16:00"), ("延长半小时", "14:00-15:30")]
)
async def test_a_booking_is_shifted_from_its_own_time(desk, change, booked):
    await book(desk, "tomorrow from 2 to 3")
    turn = await desk.say(change)
    assert "14:00" in turn["reply"] and await desk.bookings() == ["room-1 01-05 14:00-15:00"]
    await desk.approve(turn)
    assert await desk.bookings() == [f"room-1 01-05 {booked}"]


async def test_all_day_is_the_opening_hours_of_that_rooms_location(open_desk):
    desk = await open_desk(TWO_PLACES, own=True)
    assert "which day" in (await desk.staff.say("Book The Loft all day"))["reply"]
    await desk.staff.approve(await desk.staff.say("Friday"))
    await desk.staff.approve(await desk.staff.say("Book The Snug on Thursday for the afternoon"))
    assert await desk.bookings() == ["loft 01-08 08:00-22:00", "snug 01-07 12:00-17:00"]


async def test_a_closed_day_costs_only_the_day_and_either_location_is_an_answer(open_desk):
    desk = await open_desk(TWO_PLACES, own=True)
    assert "closed" in (await desk.staff.say("Book a room at Northgate on Wednesday from 10 to 11"))["reply"]
    assert "10:00 to 11:00" in (await desk.staff.say("Friday"))["reply"]
    alice = desk.customer(1)
    assert "Which location" in (await alice.say("Book a room tomorrow from 10 to 11"))["reply"]
    assert (await alice.say("either"))["status"] == "needs_approval"
    bob = desk.customer(2)
    await bob.say("Book a room tomorrow from 10 to 11")
    assert "The Loft" in (await bob.say("south"))["reply"]


async def test_a_weekday_falls_in_the_week_that_was_named(desk):
    for week, day in (
        ("I need a room next week", "Tuesday 2 to 3"),
        ("下周想订个会议室", "周二下午2点到3点"),
    ):
        person = desk.visitor()
        await person.say(week)
        assert (await person.say(day))["approvals"][0]["args"]["start_time"] == "2027-01-12 14:00:00"


async def test_a_move_finds_its_booking_by_the_day(desk):
    await book(desk, "tomorrow from 9 to 10", "on Friday from 9 to 10")
    await desk.approve(await desk.say("Move tomorrow's booking to 4pm"))
    await desk.say("What have I booked?")
    assert "Which one" in (await desk.say("Move my booking to 11am"))["reply"]
    await desk.approve(await desk.say("the Friday one"))
    assert await desk.bookings() == ["room-1 01-05 16:00-17:00", "room-1 01-08 11:00-12:00"]


async def test_another_booking_leaves_the_first_as_it_is(desk):
    await desk.approve(await desk.say("Book Room 2 tomorrow from 9 to 10"))
    await desk.approve(await desk.say("same again on Thursday"))
    assert await desk.bookings() == ["room-2 01-05 09:00-10:00", "room-2 01-07 09:00-10:00"]
    await desk.say("Book a room on Friday from 9 to 10")
    assert len((await desk.say("yes, and book another on Friday from 2 to 3"))["approvals"]) == 2


async def test_cancelling_all_confirms_each(desk):
    await book(desk, "tomorrow from 9 to 10", "on Friday from 9 to 10")
    await desk.say("Cancel all my bookings")
    await desk.say("yes")
    assert await desk.bookings() == ["room-1 01-08 09:00-10:00"]
    await desk.say("yes")
    assert await desk.bookings() == []


async def test_staff_never_get_another_customers_booking_to_cancel(desk):
    await book(desk.customer(1), "tomorrow from 9 to 10")
    turn = await desk.staff.say("Cancel the booking of customer 2")
    assert turn["approvals"] == [] and "no upcoming bookings" in turn["reply"]
    assert (await desk.staff.say("Cancel Alice's booking"))["approvals"]


async def test_a_wish_counts_from_the_room_last_proposed(desk):
    await desk.say("Book a room tomorrow from 9 to 10")
    wishes = ("a bigger one", "再大一点", "anything larger?", "too expensive", "we'll be 7 actually")
    turns = [await desk.say(wish) for wish in wishes]
    assert [turn["approvals"][0]["args"]["room_id"][-1] for turn in turns] == list("23312")
    assert "No larger room" in turns[2]["reply"]


async def test_what_cannot_be_booked_is_said_at_once(desk):
    for message, words in (
        ("Please book a table for 4 tomorrow from 7 to 8pm", "not tables"),
        ("I want to book a room for 200 people", "at most 12 seats"),
        ("Book a room tomorrow 9 to 10 and Friday 2 to 3", "one room for one time"),
        ("Move my booking to Friday", "Would you like to book a room?"),
    ):
        assert words in (await desk.visitor().say(message))["reply"]


async def test_the_reason_for_cancelling_is_no_call_for_help(desk):
    await book(desk, "tomorrow from 9 to 10")
    assert (await desk.say("用不上了，帮我取消一下"))["intents"] == ["cancel_booking"]


async def test_a_room_that_is_turned_down_is_not_proposed(desk):
    for said, room in {
        "Book any room except Room 1 and Room 2 tomorrow 10 to 11": "room-3",
        "ok, room 1 then": "room-1",
        "不要会议室1": "room-2",
    }.items():
        assert (await desk.say(said))["approvals"][0]["args"]["room_id"] == room, said


async def test_a_change_is_no_answer_to_which_booking_to_cancel(desk):
    await desk.approve(await desk.say("Book room 2 on Wednesday 10-11"))
    await desk.say("Cancel tomorrow's booking")
    await desk.approve(await desk.say("Extend it by half an hour"))
    assert await desk.bookings() == ["room-2 01-06 10:00-11:30"]


async def test_times_are_read_by_the_business_s_zone_and_the_booking_s_week(open_desk):
    toml = 'hours = "00:00-24:00"\n[[rooms]]\nid = "a"\nname = "Atrium"\nseats = 9\nprice_per_hour = 10\n'
    toml += "[bookings]\nrequire_contact = false"
    desk = await open_desk(toml, own=True, timezone="Europe/London")
    desk.clock.now = datetime(2027, 3, 3, 7, tzinfo=UTC)
    for turns, stay, words in [
        (["Book a room tomorrow 8:00 to 22:00"], "2027-03-04 08:00 22:00", ""),
        (["Book a room tomorrow 9:00-21:30"], "2027-03-04 09:00 21:30", ""),
        (["帮我看一下星期五下午两点到三点有没有会议室", "订会议室"], "2027-03-05 14:00 15:00", ""),
        (["our flight lands at 9 so book a room tomorrow from 11 to 12"], "2027-03-04 11:00 12:00", ""),
        (["下午3点开会一小时，提前20分钟提醒我，订个会议室"], "2027-03-03 15:00 16:00", ""),
        (["Book a room tomorrow at 3pm EST", "for an hour"], "2027-03-04 20:00 21:00", "from EST"),
        (["Book a room on 5/1 from 9 to 10"], "2028-01-05 09:00 10:00", ""),
        (["Book a room on 27 March at 11pm for 4 hours"], "2027-03-27 23:00 04:00", "$40"),
        (["订3月15号9点到10点的会议室", "改周三"], "2027-03-17 09:00 10:00", ""),
        (["订3月22号9点到10点的会议室", "好", "改周三"], "2027-03-24 09:00 10:00", ""),
        (["订4月12号9点到10点的会议室", "好", "改到19号"], "2027-04-19 09:00 10:00", ""),
        (["Book a room on 10 May 9-10", "yes", "move it to 3pm EST"], "2027-05-10 20:00 21:00", "from EST"),
        (
            ["Book a room on 20 March at 11pm for 4 hours", "yes", "move it to the 27th"],
            "2027-03-27 23:00 04:00",
            "$40",
        ),
    ]:
        person = desk.visitor()
        for said in turns:
            turn = await person.say(said)
        assert turn["approvals"], (turns, turn["reply"])
        args = turn["approvals"][0]["args"]
        assert f"{args['start_time'][:16]} {args['end_time'][11:16]}" == stay and words in turn["reply"], (
            turns
        )


async def test_a_waiting_move_or_cancellation_does_not_undo_a_colleagues_move(desk):
    booked = await desk.approve(await desk.say("Book Room 1 tomorrow from 9 to 10"))
    where = {"booking_id": booked["tool_calls"][0]["result"]["booking_id"], "room_id": "room-2"}
    for request, hour in (("Move my booking to 4pm", 12), ("Cancel my booking", 13)):
        waiting = await desk.say(request)
        times = {"start_time": f"2027-01-05 {hour}:00:00", "end_time": f"2027-01-05 {hour}:30:00"}
        assert (await desk.staff.post("/tools/rooms/move_booking", **where, **times)).is_success
        assert "was moved while this waited" in (await desk.approve(waiting))["reply"]
        assert await desk.bookings() == [f"room-2 01-05 {hour}:00-{hour}:30"]


async def test_a_price_that_rose_while_the_approval_waited_books_nothing(desk):
    waiting = await desk.say("Book Room 1 tomorrow from 9 to 10")
    file = desk.folder.business_file
    file.write_text(file.read_text().replace("price_per_hour = 10", "price_per_hour = 200"))
    await desk.restart()
    assert "$200" in (await desk.approve(waiting))["reply"] and await desk.bookings() == []
