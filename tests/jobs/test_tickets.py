"""The life of a ticket, in chat and through tools."""

import json
from datetime import datetime

import pytest

from frontdesk.domain.business import Business
from frontdesk.service.readers import embedded
from frontdesk.testing import ScriptedModel, reading, request
from frontdesk.understanding.reader import Situation
from tests.desk import answer


@pytest.fixture(scope="module")
def reader():
    return embedded(Business())


async def tool(desk, name, **args):
    return await desk.staff.post(f"/tools/customers/{name}", **args)


async def ticket(desk, ticket_id):
    return answer(await tool(desk, "list_tickets", ticket_id=ticket_id))["result"]["tickets"][0]


async def test_each_change_waits_for_a_yes_and_customers_see_none_of_the_inside(desk):
    staff, bob = desk.staff, desk.customer(2)
    assert (await staff.say("assign #8 to Maria"))["status"] == "needs_approval"
    assert len((await staff.say("no, to Quentin"))["approvals"]) == 1
    assert (await ticket(desk, 8))["assignee"] is None
    await staff.say("yes")
    await staff.approve(await staff.say("给工单8加个备注：已退款，别再催了"))
    await staff.approve(await staff.say("make it low priority"))
    worked = await ticket(desk, 8)
    assert (worked["assignee"], worked["status"], worked["priority_level"]) == (
        "Quentin",
        "in_progress",
        "low",
    )
    assert [(each["author"], each["comment"]) for each in worked["comments"]] == [
        ("owner", "已退款，别再催了")
    ]
    assert "别再催了" in (await staff.say("Show ticket 8"))["reply"]

    for message in ("What's the status of ticket 8?", "Show my account", "Show open tickets"):
        seen = json.dumps(await bob.say(message), ensure_ascii=False)
        assert "System integration" in seen and "Quentin" not in seen and "别再催了" not in seen
    for person, message in ((bob, "please close ticket 8"), (desk, "assign ticket 8 to Maria")):
        turn = await person.say(message)
        assert "only staff can" in turn["reply"] and turn["approvals"] == []

    await staff.say("close it")
    # That would confirm a new ticket, and must not confirm this.
    assert (await staff.say("open a ticket"))["tool_calls"] == []
    await staff.say("never mind")
    assert (await ticket(desk, 8))["status"] == "in_progress"
    await staff.approve(await staff.say("close ticket 8"))
    assert "already closed" in (await staff.say("close ticket 8"))["reply"]
    assert (await tool(desk, "close_ticket", ticket_id=8)).json()["code"] == "ticket_closed"
    await staff.approve(await staff.say("重新打开8号工单"))
    assert (await ticket(desk, 8))["status"] == "open"
    assert (await tool(desk, "close_ticket", ticket_id=99)).status_code == 404


async def test_lists_are_filtered_and_paged_and_a_missing_detail_is_asked_for(desk):
    staff = desk.staff
    first, second = await staff.say("Show all tickets"), await staff.say("more")
    assert "#5 " in first["reply"] and "#4 " not in first["reply"]
    assert "#4 " in second["reply"] and "#5 " not in second["reply"]
    await staff.say("哪些高优先级的工单还没解决")
    assert (await staff.say("reassign the second one"))["status"] == "needs_input"
    await staff.approve(await staff.say("me"))
    mine = (await staff.say("my tickets"))["reply"]
    assert "#8 " in mine and "#14 " not in mine
    found = answer(await tool(desk, "list_tickets", unassigned=True, search="bob", max_results=1))["result"]
    assert ([each["ticket_id"] for each in found["tickets"]], found["total"], found["next"]) == (
        [10],
        1,
        None,
    )
    assert (await staff.say("don't close ticket 8"))["approvals"] == []
    await tool(desk, "create_ticket", customer_id=None, issue_description="Lost keys", priority_level="low")
    for message in ("any tickets come in overnight?", "tickets about keys", "今天来了几个工单"):
        reply = (await staff.say(message))["reply"]
        assert "#15 " in reply and "#12 " not in reply, message


async def test_urgent_and_harmful_tickets_alert_their_location_once_they_exist(desk):
    async def alerts():
        return [(each["kind"], each["location"]) for each in await desk.rows("alerts") if each["ticket_id"]]

    body = {"message": "I was charged twice, this is urgent", "location": "riverside", "stream": False}
    turn = answer(await desk.post("/chat", **body))
    assert await alerts() == []
    await desk.approve(turn)
    for words in ("I got food poisoning from the soup", "The door squeaks"):
        await tool(desk, "create_ticket", customer_id=None, issue_description=words, priority_level="low")
    for _ in range(2):
        await tool(desk, "set_ticket_priority", ticket_id=12, priority_level="high")
    assert await alerts() == [("urgent_ticket", "riverside"), ("safety", None), ("urgent_ticket", None)]


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Could you close tickets 9 and 11, please", [("close", 9), ("close", 11)]),
        ("close tickets 9-11", [("close", 9), ("close", 10), ("close", 11)]),
        ("mark ticket #4 as resolved: Refund sent.", [("close", 4, "Refund sent.")]),
        ("give case 3 to Ann Lee and make it urgent", [("assign", 3, "Ann Lee"), ("priority", 3, "high")]),
        ("note on #2: close ticket 5 first", [("comment", 2, "close ticket 5 first")]),
        ("unassign ticket 6", [("assign", 6, "nobody")]),
        ("请把工单１２转给小陈处理", [("assign", 12, "小陈")]),
        ("工单七的优先级改成低", [("priority", 7, "low")]),
        ("Add a task: call Bob and close ticket 8", []),
        ("Is ticket 8 closed?", []),
        ("don't close ticket 8", []),
        ("工单8关闭了吗", []),
        ("mark 3 as done", []),
        ("What time do you close?", []),
    ],
)
async def test_plain_orders_are_read_with_no_model(reader, text, orders):
    starts = (await reader.read(text, Situation(datetime(2027, 1, 4), Business(), role="staff"))).starts
    values = ("ticket_id", "comment", "assignee", "priority_level")
    changes = [each for each in starts if each.intent == "change_ticket"]
    assert [(each.kind, *filter(None, map(each.slots.get, values))) for each in changes] == orders


async def test_a_chat_model_works_tickets_and_is_asked_for_what_it_left_out(open_desk):
    async with ScriptedModel(reading(request("change_ticket.assign", ticket_id=10))) as model:
        desk = await open_desk(model=model)
        assert "Who should" in (await desk.staff.say("the tenth ticket could use an owner"))["reply"]
        model.then(reading(request("change_ticket", assignee="Maria", continues=True)))
        await desk.staff.approve(await desk.staff.say("Maria"))
    assert (await ticket(desk, 10))["assignee"] == "Maria"


async def test_a_subject_in_the_plural_finds_its_singular(desk):
    assert "Refund for a cancelled order" in (await desk.staff.say("Tickets about refunds"))["reply"]
