"""Reads through whole tables, and remembers what it made of each row.

An erasure searches once while others can still write, and again when they cannot. The second time, only the
rows that have changed are decoded and judged.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import sqlalchemy as sa

from frontdesk.database.rows import BATCH, each_row, readable

T = TypeVar("T")
Row = dict[str, Any]


@dataclass(frozen=True)
class Search:
    connection: sa.Connection
    memory: dict[Hashable, dict[int, Any]] = field(default_factory=dict)
    """Give it to the next search."""

    def each(
        self,
        table: sa.Table,
        where: sa.ColumnElement[bool],
        judge: Callable[[Row], T | None],
        sought: Hashable,
    ) -> list[T]:
        """All that is not None. `sought` names the judge, and all but the row on which its answer depends."""
        stored, width = [_as_stored(column) for column in table.c], len(table.c)
        is_first = (table, sought) not in self.memory
        judged = self.memory.setdefault((table, sought), {})
        decoded = list(table.c if is_first else table.primary_key)
        query = sa.select(*stored, *decoded).where(where)
        names, found = [column.name for column in decoded], []
        for values in self.connection.execute(query.execution_options(yield_per=BATCH)):
            if (digest := hash(values[:width])) not in judged:
                row = dict(zip(names, values[width:], strict=True))
                rows = (
                    [row] if is_first else list(each_row(self.connection, sa.select(table).filter_by(**row)))
                )
                judged[digest] = judge(readable(rows[0])) if rows else None
            if (verdict := judged[digest]) is not None:
                found.append(verdict)
        return found

    def rows(self, table: sa.Table, where: sa.ColumnElement[bool], shows: Callable[[Any], bool]) -> list[Row]:
        return self.each(table, where, lambda row: row if shows(row) else None, shows)


def _as_stored(column: sa.Column[Any]) -> sa.Label[Any]:
    is_json = isinstance(column.type, sa.JSON)  # PostgreSQL's driver would parse it.
    return (sa.cast(column, sa.Text) if is_json else sa.type_coerce(column, sa.types.NullType())).label(
        f"stored_{column.name}"
    )
