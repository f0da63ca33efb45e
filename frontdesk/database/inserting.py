"""Inserts that may meet a row which is already there. Each is built once for its dialect and table."""

from functools import cache

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite


@cache
def insert_new(dialect: str, table: sa.Table) -> sa.Insert:
    """Passes over a row which a unique index already has."""
    return _insert(dialect, table).on_conflict_do_nothing()


@cache
def insert_or_replace(dialect: str, table: sa.Table) -> sa.Insert:
    """Overwrites the row that has the same primary key."""
    insert = _insert(dialect, table)
    changes = {each.name: insert.excluded[each.name] for each in table.c if not each.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def _insert(dialect: str, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
