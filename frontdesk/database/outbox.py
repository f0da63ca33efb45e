"""Queues what a write sets off, in the write's own transaction: both happen, or neither does.

`frontdesk/workflows/` sends it afterwards.
"""

import secrets
from datetime import datetime
from functools import cache
from typing import Any, Literal

import sqlalchemy as sa

from frontdesk.database.inserting import insert_new
from frontdesk.database.tables.conversations import threads
from frontdesk.database.tables.workflows import alerts, mails, runs, webhook_deliveries, webhooks
from frontdesk.domain.business import AlertKind
from frontdesk.domain.text import storable

EventType = Literal["approval.requested", "approval.decided", "turn.finished", "staff.replied"]

_RECORDS = ("feedback_id", "ticket_id", "booking_id")
# The lock keeps an endpoint from being deleted between this read and the insert.
_LISTENING = (
    sa.select(webhooks.c.id, webhooks.c.events)
    .where(webhooks.c.disabled_at.is_(None))
    .with_for_update(read=True, key_share=True)
)


def alert_staff(
    connection: sa.Connection,
    kind: AlertKind,
    *,
    made_by: str,
    now: datetime,
    location: str | None = None,
    thread_id: str | None = None,
    once: str | None = None,
    **facts: Any,
) -> None:
    """The facts are JSON values. The alert is erased with `made_by`, its thread or the record that it names.

    A second alert with the same `once` is dropped.
    """
    named = {"thread_id": thread_id, "location": location or None} | {
        name: facts.get(name) for name in _RECORDS
    }
    row = {"kind": kind, "facts": storable(facts), "once": once, "made_by": made_by, "created_at": now}
    given = {f"given_{name}": value for name, value in named.items()}
    connection.execute(_new_alert(connection.dialect.name), row | given)


def dismiss_alerts(connection: sa.Connection, now: datetime, **equal: str | int) -> None:
    """An alert leaves the inbox with what it was about."""
    showing = alerts.update().filter_by(**equal).where(alerts.c.dismissed_at.is_(None))
    connection.execute(showing, {"dismissed_at": now})


def detach_alerts(connection: sa.Connection, thread_id: str) -> None:
    """Those that name a record then stay with it when the thread is erased."""
    of_a_record = sa.or_(*(alerts.c[name].is_not(None) for name in _RECORDS))
    connection.execute(
        alerts.update().where(alerts.c.thread_id == thread_id, of_a_record).values(thread_id=None)
    )


def queue_mail(
    connection: sa.Connection,
    to: str,
    subject: str,
    body: str,
    *,
    made_by: str,
    now: datetime,
    feedback_id: int | None = None,
    calendar: str | None = None,
) -> int:
    """Plain text to one address. Anything else in `to` fails when it is due, and never fails the write."""
    row = {"email": to, "subject": subject, "body": body, "feedback_id": feedback_id, "made_by": made_by}
    row["calendar"] = calendar
    return int(connection.execute(mails.insert().returning(mails.c.id), row | waiting(now)).scalar_one())


def queue_run(
    connection: sa.Connection,
    /,
    workflow: str,
    subject: str,
    *,
    now: datetime,
    started_by: str | None = None,
    **args: Any,
) -> None:
    """A workflow runs once for each subject."""
    row = {"workflow": workflow, "subject": subject, "args": args, "started_by": started_by}
    connection.execute(insert_new(connection.dialect.name, runs), row | waiting(now))


def publish(
    connection: sa.Connection, type: EventType, data: dict[str, Any], *, thread_id: str | None, now: datetime
) -> None:
    """Queues the event for each webhook that wants it. With none, this is one read of an empty table."""
    wanting = [row.id for row in connection.execute(_LISTENING) if type in row.events.split()]
    if wanting:
        event = {"event_id": new_event_id(), "type": type, "data": storable(data), "thread_id": thread_id}
        rows = [event | waiting(now) | {"webhook_id": each} for each in wanting]
        connection.execute(webhook_deliveries.insert(), rows)


def new_event_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


def waiting(now: datetime) -> dict[str, Any]:
    """The columns of a row that has just joined a queue."""
    return {"status": "waiting", "attempts": 0, "created_at": now, "due_at": now}


@cache
def _new_alert(dialect: str) -> sa.Insert:
    links = {name: _if_stored(alerts.c[name]) for name in ("thread_id", *_RECORDS)}
    of_thread = sa.select(threads.c.location).where(threads.c.id == _given(alerts.c.thread_id))
    location = sa.func.coalesce(_given(alerts.c.location), of_thread.scalar_subquery())
    return insert_new(dialect, alerts).values(location=location, **links)


def _if_stored(link: sa.Column[Any]) -> sa.ScalarSelect[Any]:
    """A server that runs alone is told of threads that its own database does not hold."""
    (key,) = link.foreign_keys
    found = sa.select(key.column).where(key.column == _given(link))
    return found.with_for_update(read=True, key_share=True).scalar_subquery()


def _given(column: sa.Column[Any]) -> sa.BindParameter[Any]:
    return sa.bindparam(f"given_{column.name}", type_=column.type)
