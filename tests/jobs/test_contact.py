"""Asking, once and optionally, how to reach someone."""

from tests.desk import answer

ASKS = "e-mail address or phone number"


async def test_a_complaint_asks_once_and_a_later_address_joins_it(desk):
    turn = await desk.say("The soup was cold and the waiter was rude")
    assert turn["status"] == "done" and ASKS in turn["reply"]
    for message in ("no thanks", "What time do you close?", "The toilets were filthy"):
        turn = await desk.say(message)
        assert turn["status"] == "done" and ASKS not in turn["reply"]
    assert "ann@example.org" in (await desk.say("ann@example.org"))["reply"]
    assert [each["contact"] for each in await desk.new_rows("feedback")] == ["ann@example.org"] * 2

    await desk.service.workflows.catch_up()
    assert "following it up" in (await desk.say("Any news on my complaint?"))["reply"]
    feedback_id = (await desk.new_rows("feedback"))[0]["id"]
    answer(await desk.staff.post(f"/follow-ups/{feedback_id}/reply", text="The next soup is on us."))
    assert "The next soup is on us." in (await desk.say("Any news on my complaint?"))["reply"]


async def test_nobody_is_asked_who_can_be_reached_or_has_only_praise(desk):
    for person, message in (
        (desk.customer(1), "The soup was cold"),
        (desk.staff, "The soup was cold"),
        (desk.visitor(), "The cake was delicious"),
        (desk.visitor(), "The soup was cold. My email is bo@example.org"),
    ):
        assert ASKS not in (await person.say(message))["reply"]
    assert [each["contact"] for each in await desk.new_rows("feedback")] == [None] * 3 + ["bo@example.org"]

    await desk.say("I was charged twice")
    assert "no ticket is open" in (await desk.say("No thanks"))["reply"]
    turn = await desk.say("I was charged twice")
    assert turn["status"] == "needs_approval" and ASKS not in turn["reply"]
    other = desk.visitor()
    await other.say("I was charged twice")
    [proposal] = (await other.say("my email is cy@example.org"))["approvals"]
    assert proposal["args"]["contact"] == "cy@example.org"
    assert ASKS in (await desk.approve(turn))["reply"]
    assert "That's fine" in (await desk.say("I'd rather not say, thanks"))["reply"]
    assert "13800138000" in (await desk.say("我的电话是13800138000"))["reply"]
    assert [each["contact"] for each in await desk.new_rows("tickets")] == ["13800138000"]


async def test_the_threads_location_is_the_default(open_desk):
    desk = await open_desk('[[rooms]]\nid = "loft"\nname = "Loft"\nseats = 6\nlocation = "riverside"')

    async def at_riverside(message):
        return answer(await desk.post("/chat", message=message, location="riverside", stream=False))

    await at_riverside("The soup was cold")
    await at_riverside("The soup at Downtown was cold")
    assert [each["location"] for each in await desk.new_rows("feedback")] == ["riverside", "downtown"]
    for wanted, room_id in (("a room", "loft"), ("Room 2", "room-2"), ("a room for 10 people", "room-3")):
        turn = await at_riverside(f"Book {wanted} tomorrow from 9 to 10")
        assert turn["approvals"][0]["args"]["room_id"] == room_id


async def test_a_request_for_a_call_back_is_not_stored_as_feedback(desk):
    assert ASKS in (await desk.say("The soup was cold"))["reply"]
    await desk.say("Please call me back about a catering quote on 555-010-9988")
    [complaint] = await desk.new_rows("feedback")
    assert (complaint["feedback"], complaint["contact"]) == ("The soup was cold", "555-010-9988")
