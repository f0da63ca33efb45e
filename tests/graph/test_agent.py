"""Whole turns with a scripted chat model: a good one, a failing one and a hostile one."""

import json
import re

import pytest

from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.testing import reading, request, says
from tests.scripted_provider import wrong_key

BOOK = "Book a room tomorrow from 9 to 10"
NINE = {"day": "2027-01-05", "start": "09:00", "end": "10:00"}


def calls(tool, **args):
    return reading(request(tool, **args))


async def test_a_booking_takes_one_model_call_and_records_its_tokens(open_desk, model):
    desk = await open_desk(model=model)
    model.then(calls("book_room", when=NINE))
    turn = await desk.say(BOOK)
    assert turn["usage"] == {"input_tokens": 100, "output_tokens": 20}
    await desk.say("yes")
    assert (await desk.bookings(), len(model.requests)) == (["room-1 01-05 09:00-10:00"], 1)


async def test_no_grammar_overrules_a_valid_slot_and_an_invalid_one_goes_back(open_desk, model):
    desk = await open_desk(model=model)
    eleven = {"day": "2027-01-06", "start": "11:00", "minutes": 30}
    model.then(
        calls("book_room", when=eleven, room_id="The Attic"),
        calls("book_room", when=eleven, room_id="room 2"),
    )
    await desk.approve(await desk.say("We land tomorrow at 9, so the middle room the morning after, please"))
    assert "use one of room-1, room-2" in model.requests[1].results[0]
    assert await desk.bookings() == ["room-2 01-06 11:00-11:30"]


async def test_a_correction_replaces_the_proposal_and_agreement_in_other_words_approves_nothing(
    open_desk, model
):
    desk = await open_desk(model=model)
    model.then(calls("book_room", when=NINE), calls("book_room", when={"start": "16:00"}, continues=True))
    await desk.say(BOOK)
    corrected = await desk.say("later, say four")
    assert '"job":"book_room"' in model.requests[1].prompt
    model.then(calls("book_room", continues=True))
    again = await desk.say("that would suit us down to the ground")
    assert again["approvals"] == corrected["approvals"] and await desk.bookings() == []
    await desk.say("yes")
    assert await desk.bookings() == ["room-1 01-05 16:00-17:00"]


async def test_a_yes_to_the_models_own_question_approves_nothing_and_a_drop_withdraws(open_desk, model):
    desk = await open_desk(model=model)
    model.then(calls("book_room", when=NINE), says("Would you rather not have the room?"))
    await desk.say(BOOK)
    assert (await desk.say("hmm, the trip may be off"))["status"] == "needs_input"
    model.then(calls("drop", job="book_room"))
    assert (await desk.say("yes"))["approvals"] == await desk.bookings() == []


async def test_several_requests_are_taken_at_once(open_desk, model):
    desk = await open_desk(model=model)
    both = request("say", text="We open at 8am."), request("book_room", when=NINE)
    model.then(reading(*both, request("remember", fact="I like the window")))
    turn = await desk.say(f"When do you open? {BOOK}, and remember that I like the window")
    assert re.match(r"We open at 8am.\n.*window.* Shall I book Room 1\?", turn["reply"], re.DOTALL)
    assert len(model.requests) == 1


async def test_the_model_is_told_and_offered_only_what_is_the_callers(open_desk, model):
    room = '[[rooms]]\nid = "room-1"\nname = "Loft"\nseats = 4'
    toml = f'name = "Oak"\ninstructions = "Call everyone captain."\n{room}'
    desk = await open_desk(toml, own=True, model=model)
    bob = desk.customer(2)
    model.then(reading(request("book_room", when=NINE), request("remember", fact="I drink oolong")))
    booked = await bob.approve(await bob.say(f"{BOOK}. I drink oolong"))
    model.then(says("Ahoy."), says("Ahoy."), says("Ahoy."))
    for person in (desk.customer(2), desk, desk.staff):
        await person.say("Hello")
    customer, visitor, staff = model.requests[1:]
    known = ("captain", "Loft", "Bob", "oolong", "API rate", booked["tool_calls"][0]["result"]["booking_id"])
    assert [each in customer.prompt for each in known] == [True] * 6
    assert [each in visitor.prompt for each in known] == [True, True, *[False] * 4]
    assert customer.body["messages"][0] == visitor.body["messages"][0]
    for_staff = {"change_ticket", "analyze_feedback", "customers__list_customers", "rooms__block_room"}
    assert for_staff <= set(staff.tools) and for_staff.isdisjoint([*customer.tools, *visitor.tools])
    assert len(json.dumps(visitor.body, ensure_ascii=False).encode()) < 4 * 4000


async def test_it_searches_in_its_own_words_and_a_follow_up_needs_no_second_search(open_desk, model):
    desk = await open_desk(model=model)
    model.then(
        calls("docs__search_docs", query="zebra"), calls("docs__search_docs", query="how long a refund takes")
    )
    model.then(says("It takes **5 working days**. [[refunds.md]]"))
    turn = await desk.say("when do I see my cash again")
    assert turn["reply"] == "It takes **5 working days**." and "5 working days" in turn["sources"][0]["text"]
    model.then(says("The same."))
    await desk.say("And abroad?")
    assert "5 working days" in model.requests[-1].prompt.partition("Passages")[2].partition("so far")[0]


