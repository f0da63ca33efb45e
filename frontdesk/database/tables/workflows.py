"""The tables of workflow runs, alerts and all else that waits to be sent."""

from typing import Any

from sqlalchemy import JSON, Column, ForeignKey, Index, Integer, Table

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import metadata, numbered, required


def _goes_with(name: str, kind: Any, owner: str) -> Column[Any]:
    return Column(name, kind, ForeignKey(owner, ondelete="CASCADE"), index=True)


def _queue(name: str, *columns: Any) -> Table:
    """Work that is tried until it is done. `runner` is the process that has a row in hand."""
    return numbered(
        name,
        required("status", Text),
        required("attempts", Integer),
        Column("runner", Text),
        Column("problem", Text),
        required("created_at", Moment),
        required("due_at", Moment),
        Column("tried_at", Moment),
        Index(f"{name}_due", "status", "due_at"),
        *columns,
    )


runs = _queue(
    "runs",
    required("workflow", Text),
    required("subject", Text),
    required("args", JSON),
    Column("started_by", Text),
    Column("result", JSON(none_as_null=True)),
    Index("runs_once", "workflow", "subject", unique=True),
    Index("runs_by_age", "workflow", "created_at", "id"),
)

alerts = numbered(
    "alerts",
    required("kind", Text),
    required("facts", JSON),
    Column("location", Text),
    _goes_with("thread_id", Text, "threads.id"),
    _goes_with("feedback_id", Integer, "feedback.id"),
    _goes_with("ticket_id", Integer, "tickets.id"),
    _goes_with("booking_id", Text, "bookings.id"),
    Column("once", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Column("routed_at", Moment),
    Column("dismissed_at", Moment),
    Index("alerts_once", "once", unique=True),
    Index("alerts_by_age", "created_at", "id"),
    Index("alerts_by_routing", "routed_at"),
    Index("alerts_showing", "dismissed_at", "created_at", "id"),
)

alert_deliveries = _queue(
    "alert_deliveries",
    required("alert_id", Integer, ForeignKey("alerts.id", ondelete="CASCADE")),
    required("target", Text),
    Index("alert_deliveries_once", "alert_id", "target", unique=True),
    Index("alert_deliveries_by_target", "target", "tried_at"),
)

mails = _queue(
    "mails",
    required("email", Text),
    required("subject", Text),
    required("body", Text),
    Column("calendar", Text),
    _goes_with("feedback_id", Integer, "feedback.id"),
    required("made_by", Text),
)

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    required("url", Text),
    required("secret", Text),
    required("events", Text),
    required("created_at", Moment),
    Column("disabled_at", Moment),
)

webhook_deliveries = _queue(
    "webhook_deliveries",
    required("webhook_id", Text, ForeignKey("webhooks.id", ondelete="CASCADE")),
    required("event_id", Text),
    required("type", Text),
    required("data", JSON),
    _goes_with("thread_id", Text, "threads.id"),
    Index("webhook_deliveries_by_age", "webhook_id", "created_at", "id"),
)
