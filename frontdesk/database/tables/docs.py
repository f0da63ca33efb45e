"""The tables of what the desk could not answer, or not understand."""

from sqlalchemy import Column, Index, Table

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import metadata, numbered, required, thread_column

unanswered_questions = numbered(
    "unanswered_questions",
    required("question", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Index("unanswered_questions_by_maker", "made_by"),
)

unclear_messages = Table(
    "unclear_messages",
    metadata,
    thread_column(primary_key=True),
    Column("turn_id", Text, primary_key=True),
    required("message", Text),
    required("created_at", Moment),
)
