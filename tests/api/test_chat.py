import asyncio
import json
from uuid import uuid4

import httpx
import pytest

from tests.desk import STAFF_KEY, events_in

BOOK = "Book a room tomorrow from 9 to 10"
KEY = {"Idempotency-Key": "sixteen-characters-or-more"}


async def test_a_stream_has_the_contracts_events_in_order(desk):
    response = await desk.post("/chat", message=BOOK)
    assert response.headers["content-type"].startswith("text/event-stream")
    events = events_in(response.text)
    kinds = list(dict.fromkeys(each["event"] for each in events))
    assert kinds == ["turn", "step", "tool_call", "tool_result", "approval", "token", "done"]
    assert [each["id"] for each in events] == list(range(1, len(events) + 1))
    result = events[-1]["data"]
    assert events[0]["data"] == {
        "thread_id": result["thread_id"],
        "turn_id": result["turn_id"],
        "message": "Book a room tomorrow from 9 to 10",
    }
    assert "".join(each["data"]["text"] for each in events if each["event"] == "token") == result["reply"]

    path = f"/threads/{result['thread_id']}/events?follow=false"
    assert events_in((await desk.request("GET", path, {"Last-Event-ID": "3"})).text) == events[3:]


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        ('{"message": ""}', 422, "empty"),
        ('{"message": " \\n "}', 422, "empty"),
        (json.dumps({"message": "x" * 4001}), 422, "limit is 4000"),
        (json.dumps({"message": "x" * 70_000}), 413, "65536 bytes"),
        ('{"message": "hi"', 400, "not valid JSON"),
        (b'{"message": "\xff"}', 400, "body"),
        ('{"message": 5}', 422, "message"),
        ("[]", 422, "JSON object"),
        ('{"message": "hi", "x": ' + "[" * 5000 + "]" * 5000 + "}", 422, "nested"),
        ('{"message": "hi", "thread_id": "unknown"}', 404, "no such thread"),
        ('{"message": "hi", "thread_id": "\\u0000\\ud800"}', 404, "no such thread"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_bad_input_gets_a_problem_document_and_stores_nothing(desk, content, status, cause):
    response = await desk.request("POST", "/chat", {"Content-Type": "application/json"}, content=content)
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert cause in response.json()["detail"] and response.json()["status"] == status
    assert await desk.rows("threads") == []


async def test_odd_characters_are_kept_as_far_as_a_database_can(desk):
    content = '{"message": "The coffee was cold\\u0000 and \\ud800 awful [[[ \\u2028 <b>{x}</b> %s"}'
    response = await desk.request("POST", "/chat", {"Content-Type": "application/json"}, content=content)
    assert events_in(response.text)[-1]["event"] == "done"
    [entry] = await desk.new_rows("feedback")
    assert entry["feedback"] == "The coffee was cold\ufffd and \ufffd awful [[[ \u2028 <b>{x}</b> %s"


async def test_a_retry_with_the_same_key_returns_the_first_turn(desk):
    body = {"message": "The coffee was cold", "stream": False}
    answers = await asyncio.gather(*(desk.request("POST", "/chat", KEY, json=body) for _ in range(5)))
    assert len({each.text for each in answers}) == 1
    assert len(await desk.new_rows("feedback")) == 1
    for other in ({"message": "Another"}, body | {"location": "riverside"}):
        assert (await desk.request("POST", "/chat", KEY, json=other)).json()["code"] == "key_reused"
    assert (await desk.request("POST", "/chat", {"Idempotency-Key": "short"}, json=body)).status_code == 422
    another_caller = await desk.customer(1).request("POST", "/chat", KEY, json=body)
    assert another_caller.json()["turn_id"] != answers[0].json()["turn_id"]


@pytest.mark.parametrize("path", ["/chat", "/a2a"])
async def test_a_key_that_two_visitors_could_choose_gives_neither_the_others_thread(desk, path):
    async def sent_from(address, key):
        message = {"messageId": key, "role": "ROLE_USER", "parts": [{"text": "Hello"}]}
        body = {
            "/chat": {"message": "Hello", "stream": False},
            "/a2a": {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}},
        }[path]
        transport = httpx.ASGITransport(desk.app, client=(address, 1))
        async with httpx.AsyncClient(transport=transport, base_url="http://desk") as http:
            headers = {"Idempotency-Key": key, "A2A-Version": "1.0"}
            return (await http.post(path, json=body, headers=headers)).text

    first = await sent_from("192.0.2.1", "message-00000001")
    stranger = await sent_from("192.0.2.2", "message-00000001")
    (thread,) = await desk.rows("threads")
    assert thread["id"] not in stranger and "key_reused" in stranger
    assert thread["id"] in first and await sent_from("192.0.2.1", "message-00000001") == first

    # A phone may leave the Wi-Fi between two tries.
    random = str(uuid4())
    assert await sent_from("192.0.2.1", random) == await sent_from("192.0.2.2", random)
    assert len(await desk.rows("threads")) == 2


