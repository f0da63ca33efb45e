"""Deletes a thread, with all that is stored of it."""

from datetime import datetime

import sqlalchemy as sa

from frontdesk.checkpoints import approvals
from frontdesk.checkpoints.records import Decision
from frontdesk.checkpoints.threads import acting_as, find
from frontdesk.database.outbox import detach_alerts
from frontdesk.database.presence import announce
from frontdesk.database.tables import conversations
from frontdesk.database.tables.conversations import audit, threads, turns
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict


def delete_on_request(connection: sa.Connection, caller: Caller, thread_id: str, now: datetime) -> None:
    """The person's own words go. Staff's reasons stay, and so do alerts of records that stay."""
    find(connection, caller, thread_id, to_change=True)
    acting = turns.c.thread_id == thread_id, turns.c.finished_at.is_(None), turns.c.approval_id.is_not(None)
    if connection.scalar(sa.select(sa.exists().where(*acting))):
        raise Conflict("A decision on this thread is being carried out. Try again in a moment.", "deciding")
    own_decisions = audit.c.thread_id == thread_id, audit.c.decided_by == audit.c.requester
    connection.execute(audit.update().where(*own_decisions).values(reason=None))
    detach_alerts(connection, thread_id)
    delete_thread(connection, thread_id, acting_as(caller, thread_id), now)


def delete_thread(connection: sa.Connection, thread_id: str, by: Caller | None, now: datetime) -> None:
    pending = sa.select(conversations.approvals.c.id).filter_by(thread_id=thread_id, status="pending")
    for approval_id in connection.scalars(pending).all():
        approvals.settle(connection, approval_id, Decision(status="withdrawn", by=by), "", now)
    connection.execute(threads.delete().where(threads.c.id == thread_id))
    announce(connection, thread_id)
