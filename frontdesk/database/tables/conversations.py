"""The tables of threads, turns and approvals."""

from sqlalchemy import JSON, Column, Index, Integer, LargeBinary, Table, func, text

from frontdesk.database.columns import Moment, Packed, Text
from frontdesk.database.tables.parts import metadata, numbered, required, thread_column

_UNFINISHED = text("finished_at IS NULL")

threads = Table(
    "threads",
    metadata,
    Column("id", Text, primary_key=True),
    required("owner", Text),
    required("title", Text),
    required("status", Text),
    Column("showing", Text),
    Column("location", Text),
    Column("taken_by", Text),
    Column("staff_wanted_until", Moment),
    required("last_turn", Integer),
    required("last_event", Integer),
    required("created_at", Moment),
    required("updated_at", Moment),
    # A keyed digest of the address from which its visitor last wrote.
    Column("network", Text),
    # How many messages have come from staff's side since its owner last looked.
    Column("unread", Integer, nullable=False, server_default="0"),
    # The turn whose message staff have yet to answer.
    Column("unanswered_turn", Integer),
    Index("threads_unanswered", "unanswered_turn"),
    Index("threads_by_owner", "owner", "created_at", "id"),
    Index("threads_by_age", "created_at", "id"),
    Index("threads_by_use", "updated_at"),
    Index("threads_wanting_staff", "staff_wanted_until"),
    Index("threads_by_taker", "taken_by"),
)

turns = Table(
    "turns",
    metadata,
    Column("id", Text, primary_key=True),
    thread_column(),
    required("number", Integer),
    required("sender", Text),
    Column("showing", Text),
    Column("approval_id", Text),
    required("first_event", Integer),
    Column("runner", Text),
    required("attempt", Integer),
    Column("retry_key", Text),
    Column("retry_digest", Text),
    Column("result", JSON(none_as_null=True)),
    Column("trace", Packed),
    required("accepted_at", Moment),
    Column("finished_at", Moment),
    # The number of the turn that it went on from, when that is not simply the one before.
    Column("forked_from", Integer),
    Index("turns_in_order", "thread_id", "number", unique=True),
    Index("turns_by_retry_key", "retry_key", unique=True),
    Index("turns_by_end", "finished_at"),
    Index("turns_unfinished", "thread_id", "number", sqlite_where=_UNFINISHED, postgresql_where=_UNFINISHED),
)

steps = Table(
    "steps",
    metadata,
    thread_column(primary_key=True),
    Column("turn_id", Text, primary_key=True),
    Column("step", Text, primary_key=True),
    required("said", JSON),
)

messages = numbered(
    "messages",
    thread_column(),
    required("turn_number", Integer),
    required("role", Text),
    Column("author", Text),
    required("content", Text),
    required("created_at", Moment),
    # The record that staff reply on, such as {"ticket_id": 3}.
    Column("about", JSON(none_as_null=True)),
    Index("messages_in_order", "thread_id", "turn_number", "id"),
)

events = Table(
    "events",
    metadata,
    thread_column(primary_key=True),
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("turn_number", Integer),
    required("kind", Text),
    required("data", JSON),
    # Events that are stored together share a row: these came just before the one that it names.
    Column("earlier", Packed),
    sqlite_with_rowid=False,
)

checkpoints = Table(
    "checkpoints",
    metadata,
    thread_column(primary_key=True),
    # Always "json" so far. With it, a later release can tell its checkpoints from these.
    required("encoding", Text),
    required("checkpoint", LargeBinary),
)

history = Table(
    "history",
    metadata,
    thread_column(primary_key=True),
    Column("turn_number", Integer, primary_key=True, autoincrement=False),
    Column("state", Packed),
)

approvals = Table(
    "approvals",
    metadata,
    Column("id", Text, primary_key=True),
    thread_column(),
    required("turn_id", Text),
    required("server", Text),
    required("tool", Text),
    required("args", JSON),
    Column("answers", JSON, nullable=False, server_default="[]"),
    required("summary", Text),
    required("approver", Text),
    required("requester", Text),
    required("status", Text),
    required("job", JSON),
    Column("edits", JSON(none_as_null=True)),
    Column("reason", Text),
    Column("decided_by", Text),
    Column("decided_in", Text),
    required("created_at", Moment),
    required("expires_at", Moment),
    Index("approvals_by_thread", "thread_id", "status"),
    Index("approvals_by_requester", "requester", "status", "created_at", "id"),
    Index("approvals_by_age", "status", "created_at", "id"),
    Index("approvals_by_approver", "approver", "status", "created_at", "id"),
    Index("approvals_by_expiry", "status", "expires_at"),
)
EXPIRY = func.coalesce(approvals.c.expires_at, approvals.c.expires_at)
"""For a filter. Given the bare column, SQLite takes its index and reads every approval that waits."""

audit = numbered(
    "audit",
    required("approval_id", Text),
    required("thread_id", Text),
    required("server", Text),
    required("tool", Text),
    required("requester", Text),
    required("decision", Text),
    Column("decided_by", Text),
    required("decided_at", Moment),
    Column("reason", Text),
    Index("audit_by_requester", "requester"),
    Index("audit_by_thread", "thread_id"),
    Index("audit_by_approval", "approval_id"),
    Index("audit_by_age", "decided_at", "id"),
)

outside_writes = Table(
    "outside_writes",
    metadata,
    Column("key", Text, primary_key=True),
    required("server", Text),
    required("tool", Text),
    required("args", JSON),
    required("caller", Text),
    required("status", Text),
    Column("result", JSON(none_as_null=True)),
    Column("settled_by", Text),
    required("created_at", Moment),
    Index("outside_writes_by_status", "status", "created_at", "key"),
)
