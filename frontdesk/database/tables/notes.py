"""The tables of the `notes` server."""

from sqlalchemy import Column, Date, Index

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import numbered, required

memories = numbered(
    "memories",
    required("fact", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Index("memories_by_maker", "made_by"),
)

tasks = numbered(
    "tasks",
    required("title", Text),
    Column("due_date", Date),
    required("status", Text),
    required("made_by", Text),
    required("created_at", Moment),
    Index("tasks_by_status", "status"),
)
