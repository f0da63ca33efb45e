"""What waits for staff, at a glance. Every query reads a bounded stretch of an index."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.checkpoints.outside_writes import unsettled
from frontdesk.database.tables.access import staff_keys, write_keys
from frontdesk.database.tables.conversations import EXPIRY, approvals, outside_writes, threads
from frontdesk.database.tables.feedback import feedback_answers, follow_ups
from frontdesk.database.tables.notes import tasks
from frontdesk.database.tables.workflows import alert_deliveries, alerts, mails, runs

MOST = 200

# These alerts repeat an entry that the inbox has anyway, so they are not counted twice.
_REPEATS = ("approval", "unknown_write", "negative_feedback")

_WAITING = (
    sa.select(threads.c.id, threads.c.taken_by, threads.c.unanswered_turn)
    .where(threads.c.unanswered_turn.is_not(None))
    .order_by(threads.c.unanswered_turn.desc())
)
_ALERTS = (
    sa.select(alerts.c.id, alerts.c.kind, alerts.c.thread_id)
    .where(alerts.c.dismissed_at.is_(None))
    .order_by(alerts.c.created_at.desc())
)
_ANSWERS = sa.select(sa.func.count()).where(feedback_answers.c.feedback_id == follow_ups.c.feedback_id)
_FOLLOW_UPS = (
    sa.select(follow_ups.c.feedback_id, follow_ups.c.replied_by, _ANSWERS.label("answers"))
    .where(follow_ups.c.resolved_at.is_(None))
    .order_by(follow_ups.c.id.desc())
)
_TASKS = sa.select(tasks.c.id).where(tasks.c.status == "open").order_by(tasks.c.id.desc())
_UNSENT = [
    (
        topic,
        sa.select(queue.c.id, queue.c.problem).filter_by(status="waiting").order_by(queue.c.due_at.desc()),
    )
    for topic, queue in [("alerts", alert_deliveries), ("follow_ups", mails), ("follow_ups", runs)]
]
_LATEST = sa.select(
    sa.select(sa.func.max(threads.c.updated_at)).scalar_subquery(),
    sa.select(sa.func.max(write_keys.c.created_at)).scalar_subquery(),
    sa.select(sa.func.count(staff_keys.c.revoked_at)).scalar_subquery(),
)


@dataclass(frozen=True)
class Glance:
    counts: dict[str, int]
    marks: dict[str, str]
    """By topic, a word that changes when the topic does. It is the same on every replica."""
    revoked_keys: int


def glance(connection: sa.Connection, now: datetime, tool_seconds: float) -> Glance:
    for_staff = approvals.c.status == "pending", approvals.c.approver == "staff", now < EXPIRY
    queries: dict[str, sa.Select[Any]] = {
        "approvals": sa.select(approvals.c.id).where(*for_staff).order_by(approvals.c.created_at.desc()),
        "unknown_writes": sa.select(outside_writes.c.key).where(unsettled(now, tool_seconds)),
        "waiting": _WAITING,
        "alerts": _ALERTS,
        "follow_ups": _FOLLOW_UPS,
        "tasks": _TASKS,
    }
    found = {topic: connection.execute(query.limit(MOST)).all() for topic, query in queries.items()}
    last_said, last_written, revoked_keys = connection.execute(_LATEST).one()
    waiting = {thread.id for thread in found["waiting"]}
    news = [
        alert
        for alert in found["alerts"]
        if alert.kind not in _REPEATS and not (alert.kind == "handover" and alert.thread_id in waiting)
    ]
    states = {topic: sorted(map(repr, rows)) for topic, rows in found.items()}
    # What is on its way is shown with its subject, which is read again when it has arrived or failed.
    for topic, unsent in _UNSENT:
        states[topic] += sorted(map(repr, connection.execute(unsent.limit(MOST))))
    states |= {"threads": [repr(last_said)], "records": [repr(last_written)]}
    return Glance(
        counts={topic: len(rows) for topic, rows in found.items()} | {"alerts": len(news)},
        marks={
            topic: hashlib.sha256(repr(state).encode()).hexdigest()[:12] for topic, state in states.items()
        },
        revoked_keys=revoked_keys,
    )
