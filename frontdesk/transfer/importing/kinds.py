"""For each kind that the database holds: how to know a record again, and the rows that store it."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.database.tables import imports
from frontdesk.database.tables.customers import customers, ticket_comments, tickets
from frontdesk.database.tables.feedback import feedback, feedback_topics
from frontdesk.mcp_servers.feedback.entries import ANONYMOUS
from frontdesk.transfer.importing.ledger import Marks
from frontdesk.transfer.importing.values import Record

IMPORTER = "import"
"""Stands in `made_by`. No caller has this key, so the records are nobody's own but their customer's."""

_DISTINCTIVE = 20
"""Characters of a text that one person would not write twice in the same minute."""


@dataclass(frozen=True)
class Kind:
    table: sa.Table
    receipts: sa.Table
    id_field: str
    marks: Callable[[Record], Marks]
    """Takes a file's record or a table's row."""
    defaults: dict[str, Any]
    children: sa.Column[Any] | None = None
    """The column by which another table's rows belong to a record."""
    child_rows: Callable[[Record, datetime], Iterator[Record]] = lambda record, now: iter(())

    def row(self, record: Record, now: datetime) -> Record:
        values = {"made_by": IMPORTER, "created_at": now, "updated_at": now} | self.defaults | record
        return {column.name: values.get(column.name) for column in self.table.c}


def mark(*parts: object) -> str:
    """Blind to what saving in a spreadsheet changes: spaces, the forms of letters, and seconds."""
    written = [
        f"{part.astimezone(UTC):%Y%m%d%H%M}" if isinstance(part, datetime) else str(part or "")
        for part in parts
    ]
    text = "".join(unicodedata.normalize("NFKC", "\0".join(written)).casefold().split())
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


def _feedback_marks(record: Record) -> Marks:
    get = record.get
    source, when, text = get("source_id"), get("created_at"), get("feedback") or ""
    said = (when, text, get("customer_name") or ANONYMOUS)
    return (
        source and mark("id", source, when, text),
        mark("all", *said, get("rating"), get("location"), None if when else source),
        # So that a second try, with other options, adds nothing either.
        mark("words", *said) if when and len(text) >= _DISTINCTIVE else None,
    )


def _customer_marks(record: Record) -> Marks:
    get = record.get
    name, email, digits = get("name"), get("email"), "".join(filter(str.isdigit, get("phone") or ""))
    external = get("external_id")
    # A name alone cannot tell a customer from a namesake with another number.
    may_be_namesake = get("is_numbered") and not (email or digits)
    return (
        external and f"x{external.encode().hex()}",
        get("source_id") and mark("id", get("source_id"), get("created_at"), name),
        None if may_be_namesake else mark("all", name, email, digits),
        email and mark("email", email),
        mark("phone", name, digits) if digits else None,
    )


def _ticket_marks(record: Record) -> Marks:
    get = record.get
    source, when, text = get("source_id"), get("created_at"), get("issue_description")
    return (
        source and mark("id", source, when, text),
        when and mark("all", when, text, get("customer_id"), get("contact")),
        get("requester") and mark("as written", source, when, text, *record["requester"]),
    )


def _topics(record: Record, now: datetime) -> Iterator[Record]:
    for topic, sentiment in record.get("topics", {}).items():
        yield {"topic": topic, "sentiment": sentiment or record["sentiment"]}


def _comments(record: Record, now: datetime) -> Iterator[Record]:
    for number, each in enumerate(record.get("comments", ())):
        is_staff = (each["made_by"] or "").startswith("staff:")
        yield {
            "id": number,
            "comment": each["comment"],
            "made_by": each["made_by"] if is_staff else IMPORTER,
            "created_at": each["created_at"] or record.get("created_at", now),
        }


KINDS = {
    "feedback": Kind(
        feedback,
        imports.imported_feedback,
        "feedback_id",
        _feedback_marks,
        {"customer_name": ANONYMOUS, "feedback": "", "status": "received"},
        feedback_topics.c.feedback_id,
        _topics,
    ),
    "customers": Kind(
        customers, imports.imported_customers, "customer_id", _customer_marks, {"account_status": "active"}
    ),
    "tickets": Kind(
        tickets,
        imports.imported_tickets,
        "ticket_id",
        _ticket_marks,
        {"priority_level": "medium", "status": "open"},
        ticket_comments.c.ticket_id,
        _comments,
    ),
}
