import asyncio
import json

import pytest

from frontdesk.database.tables.conversations import outside_writes
from frontdesk.database.tables.docs import unanswered_questions
from frontdesk.database.tables.feedback import feedback
from frontdesk.database.tables.notes import memories
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.caller import OWNER, Caller
from frontdesk.privacy.mentions import Traces
from tests.desk import MONDAY_MORNING as NOW
from tests.desk import answer
from tests.holdings import another_process, everything, places_with, unfinished_turn

BOB = Caller(role="customer", id="2")
BOOK_AS_DANA = "Book a room tomorrow from 9 to 10. My name is Dana Whitfield, dana.w@example.org"


async def erase(desk, person):
    return await desk.staff.request("DELETE", f"/people/{person}")


async def add(desk, table, **row):
    await desk.database.write(
        lambda connection: connection.execute(table.insert(), {**row, "created_at": NOW})
    )


async def staff_thread(desk, message):
    desk.staff.thread_id = None
    return await desk.staff.say(message)


async def test_a_customer_is_exported_whole_and_then_is_nowhere(desk):
    bob, alice = desk.customer(2), desk.customer(1)
    await bob.say("The zabaglione was cold and the service was slow, 2 stars")
    await bob.approve(await bob.say("Book a room tomorrow from 9 to 10"))
    await bob.reject(await bob.say("Book a room tomorrow from 11 to 12"), reason="my chiropodist is due")
    waiting = await bob.say("My new e-mail is bobby@quux.example")
    await desk.service.workflows.catch_up()
    await add(desk, memories, fact="Takes quinoa milk", made_by=BOB.key)
    await add(desk, unanswered_questions, question="May I bring my ocelot?", made_by=BOB.key)
    sent = {"server": "mail", "tool": "send", "caller": OWNER.key, "status": "done"}
    await add(desk, outside_writes, **sent, key="sent", args={"to": "bob.martinez@example.com"})
    ticket = (await desk.rows("tickets", customer_id=2))[0]
    answer(
        await desk.staff.post(
            "/tools/customers/comment_on_ticket", ticket_id=ticket["id"], comment="Sent a persimmon"
        )
    )
    await alice.approve(await alice.say("Book a room tomorrow from 14 to 15"))
    await staff_thread(desk, "Show customer 2's history")
    await staff_thread(desk, "List all customers")
    unrelated = await staff_thread(desk, "Show customer 5's history")
    words = ["Martinez", "bob.martinez", "555-0102", "zabaglione", "chiropodist", "bobby@quux", "quinoa"]
    words += ["ocelot", "persimmon", "office ordering tool", "customer:2"]

    held = await desk.staff.get("/people/customer:2")
    assert [word for word in words if word not in json.dumps(held)] == []
    assert "Alice" not in json.dumps(held)
    before = everything(desk.folder)

    erased = answer(await erase(desk, "customer:2"))
    counts = {"customers": 1, "tickets": 2, "feedback": 1, "bookings": 1, "memories": 1}
    assert erased["records"].items() >= (counts | {"unanswered_questions": 1, "ticket_comments": 1}).items()
    assert (erased["threads"], erased["staff_threads"], erased["scrubbed"]) == (1, 2, True)
    assert {row["id"] for row in await desk.rows("threads")} == {alice.thread_id, unrelated["thread_id"]}
    assert await desk.bookings() == ["room-1 01-05 14:00-15:00"]
    audit = [(row["decision"], row["decided_by"]) for row in await desk.rows("audit", requester="erased")]
    assert audit == [("approve", "erased"), ("reject", "erased"), ("withdraw", None)]
    assert sum(bool(each["thread_id"]) for each in (await desk.staff.get("/audit"))["items"]) == 4
    for table in ("write_keys", "outside_writes"):
        assert {row["key"] for row in await desk.rows(table)} == {row["key"] for row in before[table]}

    assert (await desk.staff.decide(waiting, "approve")).status_code == 404
    assert (await bob.post("/chat", message="Hello")).status_code == 401
    assert (await erase(desk, "customer:2")).status_code == 404
    assert (await alice.get("/threads"))["items"]
    assert places_with(desk.folder, *words) == set()


