"""Forgets old alerts, runs and deliveries."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.tables.workflows import alerts, mails, runs, webhook_deliveries

_RUN_DAYS, _ALERT_DAYS, _DELIVERY_DAYS = 400, 90, 7
_UNSENT_MAIL_DAYS = 3


def delete_old(connection: sa.Connection, retention_days: int | None, now: datetime) -> None:
    def older(table: sa.Table, days: int) -> sa.ColumnElement[bool]:
        return table.c.created_at < now - timedelta(days=min(days, retention_days or days))

    lock(connection, "workflow retention")
    # With no FRONTDESK_MAIL_URL, mail waits for one; but nobody wants last week's sign-in link.
    stale = mails.update().where(mails.c.status == "waiting", older(mails, _UNSENT_MAIL_DAYS))
    problem = f"It could not be sent within {_UNSENT_MAIL_DAYS} days. Check FRONTDESK_MAIL_URL."
    spent = {"subject": "", "body": "", "calendar": None}
    connection.execute(stale.values(status="failed", runner=None, problem=problem, **spent))
    # A reply's row stays with its feedback, as the proof that it was mailed.
    connection.execute(mails.delete().where(older(mails, _DELIVERY_DAYS), mails.c.feedback_id.is_(None)))
    connection.execute(webhook_deliveries.delete().where(older(webhook_deliveries, _DELIVERY_DAYS)))
    connection.execute(alerts.delete().where(older(alerts, _ALERT_DAYS)))
    finished = runs.delete().where(runs.c.status != "waiting")
    connection.execute(finished.where(runs.c.created_at < now - timedelta(days=_RUN_DAYS)))
