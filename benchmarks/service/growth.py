"""Whether a turn stays quick, and memory flat, as a thread, the database and the audience grow."""

import asyncio
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.service.clients import STAFF_KEY, Frontdesk
from benchmarks.service.contenders import Stage, contender
from benchmarks.service.load import timed, under_load
from frontdesk.database.tables import metadata

_PAIRS = 30
_ONE_IN_PENDING = 50

Job = Callable[[], Awaitable[object]]


async def long_thread(name: str, stage: Stage, turns: int) -> str:
    async with contender(name, stage) as entered:
        client = entered.client
        file = entered.server.folder / ("frontdesk.db" if name == "frontdesk" else "checkpoints.db")
        await client.look_up()
        before, old = _stored_bytes(file), None
        for _ in range(turns):
            old = await client.look_up(old)
        grown = (_stored_bytes(file) - before) / 1e6
        young = []
        for _ in range(_PAIRS):
            thread_id = None
            for _ in range(9):
                thread_id = await client.look_up(thread_id)
            young.append(thread_id)
        tenth, last = await _side_by_side(
            lambda: client.look_up(young.pop()), partial(client.look_up, old), _PAIRS
        )
    return (
        f"{grown:.2f} MB; turn {turns} takes {last / tenth:.2f} times turn 10 ({last:.0f} and {tenth:.0f} ms)"
    )


async def many_threads(stage: Stage, few: int, many: int) -> str:
    async with AsyncExitStack() as stack:
        clients = []
        for count in (few, many):
            folder = stage.new_business()
            async with contender("frontdesk", stage, folder) as first:
                assert isinstance(first.client, Frontdesk)
                done, pending = await first.client.look_up(), (await first.client.propose())["thread_id"]
            copy_thread(folder.database_file, done, count - count // _ONE_IN_PENDING)
            copy_thread(folder.database_file, pending, count // _ONE_IN_PENDING)
            clients.append((await stack.enter_async_context(contender("frontdesk", stage, folder))).client)
        small, large = clients
        turn = await _side_by_side(small.look_up, large.look_up, 10 * _PAIRS)
        inbox = await _side_by_side(partial(_inbox, small), partial(_inbox, large), 10 * _PAIRS)
    return "; ".join(
        f"{what} takes {times[1] / times[0]:.2f} times as long ({times[1]:.1f} and {times[0]:.1f} ms)"
        for what, times in (("a turn", turn), ("the inbox", inbox))
    )


async def soak(stage: Stage, streams: int, seconds: float) -> Iterator[str]:
    """The streams stay open under full load, and each must then hear its own thread's next turn."""
    async with contender("frontdesk", stage) as entered, AsyncExitStack() as stack:
        client, server = entered.client, entered.server
        await under_load(client, min(10, seconds))
        idle, threads = server.megabytes(), [await client.look_up() for _ in range(streams)]
        readers = [await _listening(stack, server.url, each) for each in threads]
        memory, turns, began = [], 0, time.perf_counter()
        for _ in range(10):
            turns += await under_load(client, seconds / 10)
            memory.append(server.megabytes())
        rate = turns / (time.perf_counter() - began)
        for thread_id, reader in zip(threads, readers, strict=True):
            await client.look_up(thread_id)
            await asyncio.wait_for(reader.readuntil(b"event: done"), 30)
    complaints = [
        line
        for line in (server.folder / "server.log").read_text().splitlines()
        if " ERROR " in line or " WARNING " in line
    ]
    return iter(
        [
            f"{turns} turns at {rate:.0f} a second; every stream heard its turn; "
            f"{len(complaints)} errors or warnings in the log",
            f"{idle:.0f} MB before the streams; then, at each tenth: "
            f"{', '.join(f'{each:.0f}' for each in memory)}",
        ]
    )


async def _side_by_side(one: Job, other: Job, pairs: int) -> tuple[float, float]:
    """In turn, so that whatever else the machine does slows both alike."""
    times = [(await timed(one), await timed(other)) for _ in range(pairs)]
    return median(each[0] for each in times), median(each[1] for each in times)


async def _inbox(client: Frontdesk) -> None:
    for path in (
        "/approvals",
        "/threads?with_staff=true",
        "/unknown-writes",
        "/alerts",
        "/inbox/events?follow=false",
    ):
        (await client.http.get(path)).raise_for_status()


async def _listening(stack: AsyncExitStack, url: str, thread_id: str) -> asyncio.StreamReader:
    reader, writer = await asyncio.open_connection("127.0.0.1", url.rpartition(":")[2])
    stack.callback(writer.close)
    writer.write(
        f"GET /threads/{thread_id}/events HTTP/1.1\r\nHost: desk\r\n"
        f"Authorization: Bearer {STAFF_KEY}\r\n\r\n".encode()
    )
    await reader.readuntil(b"event: done")
    return reader


def _stored_bytes(file: Path) -> int:
    with closing(sqlite3.connect(file)) as database:
        pages, size = (
            database.execute(f"PRAGMA {each}").fetchone()[0] for each in ("page_count", "page_size")
        )
    return int(pages * size)


def copy_thread(file: Path, thread_id: str, times: int) -> None:
    """Copies a real thread, with all its rows, under new ids."""
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TEMP TABLE copies (new)")
        database.executemany("INSERT INTO copies VALUES (lower(hex(randomblob(16))))", [()] * times)
        for name in ("threads", "turns", "messages", "events", "checkpoints", "history", "approvals"):
            ids = {"thread_id": "new", "id": {"messages": "NULL", "events": "id"}.get(name, "new")}
            columns = [f'"{each}"' for each in metadata.tables[name].c.keys()]  # noqa: SIM118
            values = [ids.get(each.strip('"'), each) for each in columns]
            owner = "id" if name == "threads" else "thread_id"
            database.execute(
                f"INSERT INTO {name} ({', '.join(columns)}) SELECT {', '.join(values)} "
                f"FROM {name}, copies WHERE {owner} = ?",
                [thread_id],
            )
