"""`/ws`, with the `websockets` client over a real port."""

import asyncio
import json
import socket as sockets
from datetime import timedelta

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from frontdesk.checkpoints import events
from tests.desk import answer, events_in
from tests.mailbox import eventually
from tests.scripted_provider import stall

BOOK = "Book a room tomorrow from 9 to 10"


def dial(url, person=None, path="/ws", **options):
    headers = person.headers if person else {}
    return connect(url.replace("http", "ws") + path, additional_headers=headers, proxy=None, **options)


async def until(socket, *kinds):
    heard = []
    async with asyncio.timeout(60):
        while not heard or heard[-1]["event"] not in kinds:
            heard.append(json.loads(await socket.recv()))
    return heard


async def ask(socket, **frame):
    await socket.send(json.dumps(frame))
    return await until(socket, "done", "error", "problem", "ready", "pong")


def decision(heard, verb="approve"):
    approval = heard[-1]["data"]["approvals"][0]
    return {
        "type": "resume",
        "thread_id": approval["thread_id"],
        "approval_id": approval["id"],
        "decision": verb,
    }


async def test_a_booking_has_the_same_events_as_over_http_and_goes_on_from_any_of_them(desk, on_a_port):
    url, chat = await on_a_port(desk), {"type": "chat", "message": BOOK, "idempotency_key": "k" * 16}
    async with dial(url) as socket:
        asked = await ask(socket, **chat)
        assert await ask(socket, **chat) == asked
        ack, *booked = await ask(socket, **decision(asked), ref=7)
        assert (ack["event"], ack["ref"], ack["data"]["turn_id"]) == ("ack", 7, booked[-1]["data"]["turn_id"])
        assert await ask(socket, **decision(asked)) == booked
        assert (await ask(socket, **decision(asked, "reject")))[0]["data"]["status"] == 409
    assert await desk.bookings() == ["room-1 01-05 09:00-10:00"]

    thread_id = asked[0]["thread_id"]
    over_http = events_in((await desk.request("GET", f"/threads/{thread_id}/events?follow=false")).text)
    assert asked + booked == [{**event, "thread_id": thread_id} for event in over_http]

    await desk.restart()
    async with dial(url) as socket:
        assert await ask(socket, **chat) == asked
        await until(socket, "done")
        assert (
            await ask(socket, type="follow", thread_id=thread_id, last_event_id=booked[1]["id"]) == booked[2:]
        )


async def test_a_follower_hears_staff_and_outlives_a_change_of_settings_but_not_its_token(desk, on_a_port):
    url, token = await on_a_port(desk), desk.service.credentials.for_customer(1, timedelta(hours=1)).token
    async with dial(url, origin=url) as socket:
        assert (await ask(socket, type="auth", token=token))[0]["data"] == {"role": "customer", "id": "1"}
        asked = await ask(socket, message="Change my e-mail to alice@new.example")
        thread_id = asked[0]["thread_id"]
        assert (await ask(socket, **decision(asked)))[0]["data"]["code"] == "staff_approval"
        await desk.staff.approve(asked[-1]["data"])
        assert (await until(socket, "done"))[-1]["data"]["tool_calls"][0]["status"] == "done"

        old, file = desk.service, desk.folder.business_file
        file.write_text(f"{file.read_text('utf-8')}\n[limits]\nmessage_characters = 50", "utf-8")
        await eventually(lambda: old.desk.feed.closed)
        assert (await ask(socket, message="x" * 51))[0]["data"]["code"] == "message_too_long"
        answer(await desk.staff.post(f"/threads/{thread_id}/messages", content="All done, Alice"))
        assert (await until(socket, "message"))[-1]["data"]["content"] == "All done, Alice"

        desk.clock.advance(hours=2)
        answer(await desk.staff.post(f"/threads/{thread_id}/messages", content="Not for an expired token"))
        assert [each["data"].get("code") for each in await until(socket, "problem")] == ["expired_token"]
        with pytest.raises(ConnectionClosed, match="1008"):
            await socket.recv()


