"""Event streams over real sockets, with readers who drop, idle or fall behind."""

import asyncio
import socket
from pathlib import Path

import pytest

from tests.chaos import model, patches
from tests.chaos.cluster import until
from tests.chaos.reading import arriving, reply_in, send_and_leave
from tests.desk import events_in


async def test_a_client_that_drops_after_every_event_loses_nothing_and_gets_nothing_twice(cluster):
    replicas = await cluster.start_many(2)
    cluster.model.answering.clear()
    seen = [await send_and_leave(replicas[0], model.problem("m1x"))]
    path = f"/threads/{seen[0]['data']['thread_id']}/events"
    while seen[-1]["event"] != "done":
        last = {"Last-Event-ID": str(seen[-1]["id"])}
        async with replicas[len(seen) % 2].http.stream("GET", path, headers=last) as response:
            seen.append(await anext(arriving(response)))
        cluster.model.answering.set()
    assert seen == events_in((await replicas[0].http.get(path, params={"follow": False})).text)
    assert reply_in(seen) == seen[-1]["data"]["reply"]


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs Linux, to count a process's files")
async def test_clients_that_drop_leak_no_connection(cluster):
    replica = await cluster.start()
    thread_id = (await replica.say(model.problem("m1x")))["thread_id"]

    def open_files():
        return len(list(Path(f"/proc/{replica.process.pid}/fd").iterdir()))

    async def drop():
        async with replica.http.stream("GET", f"/threads/{thread_id}/events") as response:
            await anext(arriving(response))

    before = open_files()
    await asyncio.gather(*(drop() for _ in range(100)))
    # The pool may have grown to its size: eight connections, each of two files on SQLite.
    await until(lambda: open_files() <= before + 16)
    assert (await replica.say("yes", thread_id))["status"] == "done"


@pytest.mark.only_on("sqlite")
async def test_a_silent_stream_is_kept_alive(cluster):
    replica = await cluster.start(patches.impatient)
    async with replica.http.stream("POST", "/chat", json={"message": model.STALLING}) as response:
        comments = (line async for line in response.aiter_lines() if line.startswith(":"))
        assert [await anext(comments) for _ in range(3)]


@pytest.mark.only_on("sqlite")
async def test_a_reader_who_has_stopped_reading_holds_nobody_up(cluster):
    replica, loop = await cluster.start(patches.small_send_buffers), asyncio.get_running_loop()
    # Every later event repeats these words, so a few turns fill all the buffers on the way.
    long = f"{model.feedback('m1x')} {'and so was the cake, ' * 180}"
    thread_id = (await replica.say(long))["thread_id"]
    path = f"/threads/{thread_id}/events"
    with socket.socket() as slow:
        slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        slow.connect(("127.0.0.1", replica.port))
        slow.sendall(f"GET {path} HTTP/1.1\r\nHost: desk\r\n\r\n".encode())
        slow.setblocking(False)
        turns = [await replica.say(long, thread_id) for _ in range(12)]
        whole = (await replica.http.get(path, params={"follow": False})).text
        assert len(whole) > 200_000

        received = b""
        while received.count(b"event: done") <= len(turns):
            received += (more := await asyncio.wait_for(loop.sock_recv(slow, 65_536), 120))
            assert more
    assert received.count(b"\nevent: ") == len(events_in(whole))
