"""A request is a conversation: it reaches staff whole, stays one ticket, and is answered both ways."""

import pytest

from frontdesk.testing import reading, request
from tests.desk import answer
from tests.workflows.happenings import settled

LEAK = "The radiator next to my desk is leaking, please send someone"


async def tool(desk, name, **args):
    return answer(await desk.staff.post(f"/tools/customers/{name}", **args))["result"]


async def opened(desk, person, words=LEAK):
    await person.approve(await person.say(words))
    return (await desk.new_rows("tickets"))[-1]["id"]


async def ticket(desk, number):
    return (await tool(desk, "list_tickets", ticket_id=number))["tickets"][0]


async def inbox(desk):
    return [(each["kind"], each["facts"].get("words")) for each in (await desk.staff.get("/alerts"))["items"]]


@pytest.mark.parametrize(
    ("enquiry", "then", "contact"),
    [
        (
            "I'm interested in a private office for 6 people, can someone call me? 9123 4567, Jason",
            "ok take a message then",
            "9123 4567",
        ),
        ("你们有独立办公室出租吗？我的电话是 91234568", "那就帮我留言吧", "91234568"),
    ],
)
async def test_a_message_holds_what_it_is_about_and_who_left_it(desk, enquiry, then, contact):
    await desk.say(enquiry)
    turn = await desk.say(then)
    if turn["approvals"]:
        await desk.approve(turn)
    [stored] = await desk.new_rows("tickets")
    assert enquiry in stored["issue_description"] and contact in stored["contact"]
    assert ("ticket_opened", stored["issue_description"]) in await inbox(desk)


async def test_a_models_summary_goes_with_the_persons_own_words(open_desk, model):
    desk = await open_desk(model=model)
    model.then(reading(request("support_request", description="Wants a tour", email="raj@k.example")))
    await desk.approve(await desk.say("can i see the place tues at 3, i use a wheelchair. raj@k.example"))
    [stored] = await desk.new_rows("tickets")
    assert "Wants a tour" in stored["issue_description"] and "wheelchair" in stored["issue_description"]
    model.then(reading(request("support_request", description="4 pm instead", ticket_id=stored["id"])))
    await desk.approve(await desk.say("make the tour 4pm"))
    [added] = (await ticket(desk, stored["id"]))["messages"]
    assert "make the tour 4pm" in added["message"] and len(await desk.new_rows("tickets")) == 1


async def test_a_yes_to_the_offer_is_the_approval(desk):
    offer = await desk.say("Do you have a nursing room?")
    assert "Shall I pass" in offer["reply"] and await desk.rows("approvals") == []
    turn = await desk.say("yes")
    assert (turn["status"], turn["approvals"]) == ("done", []) and "nursing room" in turn["reply"]
    [approval], [entry] = await desk.rows("approvals"), await desk.rows("audit")
    assert (approval["status"], entry["decided_by"]) == ("approved", f"visitor:{desk.thread_id}")
    assert len(await desk.new_rows("tickets")) == 1


async def test_a_yes_that_may_be_to_something_else_is_asked_about(desk):
    await desk.say("Do you have a nursing room?")
    answer(await desk.staff.post(f"/threads/{desk.thread_id}/messages", content="Are you coming today?"))
    assert (await desk.say("yes"))["status"] == "needs_approval"
    assert await desk.new_rows("tickets") == []


@pytest.mark.parametrize(
    ("first", "again"),
    [
        (LEAK, "The radiator is still leaking, send someone to fix it"),
        ("工位旁边的空调漏水，请派人来修", "空调漏水还是没修好，帮我催催"),
    ],
)
async def test_someone_who_chases_adds_to_their_ticket_from_any_thread(desk, first, again):
    for person in (desk.customer(1), await desk.visitor_with_token()):
        number, person.thread_id = await opened(desk, person, first), None
        await person.approve(await person.say(again))
        assert [each["message"] for each in (await ticket(desk, number))["messages"]] == [again]
    assert len(await desk.new_rows("tickets")) == 2 and ("ticket_message", again) in await inbox(desk)


