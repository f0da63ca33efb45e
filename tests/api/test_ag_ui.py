"""`/ag-ui`, driven by the real `@ag-ui/client`, and by hand where that client would not send it."""

import asyncio
import json
from pathlib import Path
from uuid import uuid4

import pytest

from tests.desk import answer

PACKAGES = Path(__file__).parents[2] / ".venv" / "reference"
BOOKING = "Book a room tomorrow from 9 to 10"


@pytest.fixture
async def client(desk, on_a_port):
    if not (PACKAGES / "node_modules" / "@ag-ui" / "client").exists():
        pytest.skip("needs Node and @ag-ui/client: run `make reference-servers`")
    script, pipe = Path(__file__).with_name("ag_ui_client.mjs"), asyncio.subprocess.PIPE
    url = f"{await on_a_port(desk)}/ag-ui"
    node = await asyncio.create_subprocess_exec("node", script, PACKAGES, url, stdin=pipe, stdout=pipe)

    async def run(say=None, resume=None):
        node.stdin.write(json.dumps({"say": say} | ({"resume": resume} if resume else {})).encode() + b"\n")
        return json.loads(await node.stdout.readline())

    # The client compares an interrupt's expiry with the real time.
    desk.clock.advance(weeks=52 * 50)
    yield run
    node.stdin.close()
    await node.wait()


def resolved(interrupt, **payload):
    return [{"interruptId": interrupt["id"], "status": "resolved", "payload": payload}]


def cancelled(interrupt):
    return [{"interruptId": interrupt["id"], "status": "cancelled"}]


def status_of(interrupt, ran):
    [result] = [each for each in ran["messages"] if each.get("toolCallId") == interrupt["toolCallId"]]
    return json.loads(result["content"])["status"]


def run_of(text=None, thread_id=None, **more):
    messages = [{"id": str(uuid4()), "role": "user", "content": text}] if text is not None else []
    return {"threadId": thread_id or str(uuid4()), "runId": "1", "messages": messages, **more}


async def events(person, run):
    response = await person.post("/ag-ui", **run)
    assert response.is_success, response.text
    return [json.loads(line[6:]) for line in response.text.splitlines() if line.startswith("data: ")]


def texts(happened):
    return [each["delta"] for each in happened if each["type"] == "TEXT_MESSAGE_CONTENT"]


async def test_the_real_client_books_a_room_through_an_approval(desk, client):
    asked = await client(BOOKING)
    [first] = asked["interrupts"]
    [call] = asked["messages"][-1]["toolCalls"]
    assert (call["id"], call["function"]["name"]) == (first["toolCallId"], "book_meeting_room")
    assert "09:00 to 10:00" in first["message"]
    assert asked["messages"][-2]["content"].endswith("Shall I book Room 1?")

    corrected = await client("Make it 11 to 12", cancelled(first))
    [second] = corrected["interrupts"]
    assert status_of(first, corrected) == "replaced"

    args = second["metadata"]["approval"]["args"]
    for wrong in ({"editedArgs": args | {"room_id": "room-99"}}, {"edited_args": args}, {"editedArgs": "2"}):
        refused = await client(resume=resolved(second, approved=True, **wrong))
        assert refused["error"] and refused["interrupts"] == [second]
    assert await desk.bookings() == []

    done = await client(resume=resolved(second, approved=True, editedArgs=args | {"room_id": "room-2"}))
    assert (done["interrupts"], status_of(second, done)) == ([], "done")
    assert "Booked" in done["messages"][-1]["content"]
    [booking] = await desk.bookings()
    assert booking.startswith("room-2") and booking.endswith("11:00-12:00")

    [third] = (await client(BOOKING))["interrupts"]
    assert status_of(third, await client(resume=resolved(third, approved=False))) == "rejected"
    [fourth] = (await client(BOOKING))["interrupts"]
    assert status_of(fourth, await client(resume=cancelled(fourth))) == "rejected"
    assert len(await desk.bookings()) == 1


