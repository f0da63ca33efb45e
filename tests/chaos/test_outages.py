"""A service is told to stop, loses its database, or runs out of disk."""

import asyncio
import resource
import signal

import httpx
import pytest

from tests.chaos import model, patches
from tests.chaos.cluster import open_cluster, until
from tests.chaos.reading import arriving, next_of_kind, send_and_leave
from tests.desk import answer
from tests.postgres import Postgres

PROBLEM = model.problem("m1x")


async def refuses_connections(replica):
    try:
        await replica.http.get("/health")
    except httpx.TransportError as error:
        return isinstance(error, httpx.ConnectError)
    return False


async def test_sigterm_lets_a_running_turn_finish_and_ends_idle_streams(cluster):
    replica = await cluster.start()
    idle = await replica.say(PROBLEM)
    cluster.model.answering.clear()
    async with (
        replica.http.stream("GET", f"/threads/{idle['thread_id']}/events") as watching,
        replica.http.stream("POST", "/chat", json={"message": model.feedback("m2x")}) as running,
    ):
        waiting = asyncio.create_task(replica.say(model.feedback("m3x")))
        await until(lambda: cluster.model.held == 2)
        replica.signal(signal.SIGTERM)
        await until(lambda: refuses_connections(replica))
        cluster.model.answering.set()
        assert [event async for event in arriving(running)][-1]["event"] == "done"
        assert (await waiting)["status"] == "done"
        # Had it been left to a timeout, the stream would break off, and reading it would raise.
        await watching.aread()
    assert await replica.exit_code() == 0
    assert "ERROR" not in replica.log
    assert cluster.unfinished() == []


@pytest.mark.only_on("sqlite")
async def test_a_turn_that_outlasts_the_drain_is_finished_at_the_next_start(cluster):
    replica = await cluster.start(patches.impatient)
    cluster.model.answering.clear()
    waiting = asyncio.create_task(replica.post("/chat", message=model.feedback("m1x")))
    await until(lambda: cluster.model.held)
    replica.signal(signal.SIGTERM)
    refusal = await waiting
    assert refusal.status_code == 503
    assert "The message is stored" in refusal.json()["detail"]
    assert await replica.exit_code() == 0

    cluster.model.answering.set()
    await replica.start()
    await cluster.settled()
    assert len(cluster.rows("feedback", feedback=model.feedback("m1x"))) == 1


@pytest.mark.only_on("sqlite")
async def test_a_turn_whose_process_keeps_dying_fails_and_its_thread_goes_on(cluster):
    replica = await cluster.start()
    thread_id = (await replica.say(model.feedback("m1x")))["thread_id"]
    cluster.model.answering.clear()
    cut_off = asyncio.create_task(replica.say(model.feedback("m2x"), thread_id))
    await until(lambda: cluster.model.held)
    replica.kill()
    with pytest.raises(httpx.TransportError):
        await cut_off

    cluster.model.answering.set()
    await replica.start(patches.gives_up_after_one_death)
    await replica.say(model.feedback("m3x"), thread_id)
    turns = sorted(cluster.rows("turns"), key=lambda turn: turn.number)
    assert [turn.result["status"] for turn in turns] == ["done", "failed", "done"]


@pytest.fixture
def own_postgres():
    with Postgres() as server:
        yield server


@pytest.mark.only_on("postgresql")
async def test_the_service_outlives_a_restart_of_postgresql(own_postgres, tmp_path):
    async with open_cluster(tmp_path, own_postgres.new_database()) as cluster:
        replica = await cluster.start()
        paused = await replica.say(PROBLEM)
        cluster.model.answering.clear()
        async with replica.http.stream("POST", "/chat", json={"message": model.feedback("m2x")}) as running:
            await until(lambda: cluster.model.held)
            own_postgres.stop()
            try:
                cluster.model.answering.set()
                await until(lambda: len(cluster.model.requests) == 2)
                assert (await replica.http.get("/health")).status_code == 503
                assert (await replica.decide(paused, "approve")).status_code == 503
            finally:
                own_postgres.start()
            await next_of_kind(arriving(running), "done")
        answer(await replica.decide(paused, "approve"))
        assert len(cluster.rows("feedback", feedback=model.feedback("m2x"))) == 1
        assert len(cluster.rows("tickets", issue_description=PROBLEM)) == 1
        # It shows the others that it is alive again.
        alive = f"SELECT 1 FROM pg_locks WHERE (classid::bigint << 32) + objid::bigint = {replica.process_id}"
        await until(lambda: cluster.query(alive))
        assert "Traceback" not in replica.log


@pytest.mark.only_on("sqlite")
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit another process's files")
async def test_a_full_disk_is_refused_whole_and_work_goes_on_once_there_is_room(cluster):
    replica = await cluster.start()
    paused = await replica.say(PROBLEM)
    cluster.model.answering.clear()
    await send_and_leave(replica, model.feedback("m2x"))
    await until(lambda: cluster.model.held)

    def stored():
        return [cluster.rows(table) for table in ("threads", "turns", "messages", "approvals", "feedback")]

    usual = resource.prlimit(replica.process.pid, resource.RLIMIT_FSIZE)
    # Room for one more page of the log, so that each transaction fails part of the way through.
    room = (cluster.shell.data / "frontdesk.db-wal").stat().st_size + 5000
    resource.prlimit(replica.process.pid, resource.RLIMIT_FSIZE, (room, usual[1]))
    refusals = [await replica.post("/chat", message=model.feedback("m3x"))]
    before = stored()
    cluster.model.answering.set()
    await until(lambda: len(cluster.model.requests) == 2)
    refusals += [await replica.decide(paused, "approve"), await replica.post("/chat", message=PROBLEM)]
    assert [(each.status_code, "Retry-After" in each.headers) for each in refusals] == [(503, True)] * 3
    assert answer(await replica.http.get(f"/threads/{paused['thread_id']}"))["status"] == "needs_approval"
    health = await replica.http.get("/health")
    assert health.status_code == 503 and "disk" in health.text
    assert stored() == before
    assert len(cluster.rows("threads")) == 2

    resource.prlimit(replica.process.pid, resource.RLIMIT_FSIZE, usual)
    assert answer(await replica.http.get("/health"))["status"] == "ok"
    await cluster.settled()
    answer(await replica.decide(paused, "approve"))
    assert len(cluster.rows("feedback", feedback=model.feedback("m2x"))) == 1
    assert len(cluster.rows("tickets", issue_description=PROBLEM)) == 1
    assert cluster.query("PRAGMA integrity_check") == [("ok",)]