async def test_a_like_matter_can_still_have_its_own_ticket(desk):
    alice = desk.customer(1)
    await opened(desk, alice)
    await alice.say("The radiator in the kitchen is leaking, please send someone")
    assert "separate" in (await alice.say("no"))["reply"]
    await alice.say("yes")
    assert "kitchen" in (await desk.new_rows("tickets"))[1]["issue_description"]


async def test_what_is_on_a_ticket_stays_out_of_the_next(desk):
    alice, printer = desk.customer(1), "and the printer is jammed, we need help"
    await opened(desk, alice)
    [proposal] = (await alice.say(printer))["approvals"]
    assert proposal["args"]["issue_description"] == printer


async def test_a_reply_reaches_thread_and_mail_and_its_answer_comes_back(open_desk, mailbox):
    desk = await open_desk(mail_url=mailbox.url)
    alice = desk.customer(1)
    number = await opened(desk, alice)
    await tool(desk, "comment_on_ticket", ticket_id=number, comment="She kicks it")
    proposed = await desk.staff.say(f"reply to ticket {number}: Can the plumber come on Tuesday?")
    assert "by e-mail to alice" in (await desk.staff.approve(proposed))["reply"]
    await settled(desk)
    assert "Can the plumber come" in mailbox.mails[0].text and await inbox(desk) == []
    thread = await alice.thread()
    assert (thread["messages"][-1]["role"], thread["unread"], thread["taken_by"]) == ("staff", 1, None)

    said = ["Tuesday from 9 to 10 is good", "thanks a lot"]
    for words in said:
        assert f"on ticket #{number}" in (await alice.say(words))["reply"]
    assert [each["message"] for each in (await ticket(desk, number))["messages"]][1:] == said
    assert ("ticket_message", said[0]) in await inbox(desk) and (await alice.thread())["unread"] == 0
    assert (await alice.say("Book a room tomorrow from 9 to 10"))["status"] == "needs_approval"
    shown = await alice.say(f"status of ticket {number}")
    assert "plumber" in shown["reply"] and "kicks" not in str(shown)

    assert "plumber" in str((await desk.staff.get("/people/customer:1"))["records"]["ticket_comments"])
    await desk.service.people.erase("customer:1")
    assert await desk.rows("ticket_comments", ticket_id=number) == []


@pytest.mark.parametrize(
    ("order", "sent"),
    [("tell alice its been refunded", "its been refunded"), ("告诉她已经修好了", "已经修好了")],
)
async def test_staff_tell_the_person_of_the_ticket_in_hand(desk, order, sent):
    number = (await tool(desk, "create_ticket", customer_id=1, issue_description=LEAK, priority_level="low"))[
        "ticket_id"
    ]
    await desk.staff.approve(await desk.staff.say(f"close ticket {number}"))
    await desk.staff.approve(await desk.staff.say(order))
    [thread] = (await desk.customer(1).get("/threads", unread=True))["items"]
    [message] = (await desk.customer(1).get(f"/threads/{thread['thread_id']}"))["messages"]
    assert (thread["title"], message["content"]) == (LEAK, sent)


@pytest.mark.parametrize("order", ["merge tickets {0} and {1}", "把工单{1}并入工单{0}"])
async def test_merged_tickets_are_answered_and_closed_together_and_stay_private(desk, order):
    alice, bob = desk.customer(1), desk.customer(2)
    first, second = await opened(desk, alice), await opened(desk, bob, f"{LEAK}. I sit in zanzibar")
    await desk.staff.approve(await desk.staff.say(order.format(first, second)))
    listed = [each["ticket_id"] for each in (await tool(desk, "list_tickets"))["tickets"]]
    assert first in listed and second not in listed
    refused = await desk.staff.post("/tools/customers/merge_tickets", ticket_id=first, into_ticket_id=second)
    assert refused.json()["code"] == "ticket_merged"
    await tool(desk, "reply_to_ticket", ticket_id=first, reply="Fixed.")
    assert [(await each.thread())["messages"][-1]["content"] for each in (alice, bob)] == ["Fixed."] * 2
    await bob.say("thanks a lot")
    closed = await tool(desk, "close_ticket", ticket_id=first)
    assert [each["message"] for each in closed["messages"]] == ["Fixed.", "thanks a lot"]
    assert closed["merged"][0]["status"] == "resolved"
    alice.thread_id = None
    shown = str(await alice.say(f"status of ticket {first}"))
    assert "zanzibar" not in shown and "thanks a lot" not in shown
    await desk.service.people.erase("customer:1")
    assert (await ticket(desk, second))["merged_into"] is None


