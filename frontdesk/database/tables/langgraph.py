"""The tables of what LangGraph's clients attach to a thread and to a run, which is a turn."""

from sqlalchemy import Column, Integer, Table

from frontdesk.database.columns import Packed, Text
from frontdesk.database.tables.parts import metadata, required, thread_column

langgraph_threads = Table(
    "langgraph_threads", metadata, thread_column(primary_key=True), required("metadata", Packed)
)

langgraph_runs = Table(
    "langgraph_runs",
    metadata,
    thread_column(primary_key=True),
    Column("turn_number", Integer, primary_key=True, autoincrement=False),
    Column("message_id", Text),
    # A message that a state edit left, for the next run to send.
    Column("draft", Text),
    required("options", Packed),
)
