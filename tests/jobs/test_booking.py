import re

import pytest

TWO_PLACES = """
name = "Two Places"
currency = "€"
[[locations]]
id = "north"
name = "Northgate"
hours = "09:00-17:00"
closed = [2027-01-06]
[[locations]]
id = "south"
name = "Southbank"
[[rooms]]
id = "snug"
name = "The Snug"
location = "north"
seats = 4
price_per_hour = 12.5
[[rooms]]
id = "loft"
name = "The Loft"
location = "south"
seats = 10
"""


async def test_a_booking_waits_for_approval_and_names_place_and_price(desk):
    turn = await desk.say("帮我订明天上午9点到10点半的会议室")
    assert (turn["status"], turn["intents"]) == ("needs_approval", ["book_room"])
    looked, [approval] = turn["tool_calls"][0], turn["approvals"]
    assert approval["args"]["room_id"] in [room["room_id"] for room in looked["result"]["rooms"]]
    assert "市中心店" in turn["reply"] and "$15" in turn["reply"]
    assert await desk.bookings() == []

    done = await desk.approve(turn)
    assert (done["status"], done["approvals"]) == ("done", [])
    assert re.search(r"预订号 BK-\w{6}", done["reply"])
    assert await desk.bookings() == ["room-1 01-05 09:00-10:30"]


@pytest.mark.parametrize("yes", ["好的", "Yes please", "ok, book it"])
async def test_a_typed_yes_books(desk, yes):
    await desk.say("Book a room tomorrow from 9 to 10")
    await desk.say(yes)
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]


async def test_a_rejected_booking_books_nothing(desk):
    turn = await desk.say("Book a room tomorrow from 9 to 10")
    done = await desk.reject(turn)
    assert [call["status"] for call in done["tool_calls"]] == ["rejected"]
    await desk.say("yes")
    assert await desk.bookings() == []


async def test_an_edit_books_the_edited_time(desk):
    turn = await desk.say("Book a room tomorrow from 9 to 10")
    done = await desk.edit(turn, start_time="2027-01-05 14:00:00", end_time="2027-01-05 16:00:00")
    assert "14:00 to 16:00, $20" in done["reply"]
    assert await desk.bookings() == ["room-1 01-05 14:00-16:00"]


async def test_a_room_taken_meanwhile_brings_another_proposal(desk):
    mine, rival = await desk.say("Book a room tomorrow from 9 to 10"), desk.visitor()
    await rival.approve(await rival.say("Book a room tomorrow from 9 to 10"))
    second = await desk.approve(mine)
    assert second["status"] == "needs_approval" and "taken" in second["reply"]
    # Sending the first approval again must not approve the second.
    assert await desk.approve(mine) == second
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]
    await desk.approve(second)
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00", "room-2 01-05 09:00-10:00"]


async def test_only_what_is_missing_is_asked_and_the_booking_can_be_listed_and_cancelled(desk):
    assert "day and time" in (await desk.say("I need a room"))["reply"]
    asked = await desk.say("tomorrow at 2")
    assert asked["status"] == "needs_input" and "how long" in asked["reply"]
    await desk.approve(await desk.say("for an hour"))
    assert "14:00 to 15:00" in (await desk.say("What have I booked?"))["reply"]
    turn = await desk.say("Cancel it")
    assert await desk.bookings() == ["room-1 01-05 14:00-15:00"]
    await desk.approve(turn)
    assert await desk.bookings() == []


@pytest.mark.parametrize(
    ("message", "wrong"),
    [
        ("Book a room yesterday at 3 pm", "in the past"),
        ("Book a room today from 6am to 7am", "in the past"),
        ("Book a room tomorrow from 3pm to 2pm", "must be after the start"),
        ("订明天下午3点到下午2点的会议室", "必须晚于"),
        ("Book a room tomorrow from 11pm to 11:30pm", "08:00–22:00"),
        ("Book a room on February 30 from 9 to 10", "which day or time"),
        ("Book a room for 40 people tomorrow from 9 to 10", "at most 12 seats"),
    ],
)
async def test_a_booking_that_cannot_be_says_what_is_wrong(desk, message, wrong):
    turn = await desk.say(message)
    assert wrong in turn["reply"]
    assert (turn["status"], turn["approvals"]) == ("needs_input", [])


