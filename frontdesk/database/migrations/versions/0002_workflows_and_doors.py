"""Workflows, alerts, imports, hand-overs, traces and tasks from other agents."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "reports",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("run_key", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("content", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("reports_by_age", "reports", ["created_at"])
    op.create_index("reports_by_key", "reports", ["run_key"], unique=True)
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("runner", sa.Text),
        sa.Column("problem", sa.Text),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("due_at", sa.DateTime, nullable=False),
        sa.Column("tried_at", sa.DateTime),
        sa.Column("workflow", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("args", sa.JSON, nullable=False),
        sa.Column("started_by", sa.Text),
        sa.Column("result", sa.JSON),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("runs_by_age", "runs", ["workflow", "created_at", "id"])
    op.create_index("runs_due", "runs", ["status", "due_at"])
    op.create_index("runs_once", "runs", ["workflow", "subject"], unique=True)
    op.create_table(
        "sign_in_links",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("email", sa.Text, nullable=False),
        sa.Column("asked_by", sa.Text),
        sa.Column("asked_in", sa.Text),
        sa.Column("made_by", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("sign_in_links_by_email", "sign_in_links", ["email"])
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("secret", sa.Text, nullable=False),
        sa.Column("events", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("disabled_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "a2a_messages",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("thread_id", sa.Text, nullable=False),
        sa.Column("task_id", sa.Text, nullable=False),
        sa.Column("turn_id", sa.Text, nullable=False),
        sa.Column("message_id", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["thread_id"], ["threads.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("a2a_messages_by_thread", "a2a_messages", ["thread_id"])
    op.create_table(
        "a2a_tasks",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("thread_id", sa.Text, nullable=False),
        sa.Column("context_id", sa.Text, nullable=False),
        sa.Column("cancelled_at", sa.DateTime),
        sa.ForeignKeyConstraint(["thread_id"], ["threads.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("a2a_tasks_by_context", "a2a_tasks", ["context_id"])
    op.create_index("a2a_tasks_by_thread", "a2a_tasks", ["thread_id"])
    op.create_table(
        "imported_customers",
        sa.Column("record_id", sa.Integer, nullable=False),
        sa.Column("marks", sa.Text, nullable=False),
        sa.Column("source_id", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["record_id"], ["customers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("record_id", "source_id"),
    )
    op.create_table(
        "unclear_messages",
        sa.Column("thread_id", sa.Text, nullable=False),
        sa.Column("turn_id", sa.Text, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.ForeignKeyConstraint(["thread_id"], ["threads.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("thread_id", "turn_id"),
    )
    op.create_table(
        "webhook_deliveries",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("runner", sa.Text),
        sa.Column("problem", sa.Text),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("due_at", sa.DateTime, nullable=False),
        sa.Column("tried_at", sa.DateTime),
        sa.Column("webhook_id", sa.Text, nullable=False),
        sa.Column("event_id", sa.Text, nullable=False),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("data", sa.JSON, nullable=False),
        sa.Column("thread_id", sa.Text),
        sa.ForeignKeyConstraint(["thread_id"], ["threads.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["webhook_id"], ["webhooks.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_webhook_deliveries_thread_id"), "webhook_deliveries", ["thread_id"])
    op.create_index("webhook_deliveries_by_age", "webhook_deliveries", ["webhook_id", "created_at", "id"])
    op.create_index("webhook_deliveries_due", "webhook_deliveries", ["status", "due_at"])
    op.create_table(
        "alerts",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("facts", sa.JSON, nullable=False),
        sa.Column("location", sa.Text),
        sa.Column("thread_id", sa.Text),
        sa.Column("feedback_id", sa.Integer),
        sa.Column("ticket_id", sa.Integer),
        sa.Column("booking_id", sa.Text),
        sa.Column("once", sa.Text),
        sa.Column("made_by", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("routed_at", sa.DateTime),
        sa.Column("dismissed_at", sa.DateTime),
        sa.ForeignKeyConstraint(["booking_id"], ["bookings.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["feedback_id"], ["feedback.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["thread_id"], ["threads.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("alerts_by_age", "alerts", ["created_at", "id"])
    op.create_index("alerts_by_routing", "alerts", ["routed_at"])
    op.create_index("alerts_once", "alerts", ["once"], unique=True)
    op.create_index("alerts_showing", "alerts", ["dismissed_at", "created_at", "id"])
    op.create_index(op.f("ix_alerts_booking_id"), "alerts", ["booking_id"])
    op.create_index(op.f("ix_alerts_feedback_id"), "alerts", ["feedback_id"])
    op.create_index(op.f("ix_alerts_thread_id"), "alerts", ["thread_id"])
    op.create_index(op.f("ix_alerts_ticket_id"), "alerts", ["ticket_id"])
    op.create_table(
        "follow_ups",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("feedback_id", sa.Integer, nullable=False),
        sa.Column("severity", sa.Text, nullable=False),
        sa.Column("plan", sa.JSON, nullable=False),
        sa.Column("draft", sa.Text, nullable=False),
        sa.Column("mail_subject", sa.Text, nullable=False),
        sa.Column("task_id", sa.Integer),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("replied_by", sa.Text),
        sa.Column("replied_at", sa.DateTime),
        sa.Column("resolved_by", sa.Text),
        sa.Column("resolved_at", sa.DateTime),
        sa.ForeignKeyConstraint(["feedback_id"], ["feedback.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("follow_ups_by_end", "follow_ups", ["resolved_at"])
    op.create_index("follow_ups_by_task", "follow_ups", ["task_id"])
    op.create_index("follow_ups_once", "follow_ups", ["feedback_id"], unique=True)
    op.create_table(
        "imported_feedback",
        sa.Column("record_id", sa.Integer, nullable=False),
        sa.Column("marks", sa.Text, nullable=False),
        sa.Column("source_id", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["record_id"], ["feedback.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("record_id", "source_id"),
    )
    op.create_table(
        "imported_tickets",
        sa.Column("record_id", sa.Integer, nullable=False),
        sa.Column("marks", sa.Text, nullable=False),
        sa.Column("source_id", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["record_id"], ["tickets.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("record_id", "source_id"),
    )
    op.create_table(
        "mails",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("runner", sa.Text),
        sa.Column("problem", sa.Text),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("due_at", sa.DateTime, nullable=False),
        sa.Column("tried_at", sa.DateTime),
        sa.Column("email", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("feedback_id", sa.Integer),
        sa.Column("made_by", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["feedback_id"], ["feedback.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_mails_feedback_id"), "mails", ["feedback_id"])
    op.create_index("mails_due", "mails", ["status", "due_at"])
    op.create_table(
        "ticket_comments",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("ticket_id", sa.Integer, nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("made_by", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.ForeignKeyConstraint(["ticket_id"], ["tickets.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ticket_comments_by_ticket", "ticket_comments", ["ticket_id"])
    op.create_table(
        "alert_deliveries",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("runner", sa.Text),
        sa.Column("problem", sa.Text),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("due_at", sa.DateTime, nullable=False),
        sa.Column("tried_at", sa.DateTime),
        sa.Column("alert_id", sa.Integer, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["alert_id"], ["alerts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("alert_deliveries_by_target", "alert_deliveries", ["target", "tried_at"])
    op.create_index("alert_deliveries_due", "alert_deliveries", ["status", "due_at"])
    op.create_index("alert_deliveries_once", "alert_deliveries", ["alert_id", "target"], unique=True)
    op.create_index("approvals_by_approver", "approvals", ["approver", "status", "created_at", "id"])
    op.create_index("audit_by_age", "audit", ["decided_at", "id"])
    op.create_index("audit_by_approval", "audit", ["approval_id"])
    op.add_column("bookings", sa.Column("block_reason", sa.Text))
    op.add_column("bookings", sa.Column("link_digest", sa.Text))
    op.create_index("bookings_by_link", "bookings", ["link_digest"])
    op.add_column("events", sa.Column("earlier", sa.LargeBinary))
    op.add_column("feedback", sa.Column("contact", sa.Text))
    op.add_column("feedback", sa.Column("reply", sa.Text))
    op.add_column("feedback", sa.Column("thread_id", sa.Text))
    op.add_column("messages", sa.Column("author", sa.Text))
    op.add_column("threads", sa.Column("location", sa.Text))
    op.add_column("threads", sa.Column("taken_by", sa.Text))
    op.add_column("threads", sa.Column("staff_wanted_until", sa.DateTime))
    op.create_index("threads_by_taker", "threads", ["taken_by"])
    op.create_index("threads_wanting_staff", "threads", ["staff_wanted_until"])
    op.add_column("tickets", sa.Column("location", sa.Text))
    op.add_column("tickets", sa.Column("assignee", sa.Text))
    op.add_column("turns", sa.Column("trace", sa.LargeBinary))
    op.create_index("turns_by_end", "turns", ["finished_at"])
