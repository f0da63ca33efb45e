"""Bookings that repeat."""

from frontdesk.testing import reading, request
from tests.desk import answer


def days_of(turn):
    args = turn["approvals"][0]["args"]
    return " ".join(each[5:10] for each in (args["start_time"], *args.get("repeat_on", ())))


async def test_a_series_is_one_approval_that_names_its_clashes_and_ends_singly_or_from_a_date(desk):
    rival, alice = desk.customer(2), desk.customer(1)
    await rival.approve(await rival.say("Book Room 2 on 19 January from 10 to 11"))
    turn = await alice.say("Book Room 2 every Tuesday 10 to 11 for six weeks")
    assert "Room 2 is taken on 19 January" in turn["reply"] and "5 in all, $90" in turn["reply"]

    # One more is taken while she thinks, so none is booked until she has seen that.
    await rival.approve(await rival.say("Also book Room 2 on 9 February from 10 to 11"))
    turn = await alice.approve(turn)
    assert "19 January and 9 February" in turn["reply"] and await desk.rows("bookings", customer_id=1) == []
    await alice.approve(turn)

    async def hers():
        rows = await desk.rows("bookings", customer_id=1, status="confirmed")
        return " ".join(sorted(f"{row['starts_at']:%m-%d}" for row in rows))

    assert await hers() == "01-05 01-12 01-26 02-02"
    await alice.approve(await alice.say("Cancel my booking on 12 January"))
    assert await hers() == "01-05 01-26 02-02"
    await alice.approve(await alice.say("Cancel my bookings from 20 January on"))
    assert await hers() == "01-05"


async def test_how_people_say_that_it_repeats(desk):
    for turns, days in [
        (["book room 1 every tuesday and thursday 2-3pm until 14 Jan"], "01-05 01-07 01-12 01-14"),
        (["book room 1 every other friday 9-10", "3 times"], "01-08 01-22 02-05"),
        (["I need a room every weekday at 8am for an hour, for one week"], "01-05 01-06 01-07 01-08 01-11"),
        (["Book room 1 on the first Tuesday of every month 9-10 for 3 months"], "01-05 02-02 03-02"),
        (["Book room 1 every Friday 9-10 for 2 weeks", "make it Thursday"], "01-07 01-14"),
        (["每周三上午10点到11点帮我固定订会议室2，订一个月"], "01-06 01-13 01-20 01-27"),
        (["每周二上午十点到十一点都要一间会议室", "到1月19号"], "01-05 01-12 01-19"),
    ]:
        person = desk.visitor()
        for said in turns:
            turn = await person.say(said)
        assert turn["approvals"] and days_of(turn) == days, (turns, turn["reply"])
        assert "people" not in turn["approvals"][0]["args"], turns


async def test_the_week_after_adds_a_booking_and_moves_none(desk):
    await desk.approve(await desk.say("Book Room 2 tomorrow from 9 to 10"))
    await desk.approve(await desk.say("same time the week after"))
    await desk.approve(await desk.say("下周同一时间再订一次"))
    assert await desk.bookings() == [f"room-2 01-{day} 09:00-10:00" for day in ("05", "12", "19")]


async def test_a_chat_model_s_series_keeps_its_clock_time_across_daylight_saving(open_desk, model):
    desk = await open_desk(model=model, timezone="Europe/London")
    when, repeat = {"day": "2027-03-22", "start": "10:00", "end": "11:00"}, {"every": "week", "times": 2}
    model.then(reading(request("book_room", when=when, repeat=repeat, features=["beamer"], note="U shape")))
    await desk.approve(await desk.say("Two Mondays from 22 March, 10 to 11, with a beamer, tables in a U"))
    assert await desk.bookings() == ["room-3 03-22 10:00-11:00", "room-3 03-29 10:00-11:00"]
    rows = await desk.rows("bookings")
    assert {(row["starts_at"].hour, row["note"]) for row in rows} == {(10, "U shape"), (9, "U shape")}


async def test_a_series_is_stored_whole_or_not_at_all(desk):
    first = {"room_id": "room-1", "start_time": "2027-01-05 09:00:00", "end_time": "2027-01-05 10:00:00"}
    answer(await desk.staff.post("/tools/rooms/book_series", **first, repeat_on=["2027-01-12"]))
    second = first | {"start_time": "2027-01-04 09:30:00", "end_time": "2027-01-04 10:30:00"}
    refused = await desk.staff.post(
        "/tools/rooms/book_series", **second, repeat_on=["2027-01-11", "2027-01-12"]
    )
    assert refused.status_code == 409 and "on 2027-01-12 (taken)." in refused.text
    assert len(await desk.bookings()) == 2
    # Each date counts against what a visitor may hold.
    assert "can hold 5" in (await desk.say("Book Room 2 every Friday 9 to 10 for six weeks"))["reply"]


async def test_a_series_is_no_way_round_the_policy_on_booking(open_desk):
    desk = await open_desk('[policies]\nrooms.book_meeting_room = "staff"')
    turn = await desk.say("Book Room 2 every Friday 9 to 10 for two weeks")
    assert [(each["tool"], each["approver"]) for each in turn["approvals"]] == [("book_series", "staff")]
