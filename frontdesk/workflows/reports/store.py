"""The table of reports."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.checkpoints.paging import Page, page
from frontdesk.database.engine import lock
from frontdesk.database.tables.analysis import reports
from frontdesk.workflows.reports.content import Content, Kind, Stored


def by_key(connection: sa.Connection, key: str) -> Stored | None:
    return _one(connection, reports.c.run_key == key)


def by_id(connection: sa.Connection, report_id: int) -> Stored | None:
    return _one(connection, reports.c.id == report_id)


def keep(connection: sa.Connection, key: str, content: Content, now: datetime) -> Stored:
    """Of two that are made under one key, the first stays."""
    lock(connection, f"report {key}")
    if earlier := by_key(connection, key):
        return earlier
    written = content.without_words().model_dump(mode="json")
    insert = reports.insert().values(run_key=key, kind=content.kind, content=written, created_at=now)
    return _stored(connection.execute(insert.returning(reports)).one())


def newest(connection: sa.Connection, kind: Kind | None, after: str | None, limit: int) -> Page[Stored]:
    query = sa.select(reports).where(reports.c.kind == kind if kind else sa.true())
    return page(connection, query, (reports.c.created_at, reports.c.id), _stored, after, limit)


def _one(connection: sa.Connection, wanted: sa.ColumnElement[bool]) -> Stored | None:
    row = connection.execute(sa.select(reports).where(wanted)).first()
    return _stored(row) if row else None


def _stored(row: sa.Row[Any]) -> Stored:
    return Stored.model_validate(row._asdict())
