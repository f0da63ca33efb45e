"""Forgets what has grown old. Each batch is one short transaction, and replicas skip each other's rows."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

import sqlalchemy as sa

from frontdesk.database.engine import Database
from frontdesk.database.faults import Unavailable
from frontdesk.database.scrubbing import scrub
from frontdesk.database.tables.access import sign_in_links, write_keys
from frontdesk.database.tables.conversations import approvals, threads, turns
from frontdesk.database.tables.docs import unanswered_questions
from frontdesk.domain.clock import Clock

log = logging.getLogger(__name__)

_WRITE_KEY_DAYS = 7
_BATCH = 100
_EVERY_SECONDS = 3600
_UNFINISHED = turns.c.finished_at.is_(None)


@asynccontextmanager
async def forgetting(database: Database, days: int | None, clock: Clock) -> AsyncIterator[None]:
    """Now, and then every hour."""

    async def keep_forgetting() -> None:
        while True:
            try:
                await forget_old(database, days, clock())
            except Unavailable as error:
                log.warning("%s Old records wait for the next hour.", error)
            except Exception:
                log.exception("Erasing old records failed.")
            await asyncio.sleep(_EVERY_SECONDS)

    task = asyncio.create_task(keep_forgetting())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def forget_old(database: Database, days: int | None, now: datetime) -> None:
    due = {write_keys: _spent_keys(now - timedelta(days=min(days or _WRITE_KEY_DAYS, _WRITE_KEY_DAYS)))}
    due[sign_in_links] = sign_in_links.c.expires_at < now
    if days is not None:
        before = now - timedelta(days=days)
        due[threads] = _idle_threads(before)
        due[unanswered_questions] = unanswered_questions.c.created_at < before
    erased = dict.fromkeys(due, 0)
    for table, old in due.items():
        while count := await database.write(_erase_batch, table, old):
            erased[table] += count
    if any(erased.values()):
        log.debug("Erased as too old: %s.", ", ".join(f"{erased[table]} {table.name}" for table in due))
        await asyncio.to_thread(scrub, database, rewrite=False)


def _idle_threads(before: datetime) -> sa.ColumnElement[bool]:
    running = sa.exists().where(turns.c.thread_id == threads.c.id, _UNFINISHED)
    waiting = sa.exists().where(approvals.c.thread_id == threads.c.id, approvals.c.status == "pending")
    return sa.and_(threads.c.updated_at < before, ~running, ~waiting)


def _spent_keys(before: datetime) -> sa.ColumnElement[bool]:
    # Only the turn that made a key can send it again, and every turn acts as its thread's owner.
    may_replay = sa.select(threads.c.owner).join_from(turns, threads).where(_UNFINISHED)
    return sa.and_(write_keys.c.created_at < before, write_keys.c.caller.not_in(may_replay))


def _erase_batch(connection: sa.Connection, table: sa.Table, old: sa.ColumnElement[bool]) -> int:
    (key,) = table.primary_key
    locked = connection.scalars(
        sa.select(key).where(old).limit(_BATCH).with_for_update(skip_locked=True)
    ).all()
    # Asked again, since a turn may have been stored just before the lock was taken.
    return connection.execute(table.delete().where(key.in_(locked), old)).rowcount
