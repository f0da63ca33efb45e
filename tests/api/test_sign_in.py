"""Signing in by an e-mailed link."""

import asyncio
import re

import pytest

from frontdesk.domain.clock import system_clock
from tests.desk import Person, answer

ALICE = "alice.johnson@example.com"


@pytest.fixture
async def desk(open_desk, mailbox):
    return await open_desk(mail_url=mailbox.url)


async def key_for(person, mailbox, email, **more):
    asked = answer(await person.post("/sign-in", email=email, **more))
    assert asked["expires_in"] == 900 and asked["mail"] != "failed"
    assert asked["mail"] == "waiting" or mailbox.to(email.lower())
    return re.search(r"/#sign-in=(\w+)", (await mailbox.wait_for(email.lower())).text)[1]


async def test_a_visitor_takes_their_conversation_and_records_to_the_account(desk, mailbox):
    visitor = await desk.visitor_with_token()
    await visitor.say("The soup was cold")
    await visitor.say("Remember that I take oat milk")
    booked = await visitor.approve(await visitor.say("Book a room tomorrow from 9 to 10"))
    waiting = await visitor.say("I was charged twice")
    key = await key_for(visitor, mailbox, "Alice.Johnson@example.com", thread_id=visitor.thread_id)
    await desk.service.workflows.catch_up()
    assert key not in str([await desk.rows(table) for table in ("sign_in_links", "mails")])

    responses = await asyncio.gather(*(visitor.post("/sign-in/redeem", key=key) for _ in range(2)))
    assert sorted(each.status_code for each in responses) == [200, 404]
    signed = next(each.json() for each in responses if each.is_success)
    assert (signed["customer_id"], signed["adopted"], signed["thread_id"]) == (1, True, visitor.thread_id)
    alice = Person(desk, signed["token"])
    alice.thread_id = signed["thread_id"]
    assert "opened ticket" in (await alice.say("yes"))["reply"]
    assert [each["customer_id"] for each in await desk.new_rows("tickets")] == [1]
    for message, words in (
        ("What have I booked?", "09:00"),
        ("What do you remember?", "oat"),
        ("Any news?", "soup"),
    ):
        assert words in (await alice.say(message))["reply"]
    assert (await visitor.get("/threads"))["items"] == []
    assert (await visitor.decide(waiting, "approve")).status_code == 404
    link = {"Booking-Key": booked["tool_calls"][-1]["result"]["link_key"]}
    assert (await desk.request("POST", "/booking-links/cancel", link)).is_success


async def test_only_a_visitor_who_both_asks_and_opens_is_adopted(desk, mailbox):
    stranger, owner = await desk.visitor_with_token(), await desk.visitor_with_token()
    for person in (stranger, owner, desk):
        await person.say("Hello")
    key = await key_for(stranger, mailbox, ALICE, thread_id=stranger.thread_id)
    signed = answer(await owner.post("/sign-in/redeem", key=key))
    assert (signed["customer_id"], signed["adopted"]) == (1, False)
    assert await desk.rows("threads", owner="customer:1") == []
    assert (await desk.post("/sign-in", email=ALICE, thread_id=owner.thread_id)).status_code == 404

    key = await key_for(desk, mailbox, "new@example.org", thread_id=desk.thread_id, language="zh")
    signed = answer(await desk.post("/sign-in/redeem", key=key, thread_id=desk.thread_id))
    assert (signed["customer_id"], signed["name"], signed["thread_id"]) == (11, "new", desk.thread_id)
    assert (await desk.request("GET", f"/threads/{desk.thread_id}")).status_code == 404


