"""Several services on one database: PostgreSQL replicas, or a second service on one SQLite folder."""

import asyncio
import signal
from datetime import UTC, datetime, timedelta

import pytest

from tests.chaos import model, patches
from tests.chaos.cluster import until
from tests.chaos.reading import arriving, next_of_kind, send_and_leave
from tests.desk import answer

PROBLEM = model.problem("m1x")


def tickets(cluster):
    return cluster.rows("tickets", issue_description=PROBLEM)


def replies(cluster):
    return [row.content for row in cluster.rows("messages", role="assistant")]


async def test_a_thread_is_started_on_one_streamed_from_another_and_approved_on_a_third(cluster):
    first, second, third = await cluster.start_many(3)
    turn = await first.say(PROBLEM)
    async with second.http.stream("GET", f"/threads/{turn['thread_id']}/events") as response:
        events = arriving(response)
        assert (await next_of_kind(events, "done"))["data"] == turn
        approved = answer(await third.decide(turn, "approve"))
        assert (await next_of_kind(events, "done"))["data"] == approved
    assert len(tickets(cluster)) == 1


async def test_thirty_messages_at_once_are_all_answered_in_order(cluster):
    replicas = await cluster.start_many(2)
    thread_id = (await replicas[0].say(model.feedback("m0x")))["thread_id"]
    sent = [model.feedback(model.mark(number)) for number in range(1, 31)]
    turns = await asyncio.gather(*(replicas[n % 2].say(each, thread_id) for n, each in enumerate(sent)))
    assert [turn["tool_calls"][0]["result"]["feedback"] for turn in turns] == sent

    transcript = answer(await replicas[1].http.get(f"/threads/{thread_id}"))["messages"]
    assert [each["role"] for each in transcript] == ["user", "assistant"] * 31
    written = [row.feedback for row in cluster.rows("feedback", made_by=f"visitor:{thread_id}")]
    assert written == [each["content"] for each in transcript[::2]]
    assert sorted(written[1:]) == sorted(sent)


async def test_another_replica_finishes_the_turn_of_one_that_was_killed(cluster):
    doomed = await cluster.start()
    cluster.model.answering.clear()
    await send_and_leave(doomed, model.feedback("m1x"))
    await until(lambda: cluster.model.held)
    doomed.kill()
    cluster.model.answering.set()
    await cluster.start()
    await cluster.settled()
    assert len(cluster.rows("feedback", feedback=model.feedback("m1x"))) == len(replies(cluster)) == 1


async def test_a_living_replica_keeps_its_turn(cluster):
    slow = await cluster.start()
    turn = (await send_and_leave(slow, model.STALLING))["data"]
    await until(lambda: cluster.model.requests)
    other = await cluster.start()
    # Accepting a message makes the other replica try for the thread at once.
    await send_and_leave(other, model.feedback("m1x"), turn["thread_id"])
    await other.say(model.feedback("m2x"))
    assert len(cluster.unfinished()) == 2
    assert cluster.rows("turns", id=turn["turn_id"])[0].attempt == 1


async def test_a_stalled_turn_is_cancelled_from_another_replica_and_the_thread_goes_on(cluster):
    stalled = await cluster.start()
    async with stalled.http.stream("POST", "/chat", json={"message": model.STALLING}) as response:
        events = arriving(response)
        thread_id = (await anext(events))["data"]["thread_id"]
        await until(lambda: cluster.model.requests)
        other = await cluster.start()
        assert answer(await other.http.post(f"/threads/{thread_id}/cancel"))["error"] == "cancelled"
        assert (await next_of_kind(events, "error"))["data"]["error"] == "cancelled"
    # With the other gone, only a replica that has let go of the model can answer.
    other.kill()
    assert (await stalled.say(model.feedback("m1x"), thread_id))["status"] == "done"


async def approve_and_freeze(cluster, *freezing):
    frozen = await cluster.start(*freezing)
    turn = await frozen.say(PROBLEM)
    approving = asyncio.create_task(frozen.decide(turn, "approve"))
    await until(frozen.is_frozen)
    return frozen, approving


@pytest.mark.only_on("postgresql")
@pytest.mark.parametrize("freezing", [patches.freezes_before_a_write, patches.freezes_after_a_write])
async def test_a_frozen_replica_that_wakes_after_a_takeover_repeats_nothing(cluster, freezing):
    frozen, approving = await approve_and_freeze(cluster, freezing)
    cluster.query(f"SELECT pg_terminate_backend(pid) {cluster.OTHER_CONNECTIONS}")
    other = await cluster.start()
    await cluster.settled()
    other.kill()

    frozen.signal(signal.SIGCONT)
    result = answer(await approving)
    assert result["tool_calls"][0]["result"]["ticket_id"] == tickets(cluster)[0].id
    # The thread's next turn runs there only after the stale attempt has ended.
    await frozen.say(model.feedback("m2x"), result["thread_id"])
    assert len(tickets(cluster)) == 1
    assert len(replies(cluster)) == 3


@pytest.mark.only_on("postgresql")
async def test_a_replica_that_freezes_holding_a_lock_is_taken_over_with_nobody_stepping_in(cluster):
    frozen = await cluster.start(patches.impatient, patches.freezes_holding_a_lock)
    asking = asyncio.create_task(frozen.say(model.feedback("m1x")))
    await until(frozen.is_frozen)
    await cluster.start()
    await cluster.settled()

    frozen.signal(signal.SIGCONT)
    assert (await asking)["status"] == "done"
    assert len(cluster.rows("feedback", feedback=model.feedback("m1x"))) == len(replies(cluster)) == 1


@pytest.mark.only_on("postgresql")
async def test_a_frozen_replica_does_not_make_a_booking_that_was_refused_meanwhile(cluster):
    start = datetime.now(UTC).replace(hour=9, minute=0) + timedelta(days=2)
    wish = model.booking("m1x", 1, start, start + timedelta(hours=1))
    frozen = await cluster.start(patches.freezes_before_a_write)
    turn, rivals = await frozen.say(wish), await frozen.say(wish)
    approving = asyncio.create_task(frozen.decide(turn, "approve"))
    await until(frozen.is_frozen)
    other = await cluster.start()
    answer(await other.decide(rivals, "approve"))
    cluster.query(f"SELECT pg_terminate_backend(pid) {cluster.OTHER_CONNECTIONS}")
    await cluster.settled()
    other.kill()
    # The room comes free again before the frozen replica's write arrives.
    cluster.query("UPDATE bookings SET status = 'cancelled' RETURNING id")

    frozen.signal(signal.SIGCONT)
    assert "was taken" in answer(await approving)["reply"]
    await frozen.say("no", turn["thread_id"])
    assert cluster.rows("bookings", status="confirmed") == []
