"""Copies every table from one database to another, of either kind. Backup, restore and move all use it."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from frontdesk.database.tables import metadata
from frontdesk.database.tables.access import properties
from frontdesk.database.tables.rooms import rooms
from frontdesk.domain.errors import SetupError

_BATCH = 500
_NUMBERED = [table for table in metadata.sorted_tables if table.dialect_options["sqlite"]["autoincrement"]]
_SEQUENCE = "pg_get_serial_sequence(:name, 'id')::regclass"
# Merely starting the service fills these.
_MADE_AT_START = (rooms, properties)


def copy(source: sa.Connection, target: sa.Connection) -> int:
    """Makes `target` hold just what `source` does, and returns the number of rows. Both are migrated."""
    rows = 0
    for table in reversed(metadata.sorted_tables):
        target.execute(table.delete())
    for table in metadata.sorted_tables:
        insert = sa.table(table.name, *map(_as_copied, table.columns)).insert()
        for batch in source.execute(sa.select(table).execution_options(yield_per=_BATCH)).partitions():
            try:
                target.execute(insert, [row._asdict() for row in batch])
            except (sa.exc.IntegrityError, sa.exc.DataError) as error:
                cause = str(error.orig).strip().splitlines()[0]
                raise SetupError(
                    f"A row of the table {table.name} cannot be copied ({cause}). Correct it, and try again."
                ) from None
            rows += len(batch)
    raise_counters(target, counters(source))
    return rows


def counters(connection: sa.Connection) -> dict[str, int]:
    """The last id that each table gave out. Its row may be gone, and still the id must not come again."""
    if connection.dialect.name == "sqlite":
        stored = connection.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")
        return {row.name: row.seq for row in stored}
    query = sa.text(f"SELECT pg_sequence_last_value({_SEQUENCE})")
    return {table.name: connection.scalar(query, {"name": table.name}) or 0 for table in _NUMBERED}


def raise_counters(connection: sa.Connection, at_least: Mapping[str, int]) -> None:
    """Never lowers one."""
    current = counters(connection)
    for table in _NUMBERED:
        highest = connection.scalar(sa.select(sa.func.max(table.c.id))) or 0
        last = max(highest, current.get(table.name, 0), at_least.get(table.name, 0))
        counter = {"name": table.name, "last": last}
        if connection.dialect.name == "sqlite":
            connection.execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :name"), counter)
            connection.execute(sa.text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), counter)
        elif last:
            connection.execute(sa.text(f"SELECT setval({_SEQUENCE}, :last)"), counter)


def holds_data(connection: sa.Connection) -> bool:
    """It may be asked of a database that is not migrated."""
    present = set(sa.inspect(connection).get_table_names())
    return any(
        connection.scalar(sa.select(sa.exists().select_from(table)))
        for table in metadata.sorted_tables
        if table.name in present and table not in _MADE_AT_START
    )


def _as_copied(column: sa.Column[Any]) -> sa.ColumnClause[Any]:
    # Left to itself, a JSON column would turn each SQL NULL into JSON's null.
    keeps_null = isinstance(column.type, sa.JSON) and column.nullable
    return sa.column(column.name, sa.JSON(none_as_null=True) if keeps_null else column.type)
