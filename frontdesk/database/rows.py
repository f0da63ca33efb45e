"""Reads a query, or rewrites a table, of any size."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import sqlalchemy as sa

BATCH = 500


def each_row(connection: sa.Connection, query: sa.Select[Any]) -> Iterator[dict[str, Any]]:
    return (row._asdict() for row in connection.execute(query.execution_options(yield_per=BATCH)))


def readable(row: dict[str, Any]) -> dict[str, Any]:
    """With a checkpoint, which is stored as bytes, as the JSON that it is."""
    return {name: json.loads(value) if name == "checkpoint" else value for name, value in row.items()}


def rewrite(
    connection: sa.Connection, table: sa.Table, where: sa.ColumnElement[bool], change: Callable[[Any], Any]
) -> None:
    """Gives `change` the value of each column but the keys, and stores what comes back different."""
    keys = [each.name for each in table.primary_key]
    names = [each.name for each in table.c if not (each.primary_key or each.foreign_keys)]
    updates = []
    for row in map(readable, each_row(connection, sa.select(table).where(where))):
        if new := {name: value for name in names if (value := change(row[name])) != row[name]}:
            updates.append(({name: row[name] for name in keys}, new))
    for key, new in updates:
        if "checkpoint" in new:
            new["checkpoint"] = json.dumps(new["checkpoint"]).encode()
        connection.execute(table.update().filter_by(**key).values(new))
