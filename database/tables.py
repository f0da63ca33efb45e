"""The tables as they are today. A change here needs a new numbered migration."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    text,
)

from database.columns import Moment, Text

metadata = MetaData()


def _required(name: str, kind: Any, *constraints: Any) -> Column[Any]:
    return Column(name, kind, *constraints, nullable=False)


def _thread(primary_key: bool = False) -> Column[Any]:
    owned = ForeignKey("threads.id", ondelete="CASCADE")
    return Column("thread_id", Text, owned, nullable=False, primary_key=primary_key)


def _numbered(name: str, *columns: Any) -> Table:
    # A number is never given out twice: an erased customer's token must not open the next one's account.
    return Table(name, metadata, Column("id", Integer, primary_key=True), *columns, sqlite_autoincrement=True)


_UNFINISHED = text("finished_at IS NULL")

threads = Table(
    "threads",
    metadata,
    Column("id", Text, primary_key=True),
    _required("owner", Text),
    _required("title", Text),
    _required("status", Text),
    Column("showing", Text),
    _required("last_turn", Integer),
    _required("last_event", Integer),
    _required("created_at", Moment),
    _required("updated_at", Moment),
    Index("threads_by_owner", "owner", "created_at", "id"),
    Index("threads_by_age", "created_at", "id"),
    Index("threads_by_use", "updated_at"),
)

turns = Table(
    "turns",
    metadata,
    Column("id", Text, primary_key=True),
    _thread(),
    _required("number", Integer),
    _required("sender", Text),
    Column("showing", Text),
    Column("approval_id", Text),
    _required("first_event", Integer),
    Column("runner", Text),
    _required("attempt", Integer),
    Column("retry_key", Text),
    Column("retry_digest", Text),
    Column("result", JSON(none_as_null=True)),
    _required("accepted_at", Moment),
    Column("finished_at", Moment),
    Index("turns_in_order", "thread_id", "number", unique=True),
    Index("turns_by_retry_key", "retry_key", unique=True),
    Index("turns_unfinished", "thread_id", "number", sqlite_where=_UNFINISHED, postgresql_where=_UNFINISHED),
)

steps = Table(
    "steps",
    metadata,
    _thread(primary_key=True),
    Column("turn_id", Text, primary_key=True),
    Column("step", Text, primary_key=True),
    _required("said", JSON),
)

messages = _numbered(
    "messages",
    _thread(),
    _required("turn_number", Integer),
    _required("role", Text),
    _required("content", Text),
    _required("created_at", Moment),
    Index("messages_in_order", "thread_id", "turn_number", "id"),
)

events = Table(
    "events",
    metadata,
    _thread(primary_key=True),
    Column("id", Integer, primary_key=True, autoincrement=False),
    _required("turn_number", Integer),
    _required("kind", Text),
    _required("data", JSON),
    sqlite_with_rowid=False,
)

checkpoints = Table(
    "checkpoints",
    metadata,
    _thread(primary_key=True),
    _required("encoding", Text),
    _required("checkpoint", LargeBinary),
)

approvals = Table(
    "approvals",
    metadata,
    Column("id", Text, primary_key=True),
    _thread(),
    _required("turn_id", Text),
    _required("server", Text),
    _required("tool", Text),
    _required("args", JSON),
    _required("summary", Text),
    _required("approver", Text),
    _required("requester", Text),
    _required("status", Text),
    _required("job", JSON),
    Column("edits", JSON(none_as_null=True)),
    Column("reason", Text),
    Column("decided_by", Text),
    Column("decided_in", Text),
    _required("created_at", Moment),
    _required("expires_at", Moment),
    Index("approvals_by_thread", "thread_id", "status"),
    Index("approvals_by_requester", "requester", "status", "created_at", "id"),
    Index("approvals_by_age", "status", "created_at", "id"),
    Index("approvals_by_expiry", "status", "expires_at"),
)

audit = _numbered(
    "audit",
    _required("approval_id", Text),
    _required("thread_id", Text),
    _required("server", Text),
    _required("tool", Text),
    _required("requester", Text),
    _required("decision", Text),
    Column("decided_by", Text),
    _required("decided_at", Moment),
    Column("reason", Text),
    Index("audit_by_requester", "requester"),
    Index("audit_by_thread", "thread_id"),
)

write_keys = Table(
    "write_keys",
    metadata,
    Column("key", Text, primary_key=True),
    _required("digest", Text),
    _required("caller", Text),
    _required("result", JSON),
    _required("created_at", Moment),
    Index("write_keys_by_age", "created_at"),
)

staff_keys = Table(
    "staff_keys",
    metadata,
    Column("digest", Text, primary_key=True),
    _required("name", Text),
    _required("created_at", Moment),
    Column("revoked_at", Moment),
)

properties = Table("properties", metadata, Column("name", Text, primary_key=True), _required("value", Text))

customers = _numbered(
    "customers",
    Column("external_id", Text),
    _required("name", Text),
    Column("email", Text),
    Column("phone", Text),
    _required("account_status", Text),
    _required("created_at", Moment),
    _required("updated_at", Moment),
    Index("customers_by_external_id", "external_id", unique=True),
)

tickets = _numbered(
    "tickets",
    Column("customer_id", Integer, ForeignKey("customers.id")),
    _required("issue_description", Text),
    _required("priority_level", Text),
    _required("status", Text),
    Column("contact", Text),
    _required("made_by", Text),
    _required("created_at", Moment),
    Index("tickets_by_customer", "customer_id", "status"),
    Index("tickets_by_maker", "made_by"),
)

feedback = _numbered(
    "feedback",
    _required("customer_name", Text),
    Column("customer_id", Integer, ForeignKey("customers.id")),
    _required("feedback", Text),
    Column("rating", Integer),
    _required("sentiment", Text),
    Column("location", Text),
    _required("status", Text),
    _required("made_by", Text),
    _required("created_at", Moment),
    Index("feedback_by_age", "created_at"),
    Index("feedback_by_maker", "made_by"),
)

feedback_topics = Table(
    "feedback_topics",
    metadata,
    Column("feedback_id", Integer, ForeignKey("feedback.id", ondelete="CASCADE"), primary_key=True),
    Column("topic", Text, primary_key=True),
    _required("sentiment", Text),
)

rooms = Table(
    "rooms",
    metadata,
    Column("id", Text, primary_key=True),
    _required("name", Text),
    _required("names", JSON),
    _required("location", Text),
    _required("seats", Integer),
    Column("cents_per_hour", Integer),
    _required("bookable", Boolean),
)

# The first migration adds the constraint that refuses overlapping bookings.
bookings = Table(
    "bookings",
    metadata,
    Column("id", Text, primary_key=True),
    _required("room_id", Text, ForeignKey("rooms.id")),
    _required("starts_at", Moment),
    _required("ends_at", Moment),
    _required("status", Text),
    Column("cents", Integer),
    Column("people", Integer),
    Column("customer_id", Integer, ForeignKey("customers.id")),
    Column("customer_name", Text),
    Column("email", Text),
    Column("phone", Text),
    _required("made_by", Text),
    _required("created_at", Moment),
    Index("bookings_by_room", "room_id", "ends_at"),
    Index("bookings_by_end", "ends_at"),
    Index("bookings_by_maker", "made_by"),
)

unanswered_questions = _numbered(
    "unanswered_questions",
    _required("question", Text),
    _required("made_by", Text),
    _required("created_at", Moment),
    Index("unanswered_questions_by_maker", "made_by"),
)

memories = _numbered(
    "memories",
    _required("fact", Text),
    _required("made_by", Text),
    _required("created_at", Moment),
    Index("memories_by_maker", "made_by"),
)

tasks = _numbered(
    "tasks",
    _required("title", Text),
    Column("due_date", Date),
    _required("status", Text),
    _required("made_by", Text),
    _required("created_at", Moment),
    Index("tasks_by_status", "status"),
)

outside_writes = Table(
    "outside_writes",
    metadata,
    Column("key", Text, primary_key=True),
    _required("server", Text),
    _required("tool", Text),
    _required("args", JSON),
    _required("caller", Text),
    _required("status", Text),
    Column("result", JSON(none_as_null=True)),
    Column("settled_by", Text),
    _required("created_at", Moment),
    Index("outside_writes_by_status", "status", "created_at", "key"),
)
