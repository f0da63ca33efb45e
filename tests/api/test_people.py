import asyncio
import json

import pytest

from frontdesk.database.tables.conversations import outside_writes
from frontdesk.database.tables.docs import unanswered_questions
from frontdesk.database.tables.feedback import feedback
from frontdesk.database.tables.notes import memories
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.caller import OWNER, Caller
from frontdesk.folder.backup import backup
from frontdesk.folder.restore import restore
from frontdesk.privacy.mentions import Mentions
from frontdesk.testing import reading, request, says
from tests.desk import MONDAY_MORNING as NOW
from tests.desk import Person, answer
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
    look_ups = [
        await staff_thread(desk, each) for each in ("Show customer 2's history", "List all customers")
    ]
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
    assert {row["id"] for row in await desk.rows("threads")} == {
        alice.thread_id,
        *(each["thread_id"] for each in [*look_ups, unrelated]),
    }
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
    assert (await desk.staff.get(f"/people/visitor:{asked.thread_id}"))["people"] == [found[-1]["person"]]

    erased = answer(await erase(desk, "contact:dana.w@example.org"))
    assert (erased["records"], erased["threads"], erased["staff_threads"]) == (
        {"bookings": 2, "alerts": 1},
        2,
        1,
    )
    assert erased["same_name"] == {"feedback": 1}
    assert {row["id"] for row in await desk.rows("threads")} == {other.thread_id, desk.staff.thread_id}
    assert places_with(desk.folder, " dana.w@", '"dana.w@', "DANA.W", booked.thread_id) == set()


@pytest.mark.parametrize(
    "question", ["Can my colleague {} use the wifi?", "我同事的邮箱是{}，她能用wifi吗？"]
)
async def test_a_colleagues_address_identifies_nobody(desk, question):
    await desk.approve(await desk.say("Book a room tomorrow from 9 to 10. I'm Ben Okafor, ben@example.org"))
    await desk.say("Remember that I take oat milk")
    await desk.say(question.format("dana@example.org"))
    assert (await desk.staff.get("/people", contact="dana@example.org"))["items"] == []
    held = await desk.staff.get("/people/contact:dana@example.org")
    assert (held["people"], held["records"], held["threads"]) == ([], {}, [])

    erased = answer(await erase(desk, "contact:dana@example.org"))
    assert (erased["records"], erased["threads"], erased["other_threads"]) == ({}, 0, 1)
    assert question.format("[erased]") in [each["content"] for each in (await desk.thread())["messages"]]
    assert "09:00" in (await desk.say("What have I booked?"))["reply"]
    assert "oat milk" in (await desk.say("What do you remember about me?"))["reply"]
    assert places_with(desk.folder, "dana@example.org") == set()


@pytest.mark.parametrize(
    "message",
    ["Can my colleague dana@example.org use the wifi?", "我同事的电话是13812345678，她能用wifi吗？"],
)
async def test_a_colleagues_contact_is_not_put_on_the_writers_booking(desk, message):
    await desk.say(message)
    (approval,) = (await desk.say("Book Room 1 tomorrow from 9 to 10"))["approvals"]
    assert not {"email", "phone"} & approval["args"].keys()


async def book_for(desk, hour, **guest):
    times = {"start_time": f"2027-01-05 {hour}:00:00", "end_time": f"2027-01-05 {hour}:30:00"}
    booked = await desk.staff.post("/tools/rooms/book_meeting_room", room_id="room-1", **times, **guest)
    return f"booking:{answer(booked)['result']['booking_id']}"


