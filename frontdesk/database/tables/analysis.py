"""What analysis keeps beside the feedback itself."""

from sqlalchemy import JSON, Index

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import numbered, required

# It holds no customer's words: a quotation is a feedback id, looked up when the report is read.
reports = numbered(
    "reports",
    required("run_key", Text),
    required("kind", Text),
    required("content", JSON),
    required("created_at", Moment),
    Index("reports_by_key", "run_key", unique=True),
    Index("reports_by_age", "created_at"),
)