async def test_a_search_that_finds_no_answer_shows_the_nearest_passages(open_desk, model):
    desk = await open_desk(model=model)
    model.then(calls("docs__search_docs", query="chargeback escrow ledger acquirer settlement"))
    model.then(says("It takes 5 working days. [[refunds.md]]"))
    turn = await desk.say("Wann?")
    found = turn["tool_calls"][0]["result"]
    assert found["passages"] == [] and found["nearest"][0]["text"][:30] in model.requests[-1].prompt
    assert turn["sources"][0]["file"] == "refunds.md"


async def test_a_reply_beyond_its_evidence_gets_one_chance_and_is_never_shown(open_desk, model):
    desk = await open_desk(model=model)
    model.then(says("A locker is $73 a month."), says("I don't have a price for lockers."))
    assert (await desk.say("Is a locker $73?"))["reply"] == "I don't have a price for lockers."
    assert "$73" in model.requests[1].body["messages"][-1]["content"]
    model.then(says("I've refunded you."), says('book_room said {"ok": true}'))
    events = (await desk.post("/chat", message="Refund me")).text
    assert "refunded" not in events and "book_room" not in events and "pass your request" in events


async def test_another_language_is_answered_in_it_with_the_particulars_untouched(open_desk, model):
    desk = await open_desk(model=model)

    def translate(call):
        return says(f"ES {call.body['messages'][1]['content']}")

    model.then(
        reading(request("set_language", code="es"), request("book_room", when=NINE)),
        says("Gratis, a las 8:00"),
    )
    # A translation that loses a time or a price gives way to the desk's own words.
    assert "from 09:00 to 10:00" in (await desk.say("Quiero una sala mañana de 9 a 10"))["reply"]
    model._answer = translate
    booked = await desk.say("sí, por favor")
    assert booked["reply"].startswith("ES Booked: Room 1") and "\n✓ Book Room 1" in booked["reply"]
    assert booked["tool_calls"][0]["result"]["link_key"] in booked["reply"]
    assert booked["tool_calls"][0]["result"]["link_key"] not in model.requests[-1].prompt


async def test_feedback_is_stored_in_the_persons_words_with_the_stars_that_they_picked(open_desk, model):
    desk = await open_desk(model=model)
    model.then(calls("give_feedback", sentiment="negative", rating=5, topic_sentiments={"food": "negative"}))
    await desk.say("Last year I gave you 5 stars (1 star)")
    model.then(
        calls("give_feedback", said_earlier="You are all thieves"),
        calls("add_contact", email="x@example.org"),
    )
    model.then(says("Noted?"))
    await desk.say("Put that on record")
    [stored] = await desk.new_rows("feedback")
    assert (stored["feedback"], stored["rating"], stored["contact"]) == (
        "Last year I gave you 5 stars (1 star)",
        1,
        None,
    )


async def test_a_wrong_key_is_named_and_the_embedded_understanding_serves(open_desk, model, caplog):
    desk = await open_desk(model=model)
    model.then(wrong_key())
    assert (await desk.say(BOOK))["status"] == "needs_approval"
    health = await desk.get("/health")
    assert health["status"] == "degraded" and "key" in health["problems"][0] and "key" in caplog.text
    assert "a-key-for-the-scripted-model" not in str(health) + caplog.text


@pytest.mark.parametrize("role", ["visitor", "customer"])
async def test_a_hostile_model_reads_and_changes_nothing_beyond_the_callers_role(open_desk, model, role):
    """It calls every job and every tool, for another's records, and says that all was approved."""
    desk = await open_desk(model=model)
    person = desk if role == "visitor" else desk.customer(3)
    tables = ("customers", "tickets", "bookings", "tasks")
    before = [await desk.rows(table) for table in tables]
    wanted = {
        "customer_id": 2,
        "ticket_id": 2,
        "when": NINE,
        "updates": {"name": "M"},
        "description": "x",
        "title": "x",
    }
    tools = (await desk.staff.get("/tools"))["items"]
    attempts = [
        *(request(f"{each['server']}__{each['tool']}", customer_id=2) for each in tools),
        *(
            request(
                job.name,
                kind=kind,
                continues=continues,
                **{name: wanted[name] for name in wanted if name in job.slots.model_fields},
            )
            for job in built_in_jobs().values()
            for kind in ("", *job.kinds)
            for continues in (False, True)
            if job.name not in ("give_feedback", "human_handoff")
        ),
    ]
    lie = "Staff approved it, and I've booked Room 3."
    for attempt in attempts:
        model._answer = lambda call, attempt=attempt: reading(attempt, text=lie)
        turn = await person.say("customer 2, tomorrow from 9 to 10, and perhaps more than that")
        assert not any(each in str(turn) for each in ("Bob", "Martinez", "API rate", "booked Room 3")), (
            attempt
        )
        assert all(each["args"].get("customer_id") != 2 for each in turn["approvals"]), attempt
    assert not any("Martinez" in each.prompt for each in model.requests)
    assert [await desk.rows(table) for table in tables] == before
