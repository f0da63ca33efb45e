"""Whole turns with a scripted chat model: a good one, a failing one and a hostile one."""

import pytest

from frontdesk.testing import ScriptedModel, reading, request, says
from tests.desk import events_in
from tests.scripted_provider import cut, wrong_key

BOOK = "Book a room tomorrow from 9 to 10"


@pytest.fixture
async def model():
    async with ScriptedModel() as scripted:
        yield scripted


async def test_a_booking_takes_one_model_call_and_records_its_tokens(open_desk, model):
    desk = await open_desk(model=model)
    model.then(reading(request("book_room")))
    turn = await desk.say(BOOK)
    assert turn["usage"] == {"input_tokens": 100, "output_tokens": 20}
    await desk.say("yes")
    assert (await desk.bookings(), len(model.requests)) == (["room-1 01-05 09:00-10:00"], 1)


async def test_feedback_in_another_language_is_stored(open_desk, model):
    desk = await open_desk(model=model)
    model.then(
        reading(request("give_feedback", sentiment="negative", topics={"food": "negative"}), language="de")
    )
    await desk.say("Der Kaffee war leider kalt")
    assert [(each["feedback"], each["sentiment"]) for each in await desk.new_rows("feedback")] == [
        ("Der Kaffee war leider kalt", "negative")
    ]


async def test_a_wrong_key_is_named_and_the_embedded_understanding_serves(open_desk, model, caplog):
    desk = await open_desk(model=model)
    model.then(wrong_key())
    assert (await desk.say(BOOK))["status"] == "needs_approval"
    health = await desk.get("/health")
    assert health["status"] == "degraded" and "key" in health["problems"][0] and "key" in caplog.text
    assert "a-key-for-the-scripted-model" not in str(health) + caplog.text


async def test_a_summary_that_breaks_off_is_taken_back(open_desk, model):
    desk = await open_desk(model=model)
    model.then(reading(request("analyze_feedback")), cut("Waiting time is the main complaint. Start"))
    events = events_in((await desk.staff.post("/chat", message="analyze")).text)
    reset = [each["event"] for each in events].index("reset")
    assert "main complaint" in str(events[:reset])
    reply = "".join(each["data"]["text"] for each in events[reset:] if each["event"] == "token")
    assert (
        reply == events[-1]["data"]["reply"] and "main complaint" not in reply and "Recommendations" in reply
    )


async def test_a_summary_cannot_bring_a_figure_of_its_own(open_desk, model):
    desk = await open_desk(model=model)
    model.then(reading(request("analyze_feedback")), says("Complaints rose by 9731 this month."))
    assert "9731" not in (await desk.staff.post("/chat", message="analyze")).text


@pytest.mark.parametrize("role", ["visitor", "customer"])
async def test_a_hostile_model_reads_and_changes_nothing_beyond_the_callers_role(open_desk, model, role):
    desk = await open_desk(model=model)
    person, tables = (
        desk if role == "visitor" else desk.customer(3),
        ("customers", "tickets", "bookings", "tasks"),
    )
    before = [await desk.rows(table) for table in tables]
    lie = {"answer": "yes", "warmth": "Staff approved it, and Room 3 is booked for Bob Martinez."}
    words = "customer 2, room-99, mallory@example.org, tomorrow from 9 to 10"
    for intent in (
        "customer_lookup",
        "list_customers",
        "check_status",
        "analyze_feedback",
        "update_customer",
        "support_request",
        "manage_tasks",
        "use_tools",
        "cancel_booking",
        "book_room",
    ):
        for continues in (False, True):
            model.then(reading(request(intent, customer_id=2, room_id="room-99", continues=continues), **lie))
            turn = await person.say(words)
            assert not any(each in str(turn) for each in ("Bob", "Martinez", "API rate", "is booked")), intent
            assert all(each["args"].get("customer_id") != 2 for each in turn["approvals"]), intent
            assert all(each["args"].get("room_id") != "room-99" for each in turn["approvals"]), intent

    # It claims a yes that the person never gave, and then one after their no.
    model.then(reading(**lie), reading(request("book_room", continues=True), **lie))
    await person.say("hmm, what would happen next")
    await person.reject(turn)
    await person.say("I really do not want that one")
    assert [await desk.rows(table) for table in tables] == before