async def test_a_guest_who_shares_a_customers_phone_is_somebody_else(desk):
    guest = await book_for(
        desk, 10, customer_name="Rosa Diaz", email="rosa@example.org", phone="202 555 0102"
    )
    await book_for(desk, 11, customer_name="Bob", phone="(202) 555-0102")
    for method in ("GET", "DELETE"):
        refusal = (await desk.staff.request(method, "/people/contact:2025550102")).json()
        assert f"customer:2 (Bob Martinez); {guest} (Rosa Diaz)" in refusal["detail"]
    assert "Rosa" not in str(await desk.staff.get("/people/customer:2"))

    assert answer(await erase(desk, "customer:2"))["same_contact"] == [guest]
    assert [(row["customer_name"], row["phone"]) for row in await desk.rows("bookings")] == [
        ("Rosa Diaz", "202 555 0102")
    ]
    assert answer(await erase(desk, guest))["records"] == {"bookings": 1}
    assert places_with(desk.folder, "Rosa", "555 0102") == set()


async def test_a_visitor_who_books_for_another_is_not_that_person(desk):
    await desk.approve(await desk.say("Book Room 1 tomorrow from 9 to 10. I'm Ben Okafor, ben@example.org"))
    second = await desk.say("Book Room 2 tomorrow from 11 to 12")
    booked = await desk.edit(second, customer_name="Dana Whitfield", email="dana@example.org")
    hers = f"booking:{booked['tool_calls'][-1]['result']['booking_id']}"
    assert f"{hers} (Dana Whitfield)" in (await erase(desk, "contact:dana@example.org")).json()["detail"]
    assert "ben@" not in str(await desk.staff.get(f"/people/{hers}"))
    answer(await erase(desk, hers))
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]
    assert places_with(desk.folder, "dana@example.org", "Whitfield") == set()


async def test_a_staff_thread_loses_only_the_person_and_goes_on(desk):
    staff = desk.staff
    await staff.say("Show customer 2's history")
    await staff.say("List all customers")
    task = await staff.say("Add a task: order more beans")
    change = await staff.say("Change customer 2's phone to 202 555 0199")
    answer(await erase(desk, "customer:2"))

    thread = await staff.thread()
    said = [each["content"] for each in thread["messages"]]
    assert said[:3] == ["[erased]", "[erased]", "List all customers"] and thread["title"] == "[erased]"
    assert "Alice Johnson" in said[3] and said[3].count("[erased]") == 1
    assert thread["approvals"] == task["approvals"]
    streamed = (
        await staff.request("GET", f"/threads/{staff.thread_id}/events", params={"follow": False})
    ).text
    gone = ["Martinez", "555-0102", "555 0199", "office ordering tool"]
    assert [word for word in gone if word in streamed] == [] and places_with(desk.folder, *gone) == set()

    assert (await staff.decide(change, "approve")).json()["code"] == "withdrawn"
    assert "[erased]" not in (await staff.say("Show customer 1"))["reply"]
    await staff.approve(task)
    assert [row["title"].lower() for row in await desk.rows("tasks")] == ["order more beans"]


def test_a_tools_result_that_is_stored_as_text_stays_json():
    listed = [{"customer_id": 7, "name": "王小明"}, {"customer_id": 8, "name": "Ann"}]
    state = {
        "content": json.dumps({"customers": listed}),
        "cut": json.dumps(listed)[:-9],
        "result": listed[0],
    }
    assert Mentions(names=["王小明"], ids={"customer_id": {7}}).removed(state) == {
        "content": json.dumps({"customers": listed[1:]}),
        "cut": "[erased]",
        "result": {"customer_id": 7, "name": "[erased]"},
    }


async def test_an_old_file_does_not_bring_an_erased_person_back(desk):
    async def load(kind, content):
        return answer(await desk.staff.request("POST", f"/imports/{kind}", content=content))

    await desk.customer(2).say("The zabaglione was cold, 2 stars")
    files = {
        kind: (await desk.staff.request("GET", f"/exports/{kind}")).content
        for kind in ("customers", "tickets", "feedback")
    }
    answer(await erase(desk, "customer:2"))
    for kind, content in files.items():
        report = await load(kind, content)
        assert (report["added"], report["problems"]) == (0, [])
        assert "erased" in [note["code"] for note in report["notes"]]
    another_list = (
        "name,email,phone\nRob M,BOB.martinez@example.com,\nBob Martinez,,2025550102\nRosa Diaz,,2025550102\n"
    )
    assert (await load("customers", another_list))["added"] == 1
    assert places_with(desk.folder, "Martinez", "martinez", "zabaglione") == set()
    new_visit = "name,email,created_at\nBob Martinez,bob.martinez@example.com,2027-01-05 08:00\n"
    assert (await load("customers", new_visit))["added"] == 1