async def test_a_contact_finds_each_visit_and_what_staff_entered(desk):
    booked, asked, other = desk.visitor(), await desk.visitor_with_token(), desk.visitor()
    await booked.approve(await booked.say(BOOK_AS_DANA))
    await asked.say("Hello, you can reach me at DANA.W@example.org")
    await other.say("Hello, you can reach me at jordana.w@example.org")
    stay = {"room_id": "room-3", "starts_at": NOW, "ends_at": NOW, "status": "cancelled"}
    await add(desk, bookings, **stay, id="BK-BYHAND", email="dana.w@example.org", made_by=OWNER.key)
    said = {"feedback": "Fine", "sentiment": "neutral", "status": "received", "made_by": OWNER.key}
    await add(desk, feedback, **said, customer_name="Dana Whitfield")
    await staff_thread(desk, "Show all bookings")

    found = (await desk.staff.get("/people", contact="dana.w@example.org"))["items"]
    assert found[0] == {"person": f"visitor:{booked.thread_id}", "name": "Dana Whitfield"}
    assert (await desk.staff.get(f"/people/visitor:{asked.thread_id}"))["people"] == [found[1]["person"]]

    erased = answer(await erase(desk, "contact:dana.w@example.org"))
    assert (erased["records"], erased["threads"], erased["staff_threads"]) == (
        {"bookings": 2, "alerts": 1},
        2,
        1,
    )
    assert erased["same_name"] == {"feedback": 1}
    assert [row["id"] for row in await desk.rows("threads")] == [other.thread_id]
    assert places_with(desk.folder, " dana.w@", '"dana.w@', "DANA.W", booked.thread_id) == set()


async def test_nothing_is_erased_while_a_turn_could_still_write(desk):
    async with another_process(desk.database):
        for owner in (BOB, OWNER):
            thread_id = await desk.database.write(unfinished_turn, owner, NOW)
            refusal = await erase(desk, "customer:2")
            assert (refusal.status_code, refusal.json()["code"]) == (409, "turn_running")
            assert len(await desk.rows("tickets", customer_id=2)) == 2
            await desk.service.desk.cancel(OWNER, thread_id)
        await desk.database.write(unfinished_turn, Caller(role="customer", id="1"), NOW)
        answer(await erase(desk, "customer:2"))


async def test_an_approval_that_races_an_erasure_leaves_nothing_behind(desk):
    for number in (1, 2, 3):
        customer, person = desk.customer(number), f"customer:{number}"
        turn = await customer.say("Book a room tomorrow from 9 to 10")
        both = [customer.decide(turn, "approve"), erase(desk, person)]
        answers = await asyncio.gather(*both[:: 1 if number % 2 else -1])
        statuses = {each.status_code for each in answers}
        assert statuses <= {200, 401, 404, 409}
        if 409 in statuses:
            answer(await erase(desk, person))
        assert await desk.rows("bookings") == await desk.rows("threads") == []


async def test_only_staff_may_ask_and_only_for_one_person(desk):
    for method, path in [("GET", "?contact=a@b.example"), ("GET", "/customer:2"), ("DELETE", "/customer:2")]:
        assert (await desk.request(method, f"/people{path}")).status_code == 401
        assert (await desk.customer(2).request(method, f"/people{path}")).status_code == 403
    thread_id = (await desk.staff.say("Hello"))["thread_id"]
    for person in (
        "staff:owner",
        "customer:x",
        f"customer:{2**40}",
        "visitor:",
        "contact:Bob",
        f"visitor:{thread_id}",
    ):
        assert (await erase(desk, person)).status_code == 422
    for person in ("customer:99", "visitor:%00", "contact:nobody@example.com"):
        assert (await erase(desk, person)).status_code == 404
    answer(await desk.staff.post("/customer-tokens", external_id="x", name="Ann Other", phone="202 555 0102"))
    assert (await erase(desk, "contact:+12025550102")).json()["code"] == "shared_contact"
    assert answer(await erase(desk, "customer:2"))["same_contact"] == ["customer:11"]
    assert len(await desk.rows("customers")) == 10


@pytest.mark.parametrize(
    ("contact", "text", "found"),
    [
        ("+1-202-555-0102", "call (202) 555 0102.", True),
        ("+33 6 12 34 56 78", "06.12.34.56.78", True),
        ("13812345678", "电话是+86 138 1234 5678谢谢", True),
        ("13812345678", "15812345678", False),
        ("55501", "ticket 1555012", False),
        ("ann@example.com", "邮箱是Ann@Example.com。", True),
        ("ann@example.com", "joann@example.com or ann@example.com.au", False),
    ],
)
def test_a_contact_is_found_however_it_is_written(contact, text, found):
    assert Traces([contact])({"said": [text]}) is found
