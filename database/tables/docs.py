"""The table of the `docs` server."""

from sqlalchemy import Index

from database.columns import Moment, Text
from database.tables.parts import numbered, required

unanswered_questions = numbered(
    "unanswered_questions",
    required("question", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Index("unanswered_questions_by_maker", "made_by"),
)
