"""With no model, at a climbing gym: people give reasons, and speak of what they have booked."""

import shutil

import pytest

from tests.desk import answer

GYM = """
name = "Crux"
hours = "08:00-22:00"
rooms = [
    { id = "cave", name = "The Cave", seats = 6, price_per_hour = 20 },
    { id = "loft", name = "Daylight Loft", seats = 12, price_per_hour = 40, features = ["mirrors"] },
]
[bookings]
require_contact = false
cancel_notice_hours = 24
late_cancel_percent = 50
"""
FAQ = """
# Shoes
Climbing shoes cost $4 to hire, in sizes 30 to 48.

# Is there a lift?
There is no lift, but the ground floor has a ramp.

# Showers
Showers are free. Bring your own towel.
"""


@pytest.fixture
async def desk(open_desk):
    desk = await open_desk(GYM, own=True)
    shutil.rmtree(desk.folder.docs)
    desk.folder.docs.mkdir()
    (desk.folder.docs / "faq.md").write_text(FAQ)
    return desk


async def book(person, *days):
    for day in days:
        await person.approve(await person.say(f"Book The Cave on {day} January from 9 to 10"))


def proposed(turn):
    return sorted(each["summary"] for each in turn["approvals"])


async def test_a_weekday_or_a_date_names_a_booking_in_any_week(desk):
    await book(desk, 14, 15, 22)
    [thursday] = proposed(turn := await desk.say("cancel the thursday one but keep friday"))
    await desk.reject(turn)
    both = proposed(await desk.say("cancel the 15th and the 22nd"))
    assert "14 January" in thursday and [len(both), "14 January" in "".join(both)] == [2, False]


async def test_a_reason_is_no_second_request_and_a_pleasantry_no_review(desk):
    await book(desk, 9)
    moved = await desk.say("周六那场人不够，改到周日，时间不变")
    assert [each["tool"] for each in moved["approvals"]] == ["move_booking"]
    await desk.reject(moved)
    assert "$4" in (await desk.say("Great. Can I hire shoes?"))["reply"]
    assert await desk.new_rows("feedback") == []


async def test_a_story_before_a_question_does_not_drown_it(desk):
    said = "My father had his knee done in the spring and walks with two sticks these days. Is there a lift?"
    assert (await desk.say(said))["reply"].startswith("Is there a lift? There is no lift")


async def test_the_cancellation_rule_comes_from_the_settings(desk):
    assert "24 hours ahead costs 50%" in (await desk.say("would I be charged for cancelling?"))["reply"]


async def test_a_word_of_a_rooms_name_is_no_feature_and_a_note_finds_its_day(desk):
    turn = await desk.say("Book Daylight Loft tomorrow 12 to 1pm")
    tomorrow = (await desk.approve(turn))["tool_calls"][0]["result"]["booking_id"]
    await book(desk, 8)
    noted = await desk.say("please note on my booking tomorrow that we're bringing a dog")
    assert [each["args"]["booking_id"] for each in noted["approvals"]] == [tomorrow]


async def test_a_task_is_known_by_its_words_and_is_not_taken_for_a_ticket(desk):
    answer(await desk.staff.post("/tools/notes/add_task", title="Regrip the overhang"))
    ticket = {"customer_id": None, "issue_description": "My locker is jammed", "priority_level": "low"}
    answer(await desk.staff.post("/tools/customers/create_ticket", **ticket))
    turn = await desk.staff.say("the overhang one is done")
    assert [each["tool"] for each in turn["approvals"]] == ["complete_task"]


async def test_praise_with_a_but_is_not_met_with_delight(desk):
    replies = [
        (await desk.visitor().say(said))["reply"]
        for said in ("Lovely cake", "Lovely cake, but parking is impossible")
    ]
    assert ["lovely to hear" in each for each in replies] == [True, False]
