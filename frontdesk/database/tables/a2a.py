"""The tables of tasks that other agents have started. A task's state is not here: its turns tell it."""

from sqlalchemy import Column, Index, Table

from frontdesk.database.columns import Moment, Text
from frontdesk.database.tables.parts import metadata, required, thread_column

a2a_tasks = Table(
    "a2a_tasks",
    metadata,
    Column("id", Text, primary_key=True),
    thread_column(),
    required("context_id", Text),
    Column("cancelled_at", Moment),
    Index("a2a_tasks_by_thread", "thread_id"),
    Index("a2a_tasks_by_context", "context_id"),
)

a2a_messages = Table(
    "a2a_messages",
    metadata,
    Column("key", Text, primary_key=True),
    thread_column(),
    required("task_id", Text),
    required("turn_id", Text),
    required("message_id", Text),
    required("digest", Text),
    Index("a2a_messages_by_thread", "thread_id"),
)
