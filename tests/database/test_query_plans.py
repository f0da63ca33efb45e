import re
import sqlite3
from contextlib import closing

import sqlalchemy as sa

from frontdesk.checkpoints.retention import forget_old

# What grows with the number of threads, read whole or by nothing narrower than its status.
GROWS = r"threads|turns|messages|events|steps|checkpoints|approvals|audit|write_keys"
UNBOUNDED = re.compile(rf"SCAN ({GROWS})\b(?!.*turns_unfinished)|SEARCH ({GROWS}) .*\(status=\?\)")


async def test_no_turn_reads_through_other_threads(desk):
    statements = {}

    @sa.event.listens_for(desk.database.engine, "before_cursor_execute")
    def note(connection, cursor, statement, parameters, context, many):
        statements[statement] = parameters[0] if many else parameters

    await desk.approve(await desk.say("Book a room tomorrow from 9 to 10"))
    await desk.say("I was charged twice")
    await desk.say("yes")
    await desk.say("Book a room tomorrow from 11 to 12")
    await desk.say("Get me a person")
    assert (await desk.staff.post(f"/threads/{desk.thread_id}/messages", content="Here I am")).is_success
    await desk.thread()
    assert (await desk.request("DELETE", f"/threads/{desk.thread_id}")).is_success
    await desk.service.desk.runner.sweep()
    await forget_old(desk.database, None, desk.clock())

    with closing(sqlite3.connect(desk.database.place)) as database:
        plans = [
            (step[-1], statement)
            for statement, parameters in list(statements.items())
            for step in database.execute(f"EXPLAIN QUERY PLAN {statement}", parameters)
        ]
    assert len(plans) > 20
    assert [plan for plan in plans if UNBOUNDED.match(plan[0])] == []
