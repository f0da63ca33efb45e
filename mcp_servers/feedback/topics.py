"""Files earlier feedback under a topic that the owner has added, so that its figures are whole."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import sqlalchemy as sa

from frontdesk.database.engine import Database, lock
from frontdesk.database.inserting import insert_new
from frontdesk.database.tables.access import properties
from frontdesk.database.tables.feedback import feedback, feedback_topics
from frontdesk.domain.slots import Opinion

log = logging.getLogger(__name__)

ReadOpinions = Callable[[Sequence[str]], list[Opinion]]

_UNREAD = "unread for topic "
"""Begins the name of a property that holds the highest entry still to be read for that topic."""
_AT_ONCE = 8
"""So few that they leave the encoder free for turns."""
_RETRY_SECONDS = 60


@asynccontextmanager
async def filing_earlier(
    database: Database, topics: Sequence[str], read: ReadOpinions
) -> AsyncIterator[None]:
    """In the background, the newest first. It goes on after a restart."""

    async def file_all(unread: dict[str, int]) -> None:
        while (highest := max(unread.values())) > 0:
            try:
                rows = await database.read(_entries_from, highest)
                opinions = await asyncio.to_thread(read, list(rows.values()))
                unread = await database.write(_file, unread, dict(zip(rows, opinions, strict=True)))
            except Exception:
                log.exception("Earlier feedback could not be read for a new topic. It will be tried again.")
                await asyncio.sleep(_RETRY_SECONDS)

    task = asyncio.create_task(file_all(await database.write(_note_topics, topics)))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


def _note_topics(connection: sa.Connection, topics: Sequence[str]) -> dict[str, int]:
    """Those of the first start count as read. The empty name shows that there has been one."""
    lock(connection, "topics")
    noted = properties.c.name.startswith(_UNREAD)
    known = {
        name.removeprefix(_UNREAD): int(value)
        for name, value in connection.execute(sa.select(properties).where(noted))
    }
    newest = (connection.scalar(sa.select(sa.func.max(feedback.c.id))) or 0) if known else 0
    unread = {topic: known.get(topic, newest) for topic in ("", *topics)}
    connection.execute(properties.delete().where(noted))
    rows = [{"name": _UNREAD + topic, "value": str(number)} for topic, number in unread.items()]
    connection.execute(properties.insert(), rows)
    return unread


def _entries_from(connection: sa.Connection, highest: int) -> dict[int, str]:
    query = sa.select(feedback.c.id, feedback.c.feedback).where(feedback.c.id <= highest)
    return dict(connection.execute(query.order_by(feedback.c.id.desc()).limit(_AT_ONCE)).all())


def _file(connection: sa.Connection, unread: dict[str, int], read: dict[int, Opinion]) -> dict[str, int]:
    lock(connection, "topics")
    # One may have been erased while it was read.
    still_there = sa.select(feedback.c.id).where(feedback.c.id.in_(read))
    for number in connection.scalars(still_there.with_for_update(read=True, key_share=True)).all():
        for topic, feeling in read[number].topics.items():
            if number <= unread.get(topic, 0):
                row = {"feedback_id": number, "topic": topic, "sentiment": feeling}
                connection.execute(insert_new(connection.dialect.name, feedback_topics), row)
    reached = min(read, default=1) - 1
    passed = [_UNREAD + topic for topic, number in unread.items() if number > reached]
    connection.execute(properties.update().where(properties.c.name.in_(passed)).values(value=str(reached)))
    return {topic: min(number, reached) for topic, number in unread.items()}
