import asyncio
from datetime import timedelta

from frontdesk.checkpoints import retention, threads
from frontdesk.checkpoints.retention import forget_old
from frontdesk.database.tables.access import write_keys
from frontdesk.database.tables.docs import unanswered_questions
from frontdesk.domain.caller import OWNER, Caller
from tests.desk import MONDAY_MORNING as NOW
from tests.holdings import everything, folder_at, places_with, unfinished_turn

BOB = Caller(role="customer", id="2")


def add_key(connection, key, caller, days_ago):
    made = NOW - timedelta(days=days_ago)
    row = {"key": key, "digest": "", "caller": caller.key, "result": {}, "created_at": made}
    connection.execute(write_keys.insert(), row)


async def test_the_service_erases_idle_threads_but_not_one_that_waits(open_desk):
    desk = await open_desk("retention_days = 2", own=True)
    recent, bob = desk.visitor(), desk.customer(2)
    await desk.say("Hello, xylophone")
    await recent.say("Hello")
    waiting = await bob.say("My new e-mail is bob@example.org")
    question = {"question": "Any xylophone?", "made_by": BOB.key, "created_at": desk.clock()}
    await desk.database.write(lambda connection: connection.execute(unanswered_questions.insert(), question))
    desk.clock.advance(days=1)
    await recent.say("Thanks")
    desk.clock.advance(days=1, hours=1)

    await desk.restart()
    async with asyncio.timeout(60):
        while await desk.rows("unanswered_questions"):
            await asyncio.sleep(0.02)
    assert {row["id"] for row in await desk.rows("threads")} == {recent.thread_id, bob.thread_id}
    assert (await desk.staff.approve(waiting))["tool_calls"][0]["status"] == "done"
    await desk.stop()
    assert places_with(desk.folder, "xylophone") == set()


async def test_replicas_forget_in_batches_and_spare_what_a_turn_needs(tmp_path, database_url, monkeypatch):
    monkeypatch.setattr(retention, "_BATCH", 3)
    folder, long_ago = folder_at(tmp_path, database_url), NOW - timedelta(days=30)

    def left(table, column):
        return {row[column] for row in everything(folder)[table]}

    with folder.database() as one, folder.database() as other:
        with one.transaction() as connection:
            running = unfinished_turn(connection, BOB, long_ago)
            for number in range(20):
                threads.create(connection, f"idle {number}", OWNER, "", long_ago)
            for key in [("replayable", BOB, 30), ("old", OWNER, 8), ("newer", OWNER, 6), ("new", OWNER, 1)]:
                add_key(connection, *key)

        await forget_old(one, None, NOW)
        assert (left("write_keys", "key"), len(left("threads", "id"))) == ({"replayable", "newer", "new"}, 21)
        await asyncio.gather(forget_old(one, 5, NOW), forget_old(other, 5, NOW))
        assert (left("write_keys", "key"), left("threads", "id")) == ({"replayable", "new"}, {running})
