"""The tables of the `feedback` server."""

from sqlalchemy import JSON, Column, ForeignKey, Index, Integer, Table

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import metadata, numbered, required

feedback = numbered(
    "feedback",
    required("customer_name", Text),
    Column("customer_id", Integer, ForeignKey("customers.id")),
    required("feedback", Text),
    Column("rating", Integer),
    required("sentiment", Text),
    Column("location", Text),
    required("status", Text),
    Column("contact", Text),
    Column("reply", Text),
    Column("thread_id", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Index("feedback_by_age", "created_at"),
    Index("feedback_by_customer", "customer_id"),
    Index("feedback_by_maker", "made_by"),
)

feedback_topics = Table(
    "feedback_topics",
    metadata,
    Column("feedback_id", Integer, ForeignKey("feedback.id", ondelete="CASCADE"), primary_key=True),
    Column("topic", Text, primary_key=True),
    required("sentiment", Text),
)

follow_ups = numbered(
    "follow_ups",
    required("feedback_id", Integer, ForeignKey("feedback.id", ondelete="CASCADE")),
    required("severity", Text),
    required("plan", JSON),
    required("draft", Text),
    required("mail_subject", Text),
    Column("task_id", Integer, ForeignKey("tasks.id", ondelete="SET NULL")),
    required("created_at", Moment),
    Column("replied_by", Text),
    Column("replied_at", Moment),
    Column("resolved_by", Text),
    Column("resolved_at", Moment),
    Index("follow_ups_once", "feedback_id", unique=True),
    Index("follow_ups_by_task", "task_id"),
    Index("follow_ups_by_end", "resolved_at"),
)

feedback_answers = numbered(
    "feedback_answers",
    required("feedback_id", Integer, ForeignKey("feedback.id", ondelete="CASCADE")),
    required("message", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Index("feedback_answers_by_feedback", "feedback_id"),
)
