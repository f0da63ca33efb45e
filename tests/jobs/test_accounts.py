import re

import pytest


async def email_of(desk, customer_id):
    [customer] = await desk.rows("customers", id=customer_id)
    return customer["email"]


def listed(turn):
    return [int(number) for number in re.findall(r"\(customer (\d+)\)", turn["reply"])]


async def test_staff_see_the_right_records(desk):
    assert "Alice Johnson" in (await desk.staff.say("Show customer 1"))["reply"]
    assert listed(await desk.staff.say("List five active customers")) == [1, 2, 3, 5, 6]
    assert listed(await desk.staff.say("Which active customers have open tickets?")) == [1, 2, 5, 7, 9]


async def test_staff_find_customers_by_name_and_go_on_to_the_next(desk):
    assert listed(await desk.staff.say("Julia Rossi")) == [10]
    assert listed(await desk.staff.say("what about 3")) == [3]
    assert listed(await desk.staff.say("and Emma?")) == [5]
    assert listed(await desk.staff.say("what details do we keep on Henry Dubois")) == [8]
    assert "wang.fang" in (await desk.staff.say("王芳的资料"))["reply"]


async def test_nobody_else_sees_another_customer(desk):
    for person in (desk, desk.customer(2)):
        for message in ("Show customer 1", "List five active customers", "Alice Johnson"):
            assert "alice.johnson" not in str(await person.say(message))


async def test_a_change_waits_for_staff_while_the_chat_goes_on(desk):
    bob = desk.customer(2)
    turn = await bob.say("Change my e-mail to bob@example.org")
    assert (turn["status"], turn["approvals"][0]["approver"]) == ("needs_approval", "staff")
    assert (await bob.decide(turn, "approve")).status_code == 403
    await bob.say("yes")
    assert "08:00–22:00" in (await bob.say("What are your opening hours?"))["reply"]
    assert "Still waiting for staff" in (await bob.say("Any news on my request?"))["reply"]
    assert await email_of(desk, 2) == "bob.martinez@example.com"

    await desk.staff.approve(turn)
    assert await email_of(desk, 2) == "bob@example.org"
    assert "approved and done" in (await bob.thread())["messages"][-1]["content"]


@pytest.mark.parametrize("correction", ["sorry, it's bob@example.org", "写错了，应该是bob@example.org"])
async def test_a_corrected_address_replaces_the_one_that_waits(desk, correction):
    bob = desk.customer(2)
    first = await bob.say("Change my e-mail to bob@example.ogr")
    second = await bob.say(correction)
    assert (await desk.staff.decide(first, "approve")).status_code == 409
    await desk.staff.approve(second)
    assert await email_of(desk, 2) == "bob@example.org"


async def test_only_what_is_missing_is_asked(desk):
    await desk.staff.say("Show customer 3")
    assert "new phone number" in (await desk.staff.say("Change her phone number"))["reply"]
    await desk.staff.approve(await desk.staff.say("202-555-0150"))
    assert await desk.rows("customers", id=3, phone="202-555-0150")


async def test_a_detail_that_the_desk_cannot_change_becomes_a_ticket(desk):
    alice = desk.customer(1)
    assert "only the name" in (await alice.say("I want to change my address"))["reply"]
    await alice.say("yes")
    [ticket] = await desk.new_rows("tickets")
    assert (ticket["customer_id"], ticket["issue_description"]) == (1, "I want to change my address")


async def test_staff_change_a_customer_whom_they_name_or_pick(desk):
    await desk.staff.approve(await desk.staff.say("Disable Grace Patel's account"))
    await desk.staff.say("Which accounts are disabled?")
    assert listed(await desk.staff.say("the first one")) == [4]
    await desk.staff.approve(await desk.staff.say("reactivate him"))
    assert [row["id"] for row in await desk.rows("customers", account_status="disabled")] == [7, 8]


async def test_a_new_address_in_a_request_for_a_change_is_the_change(desk):
    turn = await desk.customer(2).say("From today please use bob@example.org as my e-mail")
    assert turn["approvals"][0]["args"]["updates"] == {"email": "bob@example.org"}


async def test_a_new_customer_is_not_taken_for_a_change_to_an_old_one(desk):
    turn = await desk.staff.say("Add a new customer Jane Doe, jane@example.org")
    assert [each["tool"] for each in turn["approvals"]] == ["add_customer"]
