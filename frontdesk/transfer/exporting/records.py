"""A kind's every record, with all that an import needs to make it again."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import sqlalchemy as sa

from frontdesk.database.tables.customers import customers, ticket_comments
from frontdesk.database.tables.feedback import feedback_topics
from frontdesk.domain.records.rooms import Booking
from frontdesk.mcp_servers.records import export, unmistakable
from frontdesk.mcp_servers.work import Work
from frontdesk.transfer.importing.fields import exported
from frontdesk.transfer.interface import ExportKind

Record = dict[str, Any]


def columns_of(kind: ExportKind) -> list[str]:
    if kind == "bookings":
        return [name for name in Booking.model_fields if name not in ("room", "has_link", "fee_if_cancelled")]
    return exported(kind)


def records_of(work: Work, kind: ExportKind) -> Iterator[Record]:
    records, columns = _rooms(work) if kind == "rooms" else export(work, kind), columns_of(kind)
    while batch := list(islice(records, 500)):
        if kind == "feedback":
            _add_topics(work, batch)
            _add_account_names(work, batch, "account_name")
        elif kind == "tickets":
            _add_comments(work, batch)
            _add_account_names(work, batch, "customer_name")
        yield from ({column: record[column] for column in columns} for record in batch)


def _rooms(work: Work) -> Iterator[Record]:
    for room in work.business.rooms:
        price = None if room.price_per_hour is None else float(room.price_per_hour)
        yield room.model_dump() | {
            "room_id": room.id,
            "price_per_hour": price,
            "features": list(room.features),
        }


def _add_account_names(work: Work, batch: list[Record], column: str) -> None:
    """In another business the number may be somebody else's. The name shows that."""
    wanted = customers.c.id.in_({each["customer_id"] for each in batch} - {None})
    names = {row.id: row.name for row in work.connection.execute(sa.select(customers).where(wanted))}
    for record in batch:
        record[column] = names.get(record["customer_id"])


def _add_topics(work: Work, batch: list[Record]) -> None:
    topics: dict[int, dict[str, str]] = defaultdict(dict)
    wanted = feedback_topics.c.feedback_id.in_([each["feedback_id"] for each in batch])
    for row in work.connection.execute(sa.select(feedback_topics).where(wanted)):
        topics[row.feedback_id][row.topic] = row.sentiment
    for record in batch:
        record["topics"] = dict(sorted(topics[record["feedback_id"]].items()))


def _add_comments(work: Work, batch: list[Record]) -> None:
    comments: dict[int, list[Record]] = defaultdict(list)
    wanted = ticket_comments.c.ticket_id.in_([each["ticket_id"] for each in batch])
    for row in work.connection.execute(
        sa.select(ticket_comments).where(wanted).order_by(ticket_comments.c.id)
    ):
        when = unmistakable(work, row.created_at)
        comments[row.ticket_id].append(
            {"comment": row.comment, "made_by": row.made_by, "created_at": when}
            | ({"shared": True} if row.shared else {})
        )
    for record in batch:
        record["comments"] = comments[record["ticket_id"]]
