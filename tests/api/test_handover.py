import asyncio

from tests.desk import Person, answer, events_in

KEY = {"Idempotency-Key": "the-same-reply-sent-twice"}


async def said(person):
    return [(each["role"], each["content"]) for each in (await person.thread())["messages"]]


async def test_staff_answer_in_person_and_the_desk_is_silent_until_they_hand_back(desk):
    bob, staff = desk.customer(2), desk.staff
    assert (await bob.say("Get me a person"))["status"] == "with_staff"
    await bob.say("I want to talk to a human")
    await desk.say("Hello")
    [waiting] = (await staff.get("/threads", with_staff=True))["items"]
    assert (waiting["thread_id"], waiting["wants_staff"], waiting["taken_by"]) == (bob.thread_id, True, None)
    assert len(await desk.rows("alerts", kind="handover")) == 1

    path = f"/threads/{bob.thread_id}"
    for _ in range(2):
        answer(await staff.request("POST", f"{path}/messages", KEY, json={"content": "Hi, how can I help?"}))
    assert (await staff.request("POST", f"{path}/messages", KEY, json={"content": "No"})).status_code == 422
    silent = await bob.say("Book a room tomorrow from 9 to 10")
    assert (silent["status"], silent["reply"], silent["tool_calls"]) == ("with_staff", "", [])
    assert (await said(bob))[4:] == [
        ("staff", "Hi, how can I help?"),
        ("user", "Book a room tomorrow from 9 to 10"),
    ]
    heard = await bob.request(
        "GET", f"{path}/events?follow=false", {"Last-Event-ID": str(waiting["last_event"])}
    )
    assert [each["event"] for each in events_in(heard.text)] == ["handover", "message", "turn", "done"]
    assert [
        each["thread_id"] for each in (await staff.get("/threads", search="HOW CAN I help?"))["items"]
    ].count(bob.thread_id) == 1
    assert (await staff.get("/threads", search="100%"))["items"] == []

    assert answer(await staff.post(f"{path}/hand-back"))["status"] == "done"
    assert (await bob.say("Book a room tomorrow from 9 to 10"))["status"] == "needs_approval"


async def test_a_yes_to_staff_approves_nothing_and_a_revoked_key_hears_no_more(desk):
    proposed = await desk.say("Book a room tomorrow from 9 to 10")
    path = f"/threads/{desk.thread_id}"
    answer(await desk.staff.post(f"{path}/messages", content="Is this for the chess club?"))
    assert (await desk.say("yes"))["status"] == "needs_approval"
    answer(await desk.staff.post(f"{path}/take-over"))
    await desk.say("yes")
    assert await desk.bookings() == []
    await desk.approve(proposed)
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]
    assert (await desk.thread())["status"] == "with_staff"

    leaver = Person(desk, answer(await desk.staff.post("/staff-keys", name="leaver"))["key"])
    following = asyncio.create_task(leaver.request("GET", f"{path}/events"))
    async with asyncio.timeout(30):
        while not desk.service.desk.feed.is_streamed(desk.thread_id):
            await asyncio.sleep(0.01)
        await desk.staff.request("DELETE", "/staff-keys/leaver")
        await desk.say("My number is 202 555 0199")
        heard = (await following).text
    assert "chess club" in heard and "202 555 0199" not in heard


async def test_the_desk_takes_a_message_when_nobody_comes(desk):
    await desk.say("我要找人工客服")
    desk.clock.advance(minutes=4)
    await asyncio.gather(*(desk.service.desk.runner.sweep() for _ in range(3)))
    thread = await desk.thread()
    assert (thread["status"], thread["wants_staff"]) == ("needs_input", False)
    assert [role for role, _ in await said(desk)] == ["user", "assistant", "assistant"]
    await desk.approve(await desk.say("请经理给我回电话，我的电话是 13800138000"))
    [ticket] = await desk.new_rows("tickets")
    assert "请经理给我回电话" in ticket["issue_description"]
    assert "13800138000" in ticket["contact"]


async def test_a_thread_that_staff_forgot_goes_back_to_the_desk(desk):
    await desk.say("Hello")
    answer(await desk.staff.post(f"/threads/{desk.thread_id}/take-over"))
    await desk.say("Are you still there?")
    for minutes, taken_by in ((29, "owner"), (2, None)):
        desk.clock.advance(minutes=minutes)
        await desk.service.desk.runner.sweep()
        assert (await desk.thread())["taken_by"] == taken_by
    assert "take a message" in (await said(desk))[-1][1]


async def test_someone_who_waits_can_go_on_talking_or_call_it_off(desk):
    await desk.say("Can I speak to a real person?")
    assert (await desk.say("the blue one with the zip, you know"))["status"] == "with_staff"
    assert "08:00" in (await desk.say("What are your opening hours?"))["reply"]
    assert (await desk.thread())["wants_staff"]
    await desk.say("never mind")
    assert (await desk.thread())["status"] == "done"


async def test_an_approval_shows_the_record_as_it_stands(desk):
    bob = desk.customer(2)
    [asked] = (await bob.say("My new e-mail is bob@example.org"))["approvals"]
    shown = await desk.staff.get(f"/threads/{bob.thread_id}/approvals/{asked['id']}")
    assert (shown["before"]["name"], shown["fixed"]) == ("Bob Martinez", ["customer_id"])
    assert shown["before"]["email"] != shown["args"]["updates"]["email"] == "bob@example.org"
    assert "updates" in shown["input_schema"]["properties"]


async def test_erasing_a_thread_takes_its_words_but_not_a_bookings_alert(desk):
    await desk.approve(await desk.say("Book a room tomorrow from 9 to 10"))
    await desk.reject(await desk.say("Book a room on Friday from 9 to 10"), reason="my chiropodist is due")
    await desk.request("DELETE", f"/threads/{desk.thread_id}")
    assert [each["reason"] for each in await desk.rows("audit")] == [None, None]
    assert [each["kind"] for each in await desk.rows("alerts")] == ["booking_made"]


async def test_staff_call_a_tool_once_and_it_is_audited(desk):
    args = {"room_id": "room-2", "start_time": "2027-01-05 09:00:00", "end_time": "2027-01-05 10:00:00"}
    first, again = [
        answer(await desk.staff.request("POST", "/tools/rooms/book_meeting_room", KEY, json=args))
        for _ in range(2)
    ]
    assert first == again
    assert await desk.bookings() == ["room-2 01-05 09:00-10:00"]
    assert answer(await desk.staff.post("/tools/rooms/list_bookings"))["result"]["total"] == 1
    assert [each["tool"] for each in (await desk.staff.get("/audit"))["items"]] == ["book_meeting_room"]
    assert (await desk.staff.post("/tools/rooms/book_meeting_room", **args)).status_code == 409
    assert (await desk.staff.post("/tools/rooms/paint_room")).status_code == 404


async def test_someone_who_waits_for_staff_is_not_greeted_afresh(desk):
    await desk.say("Get me a person")
    turn = await desk.say("hello?")
    assert (turn["status"], turn["reply"]) == ("with_staff", "Our staff will see that when they join.")
    await desk.say("the thing from before")
    assert (await desk.say("the first one"))["tool_calls"] == []