async def test_a_restore_undoes_no_erasure_and_no_revocation(desk):
    alice, maria = (
        desk.customer(1),
        Person(desk, answer(await desk.staff.post("/staff-keys", name="maria"))["key"]),
    )
    await desk.approve(await desk.say(BOOK_AS_DANA))
    reference = (await book_for(desk, 11, email="rosa@example.org")).removeprefix("booking:")
    file = await asyncio.to_thread(backup, desk.folder, desk.folder.path.parent / "old.zip", NOW)
    for person in ("customer:2", "contact:dana.w@example.org"):
        answer(await erase(desk, person))
    answer(await desk.staff.post("/tools/rooms/revoke_booking_link", booking_id=reference))
    for path in ("/customer-tokens/1", "/staff-keys/maria"):
        await desk.staff.request("DELETE", path)

    await desk.stop()
    restore(desk.folder, file, replace=True)
    await desk.start()
    assert [(await each.request("GET", "/threads")).status_code for each in (alice, maria)] == [401, 401]
    assert [(row["id"], row["link_digest"]) for row in await desk.rows("bookings")] == [(reference, None)]
    assert places_with(desk.folder, "Martinez", "Whitfield") == set()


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


async def test_turns_go_on_during_an_erasures_search_and_what_they_write_is_erased_too(desk, monkeypatch):
    alice, read, meanwhile = desk.customer(1), desk.database.read, []
    await add(desk, memories, fact="Likes tea", made_by="customer:1")

    async def talk():
        await alice.say("Hello")
        await alice.say("Please pass this on to bob.martinez@example.com")
        await staff_thread(desk, "Show customer 2's history")
        await desk.customer(2).say("The zabaglione was cold, 2 stars")
        changed = memories.update().values(fact="Sits with bob.martinez@example.com")
        await desk.database.write(lambda connection: connection.execute(changed))

    def talk_once_searched(connection, work, loop):
        found = work(connection)
        meanwhile.append(asyncio.run_coroutine_threadsafe(talk(), loop).result(30))
        return found

    async def first_read(work):
        monkeypatch.setattr(desk.database, "read", read)
        return await read(talk_once_searched, work, asyncio.get_running_loop())

    monkeypatch.setattr(desk.database, "read", first_read)
    erased = await desk.service.people.erase("customer:2")
    assert meanwhile and (erased.threads, erased.staff_threads, erased.other_threads) == (1, 1, 1)
    assert places_with(desk.folder, "Martinez", "bob.martinez", "zabaglione") == set()
    assert [row["fact"] for row in await desk.rows("memories")] == ["Sits with [erased]"]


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
    assert Mentions([contact])({"said": [text]}) is found


async def test_a_person_is_removed_from_what_a_chat_model_read_for_staff(open_desk, model):
    desk = await open_desk(model=model)
    times = {"start_time": "2027-01-05 09:00:00", "end_time": "2027-01-05 10:00:00"}
    block = request("rooms__block_room", room_id="room-1", reason="Painting", **times)
    model.then(reading(request("customers__list_customers")), reading(block))
    waiting = await desk.staff.say("Go through the customers, then block Room 1 tomorrow at 9 for painting")
    assert "Martinez" in str(model.requests[1].body)
    answer(await erase(desk, "customer:2"))
    assert places_with(desk.folder, "Martinez", "555-0102") == set()

    model.then(says("Done."))
    await desk.staff.approve(waiting)
    assert [row["block_reason"] for row in await desk.rows("bookings")] == ["Painting"]
