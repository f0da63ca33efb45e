"""A week's analysis at two sizes of store. Run: python -m benchmarks.analysis [SMALL LARGE]

Both stores fill at the same rate a week, straight into the tables as an import does. Times are this
process's processor time. With FRONTDESK_DATABASE_URL naming an empty PostgreSQL database, which is emptied
again afterwards, they are by the clock, since the server does the work.
"""

import asyncio
import random
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import sqlalchemy as sa

from frontdesk.database.copying import holds_data
from frontdesk.database.engine import Database
from frontdesk.database.tables.feedback import feedback, feedback_topics
from frontdesk.domain.business import Business, Location
from frontdesk.domain.caller import OWNER
from frontdesk.domain.calls import Call, Envelope
from frontdesk.folder.data_folder import DataFolder
from frontdesk.mcp_servers.feedback import SERVER
from frontdesk.mcp_servers.serving import Serving
from frontdesk.mcp_servers.work import Host
from frontdesk.service.readers import embedded, shared_encoder
from frontdesk.settings import Settings
from frontdesk.toolbox.built_in import BuiltInServer
from frontdesk.toolbox.results import from_built_in
from frontdesk.understanding.opinion_examples import NO_OPINION, examples
from frontdesk.understanding.subjects.reader import SubjectReader

_A_WEEK, _REPEATS = 1_000, 7
_NOW = datetime(2027, 1, 4, tzinfo=UTC)
_WEEK = {"first_day": "2026-12-28", "last_day": "2027-01-03"}
_BUSINESS = Business(locations=(Location(id="north", name="North"), Location(id="south", name="South")))
_QUESTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "A week's analysis": ("summarize_feedback", _WEEK),
    "One topic at one location": ("summarize_feedback", _WEEK | {"topic": "waiting", "location": "north"}),
    "Any subject": ("summarize_feedback", _WEEK | {"about": "parking"}),
    "A page of complaints": ("search_feedback", _WEEK | {"sentiment": "negative"}),
    "Four weeks, by day": ("feedback_over_time", {}),
    "All of it, which must grow": ("summarize_feedback", {"all_time": True}),
}


def _fill(connection: sa.Connection, count: int) -> None:
    """The newest entries are the same at every size."""
    chance = random.Random(1)
    said = [each for each in examples() if each.stance != NO_OPINION]
    entries, topics = [], []
    for age in range(count):
        example, number = chance.choice(said), count - age
        entry = {
            "id": number,
            "customer_name": "Anonymous",
            "feedback": example.text,
            "rating": {"negative": 2, "neutral": 3, "positive": 5}[example.stance],
            "sentiment": example.stance,
            "location": chance.choice(_BUSINESS.locations).id,
            "status": "received",
            "made_by": OWNER.key,
            "created_at": _NOW - timedelta(weeks=(age + 1) / _A_WEEK),
        }
        entries.append(entry)
        topics += [
            {"feedback_id": number, "topic": each, "sentiment": example.stance} for each in example.topics
        ]
    connection.execute(feedback.insert(), entries[::-1])
    connection.execute(feedback_topics.insert(), topics[::-1])
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("ANALYZE")


async def _seconds(work: Callable[[], Awaitable[object]], database: Database) -> float:
    clock = time.process_time if database.is_sqlite else time.perf_counter
    start = clock()
    await work()
    return clock() - start


async def measure(database: Database) -> dict[str, float]:
    subjects = SubjectReader(shared_encoder(), _BUSINESS)
    host = Host(database, _BUSINESS, lambda: _NOW, embedded(_BUSINESS).opinion, subjects=subjects)
    server = BuiltInServer("feedback", Serving(SERVER, host, inside_desk=True).server)

    async def ask(tool: str, args: dict[str, Any]) -> None:
        answer = await server.call(tool, args, Envelope(caller=OWNER))
        outcome = from_built_in(Call(server="feedback", tool=tool), answer)
        assert outcome.status == "done", outcome.result

    await server.open()
    try:
        first = await _seconds(partial(ask, "summarize_feedback", _WEEK), database)
        figures = {"A week's analysis, with nothing encoded yet": first}
        for name, question in _QUESTIONS.items():
            repeats = 1 if "all_time" in question[1] else _REPEATS
            figures[name] = median(
                [await _seconds(partial(ask, *question), database) for _ in range(repeats)]
            )
    finally:
        await server.close()
    return figures


async def main(small: int = 10_000, large: int = 100_000) -> None:
    figures = []
    # The first round only loads the encoder and the dictionaries.
    for size in (100, small, large):
        with tempfile.TemporaryDirectory() as scratch:
            folder = DataFolder(Settings(data=Path(scratch)))
            with folder.database() as database:
                if await database.read(holds_data):
                    sys.exit(f"The database at {database.place} holds data. Name an empty one.")
                await database.write(_fill, size)
                try:
                    figures.append(await measure(database))
                finally:
                    await database.write(lambda connection: connection.execute(feedback.delete()))
    print(f"| {_A_WEEK:,} entries a week | {small:,} stored | {large:,} stored | Ratio |")
    print("|---|---|---|---|")
    for name, before in figures[1].items():
        after = figures[2][name]
        print(f"| {name} | {before * 1000:,.0f} ms | {after * 1000:,.0f} ms | {after / before:.1f} |")


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