async def test_only_a_room_that_fits_is_proposed(desk):
    turn = await desk.say("Book Room 1 for 6 people tomorrow from 9 to 10")
    assert turn["approvals"][0]["args"]["room_id"] == "room-2"
    assert "Room 1 is too small" in turn["reply"]


async def test_when_all_are_taken_the_nearest_time_is_offered(desk):
    rival = desk.visitor()
    await rival.approve(await rival.say("Book a room for 10 people tomorrow from 9 to 10"))
    assert "10:00 to 11:00" in (await desk.say("Book a room for 10 people tomorrow from 9 to 10"))["reply"]
    await desk.approve(await desk.say("yes"))
    assert await desk.bookings() == ["room-3 01-05 09:00-10:00", "room-3 01-05 10:00-11:00"]


async def test_a_room_from_the_list_of_idle_ones_is_booked_for_that_time(desk):
    found = await desk.say("Which rooms are free tomorrow from 2 to 4?")
    assert (found["status"], found["approvals"]) == ("done", [])
    await desk.approve(await desk.say("the second one"))
    assert await desk.bookings() == ["room-2 01-05 14:00-16:00"]


async def test_a_correction_after_booking_moves_it(desk):
    await desk.approve(await desk.say("Book a room tomorrow from 2 to 3"))
    await desk.approve(await desk.say("Actually, make it 4 instead"))
    assert await desk.bookings() == ["room-1 01-05 16:00-17:00"]


async def test_with_several_bookings_the_desk_asks_which_to_cancel(desk):
    await desk.approve(await desk.say("Book a room tomorrow from 9 to 10"))
    await desk.approve(await desk.say("Book a room on Friday from 9 to 10"))
    await desk.say("What have I booked?")
    assert (await desk.say("Cancel my booking"))["status"] == "needs_input"
    await desk.approve(await desk.say("the first one"))
    assert await desk.bookings() == ["room-1 01-08 09:00-10:00"]


async def test_a_real_business_asks_for_the_location_and_for_contact_details(open_desk):
    desk = await open_desk(TWO_PLACES, own=True)
    assert "Northgate or Southbank" in (await desk.say("Book a room tomorrow from 9 to 11"))["reply"]
    assert "your name" in (await desk.say("Northgate"))["reply"]
    assert "phone number or e-mail" in (await desk.say("Ann Lee"))["reply"]
    turn = await desk.say("ann@example.org")
    assert "The Snug at Northgate (4 seats, €25)" in turn["reply"]
    await desk.approve(turn)
    [booking] = await desk.rows("bookings")
    assert (booking["room_id"], booking["customer_name"], booking["email"]) == (
        "snug",
        "Ann Lee",
        "ann@example.org",
    )


@pytest.mark.parametrize(
    "when", ["for 8 people tomorrow from 9 to 11", "on Wednesday from 9 to 11", "tomorrow 6pm to 7pm"]
)
async def test_the_location_is_not_asked_when_only_one_will_do(open_desk, when):
    desk = await open_desk(TWO_PLACES, own=True)
    turn = await desk.customer(1).say(f"Book a room {when}")
    assert turn["approvals"][0]["args"]["room_id"] == "loft"


async def test_a_visitor_may_hold_only_so_many_bookings(open_desk):
    desk = await open_desk("[limits]\nvisitor_bookings = 1")
    first, second = (
        await desk.say("Book a room tomorrow from 9 to 10"),
        await desk.say("I'd also like to book a room on Friday from 9 to 10"),
    )
    await desk.approve(first)
    assert "can hold 1" in (await desk.approve(second))["reply"]
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]


async def test_the_hour_that_daylight_saving_skips_is_refused(open_desk):
    toml = 'hours = "00:00-24:00"\n[[rooms]]\nid = "a"\nname = "A"\nseats = 2'
    desk = await open_desk(toml, own=True, timezone="America/New_York")
    turn = await desk.staff.say("Book a room on March 14 from 2:30am to 4am")
    assert "clocks change" in turn["reply"] and turn["approvals"] == []