async def test_who_may_connect(open_desk, on_a_port):
    desk = await open_desk('allowed_sites = ["https://shop.example"]', own=True, rate_limit=2)
    url = await on_a_port(desk)
    stranger = {"origin": "https://shop.example.net"}
    for status, options in ((403, stranger), (403, {"origin": "null"}), (422, {"path": "/ws?token=abc"})):
        with pytest.raises(InvalidStatus, match=str(status)):
            await dial(url, **options)

    async with dial(url, origin="https://shop.example") as socket:
        assert (await ask(socket, type="auth", token="错"))[0]["data"]["status"] == 401
        await socket.wait_closed()

    night = desk.visitor()
    night.headers = {
        "Authorization": f"Bearer {answer(await desk.staff.post('/staff-keys', name='n'))['key']}"
    }
    async with dial(url, night) as socket, dial(url) as other:
        thread_id = (await ask(socket, message="Hello"))[0]["thread_id"]
        for frame in ({"type": "follow"}, {"type": "cancel"}, {"message": "Hi"}):
            assert (await ask(other, thread_id=thread_id, **frame))[0]["data"]["status"] == 404
        misspelt = (await ask(other, message="Hi", threadId=thread_id))[0]["data"]
        assert (misspelt["status"], 'did you mean "thread_id"?' in misspelt["detail"]) == (422, True)
        throttled = (await ask(other, message="Hello"))[0]["data"]
        assert throttled["status"] == 429 and throttled["retry_after"] > 0

        await desk.staff.request("DELETE", f"/threads/{thread_id}")
        assert (await until(socket, "unfollowed"))[-1]["thread_id"] == thread_id
        await desk.staff.request("DELETE", "/staff-keys/n")
        assert (await ask(socket, type="ping"))[0]["data"]["status"] == 401
        await socket.wait_closed()
    with pytest.raises(InvalidStatus, match="401"):
        await dial(url, night)


async def test_bad_frames_keep_the_socket_and_a_turn_can_be_cancelled(open_desk, on_a_port, model):
    desk = await open_desk(model=model)
    bad = {
        "": 400,
        "{": 400,
        b"\xff\xfe\xfd": 400,
        '{"message": NaN}': 400,
        "[]": 422,
        "[" * 50: 422,
        '{"type": []}': 422,
        '{"message": 5, "ref": "\\ud800"}': 422,
        '{"message": " "}': 422,
        '{"message": "Hi", "idempotency_key": "short"}': 422,
        '{"type": "follow", "thread_id": "\\u0000", "last_event_id": 0}': 404,
        json.dumps({"message": "x" * 70_000}): 413,
    }
    async with dial(await on_a_port(desk)) as socket:
        for frame, status in bad.items():
            await socket.send(frame)
            assert [each["data"]["status"] for each in await until(socket, "problem")] == [status], frame

        model.then(stall())
        await socket.send(json.dumps({"message": BOOK}))
        thread_id = (await until(socket, "step"))[0]["thread_id"]
        await eventually(lambda: model.requests)
        assert (await ask(socket, type="cancel", thread_id=thread_id))[-1]["data"]["error"] == "cancelled"


async def test_a_reader_that_does_not_read_holds_up_nobody_and_loses_nothing(desk, on_a_port):
    url, thread_id = await on_a_port(desk), (await desk.say("Hello"))["thread_id"]
    await desk.database.write(events.append, thread_id, 0, [("thought", {"text": "x" * 400_000})] * 20)
    narrow = sockets.socket()
    narrow.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 65_536)
    narrow.connect(("127.0.0.1", int(url.rpartition(":")[2])))
    async with dial(url, sock=narrow, max_queue=1, compression=None) as slow, dial(url) as quick:
        await slow.send(json.dumps({"type": "follow", "thread_id": thread_id}))
        first = await until(slow, "done")
        last = (await ask(quick, message="Thanks!", thread_id=thread_id))[-1]
        assert [each["id"] for each in first + await until(slow, "done")] == list(range(1, last["id"] + 1))