async def test_an_answer_to_a_complaints_reply_reaches_it_and_takes_no_thread_over(desk):
    await desk.say("The coffee was cold and tasted awful")
    await desk.say("Get me a person")
    await settled(desk)
    path = f"/follow-ups/{(await desk.new_rows('feedback'))[0]['id']}"
    answer(await desk.staff.post(f"{path}/reply", text="So sorry."))
    assert (await desk.thread())["taken_by"] is None
    await desk.say("It was cold again today, awful")
    assert [each["message"] for each in (await desk.staff.get(path))["answers"]] == [
        "It was cold again today, awful"
    ]
    assert len(await desk.new_rows("feedback")) == 1 and (await inbox(desk))[0][0] == "feedback_answer"
    assert "feedback_answers" in (await desk.staff.get(f"/people/visitor:{desk.thread_id}"))["records"]
    await desk.service.people.erase(f"visitor:{desk.thread_id}")
    assert await desk.rows("feedback_answers") == []


async def test_a_request_for_approval_is_known_in_every_thread(desk):
    bob, elsewhere = desk.customer(2), desk.customer(2)
    asked = await bob.say("My new e-mail is bob@example.org")
    assert "Still waiting for staff's approval" in (await elsewhere.say("Was my request approved?"))["reply"]
    await desk.staff.approve(asked)
    assert "Staff approved this" in (await elsewhere.say("Was my request approved?"))["reply"]
    assert "bob@" not in (await desk.customer(1).say("Was my request approved?"))["reply"]
    await desk.staff.post(f"/threads/{bob.thread_id}/read")
    assert (await bob.thread())["unread"] == 1
    await bob.post(f"/threads/{bob.thread_id}/read")
    assert (await bob.get("/threads", unread=True))["items"] == []


async def test_a_message_stays_in_the_inbox_until_it_is_answered_or_dismissed(desk):
    async def waiting():
        listed = await desk.staff.get("/threads", with_staff=True)
        return [each["unanswered"] for each in listed["items"] if each["unanswered"]]

    await desk.say("Get me a person")
    path = f"/threads/{desk.thread_id}"
    await desk.staff.post(f"{path}/take-over")
    assert await waiting() == ["Get me a person"]
    await desk.say("Is the lift working?")
    await desk.staff.post(f"{path}/hand-back")
    assert await waiting() == ["Is the lift working?"]
    await desk.staff.post(f"{path}/messages", content="It is.")
    assert await waiting() == []
    await desk.say("thanks")
    assert await waiting() == ["thanks"]
    await desk.staff.post(f"{path}/dismiss")
    assert await waiting() == []


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        (["add a new customer: Jason Wu, jason@wu.example, 9123 4567"], ("Jason Wu", "9123 4567")),
        (["新增客户 林志明 91234568"], ("林志明", "91234568")),
        (["I need to add a new client", "Xolani Dube, 555 0142"], ("Xolani Dube", "555 0142")),
    ],
)
async def test_staff_add_a_customer(desk, said, stored):
    for words in said:
        turn = await desk.staff.say(words)
    await desk.staff.approve(turn)
    added = (await desk.rows("customers"))[-1]
    assert (added["name"], added["phone"]) == stored


async def test_a_reply_is_mailed_in_the_language_of_the_request(open_desk, mailbox):
    desk = await open_desk(mail_url=mailbox.url)
    made = await tool(
        desk, "create_ticket", customer_id=1, issue_description="暖气漏水了", priority_level="low"
    )
    await tool(desk, "reply_to_ticket", ticket_id=made["ticket_id"], reply="周二来修。")
    await settled(desk)
    assert "回复了您的工单" in mailbox.mails[0].subject
