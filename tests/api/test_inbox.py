import asyncio
import json
from contextlib import asynccontextmanager

import sqlalchemy as sa

from tests.desk import STAFF_KEY, Person, answer, events_in


@asynccontextmanager
async def listening(desk, key=STAFF_KEY):
    """A queue of the stream's events, then None. httpx would hold them all back until the stream ends."""
    heard = asyncio.Queue()

    async def send(message):
        for line in message.get("body", b"").splitlines():
            if line.startswith(b"data: "):
                heard.put_nowait(json.loads(line.removeprefix(b"data: ")))

    headers = [(b"authorization", f"Bearer {key}".encode())]
    scope = {
        "type": "http",
        "method": "GET",
        "path": "/inbox/events",
        "query_string": b"",
        "headers": headers,
    }
    serving = asyncio.create_task(desk.app(scope, asyncio.Event().wait, send))
    serving.add_done_callback(lambda _: heard.put_nowait(None))
    try:
        async with asyncio.timeout(60):
            yield heard
    finally:
        serving.cancel()
        await asyncio.wait([serving])


async def glance(desk):
    response = await desk.staff.request("GET", "/inbox/events", params={"follow": False})
    [event] = events_in(response.text)
    return event["data"]


async def test_it_counts_what_waits_for_staff_and_each_thing_once(desk):
    assert not any((await glance(desk))["counts"].values())
    await desk.say("Book a room tomorrow from 9 to 10")
    bob = desk.customer(2)
    await bob.say("Change my e-mail to bob@example.org")
    await desk.visitor().say("Get me a person")
    await desk.visitor().say("The coffee was cold and the waiter was rude. 1 star")
    await desk.service.workflows.catch_up()
    before = await glance(desk)
    expected = {"approvals": 1, "waiting": 1, "follow_ups": 1, "tasks": 1, "alerts": 0, "unknown_writes": 0}
    assert before["counts"] == expected

    await bob.say("sorry, it's robert@example.org")
    after = await glance(desk)
    assert after["counts"] == expected
    assert after["marks"]["approvals"] != before["marks"]["approvals"]
    assert after["marks"]["follow_ups"] == before["marks"]["follow_ups"]
    assert (await bob.request("GET", "/inbox/events")).status_code == 403


async def test_it_hears_other_replicas_and_ends_with_its_key_or_its_service(open_desk):
    desk, replica = await open_desk(), await open_desk()
    key = answer(await desk.staff.post("/staff-keys", name="night shift"))["key"]
    async with listening(desk) as owner, listening(desk, key) as night_shift:
        assert (await owner.get())["counts"]["tasks"] == (await night_shift.get())["counts"]["tasks"] == 0
        answer(await Person(replica, key).post("/tools/notes/add_task", title="Order cups"))
        assert (await owner.get())["counts"]["tasks"] == (await night_shift.get())["counts"]["tasks"] == 1

        await replica.staff.request("DELETE", "/staff-keys/night shift")
        assert await night_shift.get() is None
        assert owner.empty()
        await desk.service.desk.runner.drain()
        assert await owner.get() is None


async def test_many_consoles_share_their_looks(desk):
    looks = []

    @sa.event.listens_for(desk.database.engine, "before_cursor_execute")
    def note(connection, cursor, statement, *rest):
        if "count(staff_keys.revoked_at)" in statement:
            looks.append(statement)

    await asyncio.gather(*(glance(desk) for _ in range(30)))
    assert 0 < len(looks) <= 5


async def test_a_turn_and_the_inbox_read_no_more_as_threads_pile_up(open_desk):
    """SQLite's plans say so, whatever the tables hold. PostgreSQL's depend on that."""
    desk, statements = await open_desk(database_url=None), []
    sa.event.listen(desk.database.engine, "before_cursor_execute", lambda *sent: statements.append(sent[2:4]))
    await desk.say("Book a room tomorrow from 9 to 10")
    for path in ("/approvals?approver=staff", "/threads?with_staff=true", "/inbox/events?follow=false"):
        assert (await desk.staff.request("GET", path)).is_success

    def plans(connection):
        reads = [
            (sql, args) for sql, args in list(statements) if sql.startswith("SELECT") and "<=" not in sql
        ]
        return [
            row[3]
            for sql, args in reads
            for row in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", args)
        ]

    for step in await desk.database.read(plans):
        assert not step.startswith(("SCAN threads", "SCAN approvals")) and "approvals_by_expiry" not in step