async def test_the_real_client_hears_what_happened_elsewhere(desk, client):
    asked = await client(BOOKING)
    [interrupt], thread_id = asked["interrupts"], asked["threadId"]
    await desk.staff.approve({"thread_id": thread_id, "approvals": [interrupt]})
    assert (await client(resume=resolved(interrupt, approved=False)))["error"] == "approved"
    after = await client(resume=cancelled(interrupt))
    assert (after["interrupts"], status_of(interrupt, after)) == ([], "approved")
    assert "Booked" in after["messages"][-1]["content"]

    answer(await desk.staff.post(f"/threads/{thread_id}/take-over"))
    answer(await desk.staff.post(f"/threads/{thread_id}/messages", content="会议室在二楼。"))
    await client()
    polled = await client()
    assert [each["content"] for each in polled["messages"][len(after["messages"]) :]] == ["会议室在二楼。"]


async def test_a_retry_does_nothing_twice_and_a_new_page_gets_the_thread_back(desk):
    run = run_of("The coffee was cold and service was slow")
    assert await events(desk, run) == await events(desk, run)
    assert len(await desk.new_rows("feedback")) == 1

    asked = await events(desk, run_of(BOOKING, run["threadId"]))
    reloaded = await events(desk, run_of(None, run["threadId"]))
    thread = await desk.get(f"/threads/{run['threadId']}")
    assert texts(reloaded) == [each["content"] for each in thread["messages"]]
    assert thread["title"] == run["messages"][0]["content"]
    assert reloaded[-1]["outcome"] == asked[-1]["outcome"]

    long_history = [{"id": "old", "role": "assistant", "content": "a" * 200_000}]
    yes = run | {
        "messages": long_history,
        "resume": resolved(asked[-1]["outcome"]["interrupts"][0], approved=True),
    }
    assert (await events(desk, yes))[-1] == (await events(desk, yes))[-1]
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]
    assert [each["type"] for each in await events(desk, run_of())] == ["RUN_STARTED", "RUN_FINISHED"]


async def test_an_approval_for_staff_neither_stops_a_customer_nor_is_theirs_to_give(open_desk):
    desk = await open_desk('[policies.rooms]\nbook_meeting_room = "staff"')
    alice, run = desk.customer(1), run_of(BOOKING)
    finished = (await events(alice, run))[-1]
    assert finished["outcome"] == {"type": "success"}
    yes = run | {"messages": [], "resume": resolved(finished["result"]["approvals"][0], approved=True)}
    assert (await events(alice, yes))[-1]["code"] == "staff_approval"
    assert await desk.bookings() == []
    await events(desk.staff, yes)
    assert len(await desk.bookings()) == 1


async def test_what_cannot_be_taken_is_refused_and_leaves_no_thread(open_desk):
    desk = await open_desk(rate_limit=2)
    picture = [{"type": "image", "source": {"type": "data", "value": "AA==", "mimeType": "image/png"}}]
    for run, status, code in [
        ({"threadId": "1"}, 422, "invalid"),
        (run_of(" "), 422, "empty_message"),
        (run_of("a" * 4001), 422, "message_too_long"),
        (run_of(picture), 422, "not_text"),
        (run_of("Hi", "thread-1"), 422, "bad_thread_id"),
        (run_of("Hi", forwardedProps={"location": "moon"}), 422, "unknown_location"),
        (run_of("Hi"), 429, "rate_limited"),
    ]:
        response = await desk.post("/ag-ui", **run)
        assert (response.status_code, response.json()["code"]) == (status, code)
    assert (await desk.request("POST", "/ag-ui", content=b"{")).status_code == 400
    assert await desk.new_rows("threads") == []


async def test_only_an_allowed_site_may_call_it_from_a_page(open_desk):
    desk = await open_desk('name = "Shop"\nallowed_sites = ["https://shop.example"]', own=True)
    site = {"Origin": "https://shop.example"}
    asking = await desk.request("OPTIONS", "/ag-ui", site | {"Access-Control-Request-Method": "POST"})
    sent = await desk.request("POST", "/ag-ui", site, json=run_of("Hi"))
    for response in (asking, sent):
        assert (response.status_code, response.headers["Access-Control-Allow-Origin"]) == (
            200,
            site["Origin"],
        )
    other = await desk.request("POST", "/ag-ui", {"Origin": "https://other.example"}, json=run_of("Hi"))
    assert other.json()["code"] == "foreign_origin"