async def test_a_conversation_and_a_paused_one_go_on_after_a_restart(desk):
    paused = desk.visitor()
    await desk.say("I need a room tomorrow at 2")
    await paused.say(BOOK)
    await desk.restart()
    await desk.approve(await desk.say("for an hour"))
    await paused.say("yes")
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00", "room-1 01-05 14:00-15:00"]


async def test_the_transcript_is_whole_while_the_checkpoint_stays_small(desk):
    sizes = []
    for _ in range(30):
        await desk.say("Thanks!")
        [stored] = await desk.rows("checkpoints")
        sizes.append(len(stored["checkpoint"]))
    assert sizes[-1] < 1.05 * sizes[9]
    assert [each["role"] for each in (await desk.thread())["messages"]] == ["user", "assistant"] * 30
    assert await desk.rows("steps") == []


async def test_lists_are_paged(desk):
    started = [(await desk.visitor().say(BOOK))["thread_id"] for _ in range(3)]
    for path in ("/threads", "/approvals"):
        first = await desk.staff.get(path, limit=2)
        second = await desk.staff.get(path, limit=2, after=first["next"])
        assert [each["thread_id"] for each in first["items"] + second["items"]] == started[::-1]
        assert second["next"] is None
        assert (await desk.staff.request("GET", f"{path}?after=nonsense")).status_code == 422


async def test_erasing_a_thread_leaves_only_the_audit_of_what_it_withdrew(desk):
    turn = await desk.say(BOOK)
    assert (await desk.request("DELETE", f"/threads/{turn['thread_id']}")).status_code == 204
    for table in ("threads", "turns", "messages", "events", "checkpoints", "approvals"):
        assert await desk.rows(table) == []
    assert [each["decision"] for each in await desk.rows("audit")] == ["withdraw"]
    assert (await desk.decide(turn, "approve")).status_code == 404


async def test_the_rate_limit_counts_each_address_and_says_how_long_to_wait(open_desk):
    desk = await open_desk(rate_limit=2)
    answers = [await desk.post("/chat", message="Hello", stream=False) for _ in range(3)]
    assert [each.status_code for each in answers] == [200, 200, 429]
    assert 1 <= int(answers[-1].headers["Retry-After"]) <= 60


async def test_a_pasted_key_is_never_stored(desk):
    token = desk.customer(1).headers["Authorization"]
    await desk.say(f"My keys are {STAFF_KEY} and {token}. Show customer 1")
    stored = str(
        [await desk.rows(table) for table in ("threads", "messages", "turns", "events", "checkpoints")]
    )
    assert STAFF_KEY not in stored and token.split(".")[-1] not in stored and "Alice" not in stored


async def test_the_examples_on_the_openapi_pages_work(desk):
    body = (await desk.get("/openapi.json"))["paths"]["/chat"]["post"]["requestBody"]
    for example in body["content"]["application/json"]["examples"].values():
        assert (await desk.staff.post("/chat", **example["value"])).json()["intents"]
    assert "https://" not in (await desk.request("GET", "/docs")).text
    assert "plan -.-> human_interrupt" in (await desk.staff.request("GET", "/graph")).text
