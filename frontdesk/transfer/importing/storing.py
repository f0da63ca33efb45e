"""Stores all of an import or none of it, and keeps other writers waiting for a moment only.

The rows first go to temporary tables, which lock nothing. The database then copies them over by itself.
"""

import hashlib
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.database.copying import counters
from frontdesk.database.engine import SILENT_SECONDS, Database
from frontdesk.database.tables import imports
from frontdesk.database.tables.customers import customers, ticket_comments, tickets
from frontdesk.database.tables.feedback import feedback, feedback_topics
from frontdesk.domain.contacts import national_digits
from frontdesk.mcp_servers.feedback.entries import ANONYMOUS
from frontdesk.transfer.importing.remarks import Unreadable
from frontdesk.transfer.importing.values import Record

Marks = Sequence[str | None]

IMPORTER = "import"
"""Stands in `made_by`. No caller has this key, so the records are nobody's own but their customer's."""

DISTINCTIVE = 20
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


_ITS_PERSON = "visitor:imported"
"""Stands for whoever added to a ticket in another desk. Their number there means nothing here."""


def fingerprint(table: sa.Table, row: Record, comments: int) -> str:
    """Unlike a mark, it shows any change. Empty columns do not count, since a later release may add some."""
    values = sorted(
        (name, value.timestamp() if isinstance(value, datetime) else value)
        for name, value in row.items()
        if name in table.c and name != "id" and value is not None
    )
    return hashlib.blake2b(ascii((values, comments)).encode(), digest_size=10).hexdigest()


def _feedback_marks(record: Record) -> Marks:
    get = record.get
    source, when, text = get("source_id"), get("created_at"), get("feedback") or ""
    said = (when, text, get("customer_name") or ANONYMOUS)
    return (
        source and mark("id", source, when, text),
        mark("all", *said, get("rating"), get("location"), None if when else source),
        # So that a second try, with other options, adds nothing either.
        mark("words", *said) if when and len(text) >= DISTINCTIVE else None,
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
        mark("phone", name, national_digits(record["phone"])) if digits else None,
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
            "made_by": each["made_by"] if is_staff else _ITS_PERSON if each["shared"] else IMPORTER,
            "shared": each["shared"],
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


def count_receipts(connection: sa.Connection, kind: Kind) -> tuple[Any, ...]:
    """It changes whenever an import of that kind ends."""
    return tuple(connection.execute(sa.select(sa.func.count(), sa.func.max(kind.receipts.c.record_id))).one())


def store(
    database: Database,
    kind: Kind,
    batches: Iterable[list[Record]],
    entry: Record,
    receipts_seen: tuple[Any, ...],
    before_commit: Callable[[], None],
) -> tuple[int, int]:
    """Returns the import's number, and how many records could not keep the file's own.

    `entry` is its row among the imports. A record with `known_as` gets only a receipt.
    """
    scratch, now = sa.MetaData(), entry["created_at"]
    records = _staged(scratch, kind.table)
    receipts = _staged(scratch, kind.receipts)
    children = None if kind.children is None else _staged(scratch, kind.children.table)
    with database.transaction(write=False) as connection:
        # It closes at the end, and the temporary tables go with it.
        connection.detach()
        scratch.create_all(connection, checkfirst=False)
        position = 0
        for batch in batches:
            rows: dict[sa.Table | None, list[Record]] = {records: [], receipts: [], children: []}
            for record in batch:
                position += "known_as" not in record
                at = {"position": None if "known_as" in record else position}
                receipt = {"marks": record["marks"], "source_id": record.get("source_id", "")}
                rows[receipts].append(
                    {**at, **receipt, "record_id": record.get("known_as"), "stored_as": None}
                )
                if "known_as" not in record:
                    rows[records].append((row := kind.row(record, now)) | at)
                    rows[receipts][-1]["stored_as"] = fingerprint(
                        kind.table, row, len(record.get("comments", ()))
                    )
                    rows[children] += [each | at for each in kind.child_rows(record, now)]
            for table, staged in rows.items():
                if table is not None and staged:
                    connection.execute(table.insert(), staged)
        connection.commit()

        _lock(connection, kind.table)
        if count_receipts(connection, kind) != receipts_seen:
            raise Unreadable("changed_meanwhile")
        renumbered = _number(connection, kind.table, records)
        import_id = enter(connection, entry)
        connection.execute(receipts.update().values(import_id=import_id))
        try:
            _copy(connection, records, kind.table.c.id, records)
            _copy(connection, receipts, kind.receipts.c.record_id, records)
            if children is not None and kind.children is not None:
                _copy(connection, children, kind.children, records)
        except sa.exc.IntegrityError:
            raise Unreadable("changed_meanwhile") from None
        before_commit()
    return import_id, renumbered


def enter(connection: sa.Connection, entry: Record) -> int:
    return int(
        connection.execute(imports.imports.insert().returning(imports.imports.c.id), entry).scalar_one()
    )


def _staged(scratch: sa.MetaData, table: sa.Table) -> sa.Table:
    columns = (sa.Column(each.name, each.type) for each in table.c)
    position = sa.Column("position", sa.Integer, index=True)
    return sa.Table(f"staged_{table.name}", scratch, position, *columns, prefixes=["TEMPORARY"])


def _lock(connection: sa.Connection, table: sa.Table) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{SILENT_SECONDS}s'")
        # Nobody else may take a number meanwhile. Reading goes on, and so does writing to other tables.
        connection.exec_driver_sql(f"LOCK TABLE {table.name} IN SHARE ROW EXCLUSIVE MODE")


def _number(connection: sa.Connection, table: sa.Table, records: sa.Table) -> int:
    """A record keeps the file's number unless that has been given out, even to one since erased."""

    def highest(of: sa.Table) -> int:
        return connection.scalar(sa.select(sa.func.max(of.c.id))) or 0

    given_out = max(counters(connection).get(table.name, 0), highest(table))
    lost = connection.execute(records.update().where(records.c.id <= given_out).values(id=None)).rowcount
    after = max(given_out, highest(records))
    connection.execute(records.update().where(records.c.id.is_(None)).values(id=records.c.position + after))
    if connection.dialect.name == "postgresql" and (last := highest(records)):
        connection.execute(sa.select(sa.func.setval(sa.func.pg_get_serial_sequence(table.name, "id"), last)))
    return lost


def _copy(connection: sa.Connection, staged: sa.Table, link: sa.Column[Any], records: sa.Table) -> None:
    """Into `link`'s table, with the number of the record at the same position in `link`."""
    names = [each.name for each in link.table.c if each is not link and each.name != "id"]
    source = (
        staged if staged is records else staged.outerjoin(records, staged.c.position == records.c.position)
    )
    number = sa.func.coalesce(records.c.id, staged.c[link.name])
    query = sa.select(number, *(staged.c[name] for name in names)).select_from(source)
    # Comments are shown in the order of their own numbers.
    in_order = query.order_by(*(staged.c[name] for name in ("position", "id") if name in staged.c))
    connection.execute(link.table.insert().from_select([link.name, *names], in_order))
