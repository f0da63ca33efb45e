"""Stored reports. They hold no customer's words, so an erasure need not look inside them."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal, Self

import sqlalchemy as sa
from pydantic import BaseModel

from frontdesk.checkpoints.paging import Page, page
from frontdesk.database.engine import lock
from frontdesk.database.tables.analysis import reports
from frontdesk.domain.records.figures import Figures, Point, Quote, Theme
from frontdesk.domain.records.rooms import BookingFigures
from frontdesk.domain.slots import Day

Kind = Literal["daily", "weekly"]
Change = Callable[[list[Quote]], list[Quote]]


class Content(BaseModel):
    kind: Kind
    language: str
    figures: Figures
    days: list[Point]
    """Up to the report's last day, for the charts."""
    stories: list[Quote] = []
    rooms: BookingFigures | None = None
    rooms_before: BookingFigures | None = None
    brief: str = ""
    """A chat model's checked words. It was shown the figures, and no quotation."""

    def quotes(self) -> list[Quote]:
        found: list[Quote] = []

        def note(quotes: list[Quote]) -> list[Quote]:
            found.extend(quotes)
            return quotes

        self.with_quotes(note)
        return found

    def with_quotes(self, change: Change) -> Self:
        copy = self.model_copy(deep=True)
        copy.stories = change(copy.stories)
        sides: list[Figures | Theme] = [copy.figures, *copy.figures.themes]
        for each in sides:
            each.complaints, each.praise = change(each.complaints), change(each.praise)
        for group in copy.figures.recurring:
            group.quotes = change(group.quotes)
        return copy

    def without_words(self) -> Self:
        return self.with_quotes(lambda quotes: [each.model_copy(update={"text": ""}) for each in quotes])


class Stored(BaseModel):
    id: int
    content: Content
    created_at: datetime


class Listed(BaseModel):
    id: int
    kind: Kind
    title: str
    first_day: Day
    last_day: Day
    count: int
    negative: int
    created_at: datetime


class Report(Listed):
    summary: str
    """For an alert. It quotes nobody."""
    markdown: str
    html: str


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
