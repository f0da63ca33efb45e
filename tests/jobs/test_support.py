import pytest

BILLING = "I need help with billing, customer ID 2"


async def test_staff_hear_of_the_open_tickets_and_are_asked_what_the_matter_is(desk):
    turn = await desk.staff.say(BILLING)
    for words in ("Bob Martinez", "2 open tickets", "System integration", "API rate", "billing matter"):
        assert words in turn["reply"]
    await desk.staff.approve(await desk.staff.say("His last invoice shows the wrong amount"))
    [ticket] = await desk.new_rows("tickets")
    assert (ticket["customer_id"], "wrong amount" in ticket["issue_description"]) == (2, True)


async def test_a_visitor_learns_nothing_of_the_customer_and_is_offered_a_ticket(desk):
    turn = await desk.say(BILLING)
    assert "sign in" in turn["reply"] and "ticket" in turn["reply"]
    assert turn["tool_calls"] == [] and "Bob" not in turn["reply"]
    assert (await desk.visitor().say(BILLING.replace("2", "99")))["reply"] == turn["reply"]
    await desk.say("yes")
    await desk.approve(await desk.say("My invoice shows the wrong amount"))
    [ticket] = await desk.new_rows("tickets")
    assert ticket["customer_id"] is None


@pytest.mark.parametrize(
    "message", ["I was charged twice, I need this fixed immediately", "我被重复扣款了，请立刻处理"]
)
async def test_an_urgent_problem_is_a_high_priority_ticket_once_confirmed(desk, message):
    alice = desk.customer(1)
    turn = await alice.say(message)
    assert await desk.new_rows("tickets") == []
    await alice.approve(turn)
    [ticket] = await desk.new_rows("tickets")
    assert (ticket["customer_id"], ticket["priority_level"]) == (1, "high")


async def test_details_and_corrections_join_the_ticket_that_waits(desk):
    alice = desk.customer(1)
    await alice.say("My card was charged twice")
    await alice.say("it was on the 2nd, order 5521")
    turn = await alice.say("no, I meant my debit card was charged twice")
    assert len(turn["approvals"]) == 1
    await alice.say("yes")
    [ticket] = await desk.new_rows("tickets")
    assert ticket["priority_level"] == "high"
    assert all(words in ticket["issue_description"] for words in ("My card", "5521", "debit"))


async def test_a_ticket_straight_after_a_complaint_says_what_it_was(desk):
    await desk.say("The soup was cold and the bread was stale")
    await desk.say("I want a refund")
    await desk.approve(await desk.say("ann@example.org"))
    [ticket] = await desk.new_rows("tickets")
    assert ticket["issue_description"] == "The soup was cold and the bread was stale\nI want a refund"
    assert ticket["contact"] == "ann@example.org"


async def test_a_ticket_is_the_last_customers_only_when_staff_say_so(desk):
    await desk.staff.say("Show customer 2")
    await desk.staff.approve(await desk.staff.say("Open a ticket: the projector in Room 3 is broken"))
    await desk.staff.approve(await desk.staff.say("He was charged twice for his order"))
    await desk.staff.approve(await desk.staff.say("王芳说她被重复扣费了"))
    assert [ticket["customer_id"] for ticket in await desk.new_rows("tickets")] == [None, 2, 6]


@pytest.mark.parametrize(
    ("order", "problem"),
    [
        ("帮客户10开张工单", "她的小程序老是闪退"),
        ("给王芳开一张加急工单", "她被重复扣费了"),
        ("Please raise an urgent ticket for Bob Martinez", "He was charged twice"),
    ],
)
async def test_an_order_for_a_ticket_is_not_taken_for_its_problem(desk, order, problem):
    assert (await desk.staff.say(order))["status"] == "needs_input"
    [proposal] = (await desk.staff.say(problem))["approvals"]
    assert proposal["args"]["issue_description"] == problem and proposal["args"]["customer_id"]


async def test_a_ticket_holds_what_follows_the_order_and_loses_no_number(desk):
    for said, kept in (
        ("Open a ticket for customer 3: cannot log in", "cannot log in"),
        ("Open a ticket for 5521: it never arrived", "Open a ticket for 5521: it never arrived"),
    ):
        desk.staff.thread_id = None
        [proposal] = (await desk.staff.say(said))["approvals"]
        assert proposal["args"]["issue_description"] == kept


async def test_a_second_request_keeps_to_the_customer_that_it_names(desk):
    turn = await desk.staff.say("Show customer 5, and open a ticket for Bob Martinez: he was charged twice")
    assert turn["approvals"][0]["args"]["customer_id"] == 2
    desk.staff.thread_id = None
    assert "Bob Martinez" in (await desk.staff.say("Show customer 5 and list all open tickets"))["reply"]


async def test_a_second_customers_problem_is_a_ticket_of_its_own(desk):
    for message in ("Customer 1 can't log in", "Customer 4 was charged twice", "yes", "yes"):
        await desk.staff.say(message)
    opened = {each["customer_id"]: each["issue_description"] for each in await desk.new_rows("tickets")}
    assert opened == {1: "Customer 1 can't log in", 4: "Customer 4 was charged twice"}
