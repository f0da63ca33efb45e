"""Reads whole tables a batch at a time, named as the tools' arguments are."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from frontdesk.database.tables.customers import tickets
from frontdesk.database.tables.feedback import feedback
from frontdesk.mcp_servers.customers import CUSTOMERS, as_customer, as_ticket
from frontdesk.mcp_servers.feedback.entries import as_feedback
from frontdesk.mcp_servers.rooms import BOOKINGS, as_booking
from frontdesk.mcp_servers.work import Work

Rows = Sequence[sa.Row[Any]]

_KINDS: dict[str, tuple[sa.Select[Any], Callable[[Work, Rows], Sequence[BaseModel]]]] = {
    "feedback": (sa.select(feedback).order_by(feedback.c.id), as_feedback),
    "customers": (CUSTOMERS, lambda work, rows: [as_customer(work, row) for row in rows]),
    "tickets": (
        sa.select(tickets).order_by(tickets.c.id),
        lambda work, rows: [as_ticket(work, row) for row in rows],
    ),
    "bookings": (BOOKINGS, lambda work, rows: [as_booking(work, row) for row in rows]),
}


def export(work: Work, kind: str, *wanted: sa.ColumnElement[bool]) -> Iterator[dict[str, Any]]:
    query, convert = _KINDS[kind]
    for rows in work.connection.execute(query.where(*wanted).execution_options(yield_per=500)).partitions():
        for row, record in zip(rows, convert(work, rows), strict=True):
            fields = record.model_dump(mode="json", exclude={"room", "has_link", "fee_if_cancelled"})
            if "created_at" in fields:
                fields["created_at"] = unmistakable(work, row.created_at)
            yield fields


def unmistakable(work: Work, moment: datetime) -> str:
    """When the clocks go back an hour comes twice. The second time round, it is written with its offset."""
    local = moment.astimezone(work.business.timezone)
    return local.isoformat(" ", "seconds") if local.fold else work.written(moment)
