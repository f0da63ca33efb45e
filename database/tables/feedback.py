"""The tables of the `feedback` server."""

from sqlalchemy import Column, ForeignKey, Index, Integer, Table

from database.columns import Moment, Text
from database.tables.parts import metadata, numbered, required

feedback = numbered(
    "feedback",
    required("customer_name", Text),
    Column("customer_id", Integer, ForeignKey("customers.id")),
    required("feedback", Text),
    Column("rating", Integer),
    required("sentiment", Text),
    Column("location", Text),
    required("status", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Index("feedback_by_age", "created_at"),
    Index("feedback_by_maker", "made_by"),
)

feedback_topics = Table(
    "feedback_topics",
    metadata,
    Column("feedback_id", Integer, ForeignKey("feedback.id", ondelete="CASCADE"), primary_key=True),
    Column("topic", Text, primary_key=True),
    required("sentiment", Text),
)