async def test_links_run_out_are_limited_and_open_no_disabled_account(desk, mailbox):
    key = await key_for(desk, mailbox, "david.okafor@example.com")
    assert (await desk.post("/sign-in/redeem", key=key)).json()["code"] == "account_disabled"
    key = await key_for(desk, mailbox, ALICE)
    assert [(await desk.post("/sign-in", email=ALICE)).status_code for _ in range(5)] == [202] * 4 + [429]
    desk.clock.advance(minutes=16)
    assert (await desk.post("/sign-in/redeem", key=key)).json()["code"] == "unknown_link"
    assert (await desk.post("/sign-in", email=ALICE)).status_code == 202
    for email in (
        "alice",
        f"{ALICE}\nBcc: x@example.org",
        f"{ALICE},x@example.org",
        "\u212aim@example.org",
        "a%b@example.org",
    ):
        assert (await desk.post("/sign-in", email=email)).json()["code"] == "bad_email"


async def test_with_no_mail_the_error_says_so(open_desk):
    response = await (await open_desk()).post("/sign-in", email=ALICE)
    assert response.json()["code"] == "mail_not_set_up" and "FRONTDESK_MAIL_URL" in response.text


async def test_tokens_are_revoked_one_at_a_time_or_all_at_once(desk, shell):
    async def statuses(*people):
        return [(await each.request("GET", "/threads")).status_code for each in people]

    laptop, phone, bob = desk.customer(1), desk.customer(1), desk.customer(2)
    assert (await laptop.post("/sign-out")).status_code == 204
    assert await statuses(laptop, phone, bob) == [401, 200, 200]
    assert (await desk.staff.request("DELETE", "/customer-tokens/1")).status_code == 204
    assert await statuses(phone, bob, desk.customer(1)) == [401, 200, 200]
    assert (await phone.request("GET", "/threads")).json()["code"] == "revoked_token"
    assert (await desk.staff.request("DELETE", "/customer-tokens/99")).status_code == 404

    desk.clock.now = system_clock()
    bob = desk.customer(2)
    assert "Bob" in await asyncio.to_thread(shell.output, "revoke", "tokens", "--customer", 2)
    assert await statuses(bob) == [401]


async def test_no_change_gives_an_account_anothers_address(desk, mailbox):
    bob = desk.customer(2)
    # Nothing tells Bob whether an address has an account.
    taken = await bob.say(f"Change my e-mail to {ALICE.upper()}")
    assert taken["status"] == "needs_approval"
    refused = await desk.staff.approve(taken)
    assert "can't put that e-mail address" in refused["reply"]
    assert not re.search("another account|email_taken", str(await bob.thread()) + str(refused), re.IGNORECASE)

    waiting = await bob.say("Change my e-mail to new@example.org")
    assert waiting["reply"].replace("new@example.org", ALICE) == taken["reply"].replace(ALICE.upper(), ALICE)
    answer(await desk.staff.post("/tools/customers/add_customer", name="Ann", email="New@example.org"))
    assert "can't put that e-mail address" in (await desk.staff.approve(waiting))["reply"]
    for tool, args in (
        ("add_customer", {"name": "Al", "email": ALICE}),
        ("modify_customer", {"customer_id": 2, "updates": {"email": ALICE}}),
    ):
        assert (await desk.staff.post(f"/tools/customers/{tool}", **args)).json()["code"] == "email_taken"
    own = {"email": "Bob.Martinez@example.com"}
    answer(await desk.staff.post("/tools/customers/modify_customer", customer_id=2, updates=own))
    assert (
        answer(await desk.staff.post("/customer-tokens", external_id="x", name="Al", email=ALICE))[
            "customer_id"
        ]
        > 1
    )
    twins = f"name,email\nAl Other,{ALICE}\nJo One,jo@example.org\nKim Two,JO@example.org\n"
    assert answer(await desk.staff.request("POST", "/imports/customers", content=twins))["added"] == 3
    addresses = [row["email"].lower() for row in await desk.rows("customers") if row["email"]]
    assert len(addresses) == len(set(addresses))

    key = await key_for(desk, mailbox, ALICE)
    assert answer(await desk.post("/sign-in/redeem", key=key))["customer_id"] == 1
