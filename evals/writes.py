"""What a conversation wrote, set against what it should have.

A label names its `table` and the columns that matter. `has` is a part of the row's text, and a booking's
`when` is written `01-05 09:00-10:30`. `earlier` gives the values that the row rightly had on the way, as a
booking has before it is moved: a row that stays so is a miss, but no wrong write.
"""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from frontdesk.database.tables import metadata

Row = dict[str, Any]

_TABLES = ("feedback", "tickets", "bookings", "customers", "memories", "tasks")
_TEXTS = ("feedback", "issue_description", "fact", "title")
_BOOKKEEPING = {"created_at", "updated_at", "made_by", "starts_at", "ends_at"}

Snapshot = dict[tuple[str, Any], Row]


def snapshot(connection: sa.Connection) -> Snapshot:
    return {
        (name, row.id): _plain(row._asdict())
        for name in _TABLES
        for row in connection.execute(sa.select(metadata.tables[name]))
    }


def changed(before: Snapshot, after: Snapshot) -> list[Row]:
    """New rows whole; of the others, only the columns that changed."""
    rows = [{"table": table, "id": key, "deleted": True} for table, key in before.keys() - after.keys()]
    for (table, key), row in after.items():
        was = before.get((table, key))
        if was is None:
            rows.append({"table": table, **row})
        elif differences := {column: value for column, value in row.items() if was[column] != value}:
            rows.append({"table": table, "id": key, "changes": differences})
    return rows


def compare(labels: Sequence[Row], written: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The labels that no row fits, and the rows that nobody asked for."""
    left = list(written)
    missing = [label for label in labels if not _take(label, left)]
    for label in missing:
        if "earlier" in label:
            _take(label | label["earlier"], left)
    return missing, left


def _plain(row: Row) -> Row:
    if "starts_at" in row:
        row["when"] = f"{row['starts_at']:%m-%d %H:%M}-{row['ends_at']:%H:%M}"
    return {column: value for column, value in row.items() if column not in _BOOKKEEPING}


def _take(label: Row, rows: list[Row]) -> bool:
    if found := next((row for row in rows if _fits(label, row)), None):
        rows.remove(found)
    return found is not None


def _fits(label: Row, row: Row) -> bool:
    text = next((row[column] for column in _TEXTS if column in row), "")
    columns = label.keys() - {"has", "earlier"}
    return label.get("has", "") in text and all(row.get(column) == label[column] for column in columns)
