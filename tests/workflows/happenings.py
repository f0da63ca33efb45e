"""What the workflow tests do to a desk."""

from contextlib import asynccontextmanager

from frontdesk.database.outbox import alert_staff
from frontdesk.database.presence import new_process_id
from frontdesk.database.tables import metadata
from tests.desk import Desk, answer, running


async def settled(desk):
    await desk.service.workflows.catch_up()


async def later(desk, **length):
    desk.clock.advance(**length)
    await settled(desk)


async def tool(desk, name, **args):
    return answer(await desk.staff.post(f"/tools/{name.replace('.', '/')}", **args))["result"]


async def complain(desk, words, **more):
    """As staff pass on a complaint. Returns its number."""
    given = {"customer_name": "", "feedback": words, "sentiment": "negative", "topics": {}} | more
    return (await tool(desk, "feedback.collect_feedback", **given))["feedback_id"]


async def notice(desk, kind, **facts):
    await desk.database.write(alert_staff, kind, made_by="visitor:someone", now=desk.clock(), **facts)


async def alerts(desk, kind=None):
    listed = (await desk.staff.get("/alerts", limit=200))["items"]
    return [each for each in listed if kind in (None, each["kind"])]


async def left_by_a_dead_process(desk, table, **values):
    """As a kill leaves them: claimed by a process that holds no presence."""
    stored = metadata.tables[table]
    claim = stored.update().filter_by(status="waiting").values(runner=new_process_id(), **values)
    await desk.database.write(lambda connection: connection.execute(claim))


@asynccontextmanager
async def replica_of(desk):
    async with running(Desk(desk.folder, desk.clock, desk._readers)) as other:
        yield other
