"""Finds the entries behind a figure."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field

from frontdesk.database.searching import contains
from frontdesk.database.tables.feedback import feedback
from frontdesk.domain.errors import Invalid
from frontdesk.domain.records.figures import Found
from frontdesk.domain.slots import Sentiment
from frontdesk.mcp_servers.arguments import Count, Day, Name, Number
from frontdesk.mcp_servers.feedback.entries import Rating, as_feedback
from frontdesk.mcp_servers.feedback.filters import NEWEST, About, Topic
from frontdesk.mcp_servers.feedback.subjects import Scope
from frontdesk.mcp_servers.work import Work

_CURSOR = re.compile(r"(2\d{3}|19[7-9]\d)(-[\d:.T-]{1,30})_(\d{1,9})", re.ASCII)


def search_feedback(
    work: Work,
    first_day: Day | None = None,
    last_day: Day | None = None,
    location: Name | None = None,
    topic: Topic | None = None,
    about: About | None = None,
    sentiment: Sentiment | None = None,
    min_rating: Rating | None = None,
    max_rating: Rating | None = None,
    text: Name | None = None,
    feedback_ids: Annotated[list[Number], Field(max_length=1000)] | None = None,
    customer_id: Number | None = None,
    after: Name | None = None,
    limit: Count = 20,
    *,
    scope: Scope,
) -> Found:
    """Everyone's feedback that fits the filters, newest first, a page at a time, with the count of all.

    `text` must occur letter for letter, in either case. For the next page, send `next` as `after`.
    """
    query = scope.selection.matching(work, scope.periods[0])
    if text:
        query = query.where(contains(work.connection, feedback.c.feedback, text))
    if customer_id:
        query = query.where(feedback.c.customer_id == customer_id)
    if feedback_ids is not None:
        query = query.where(feedback.c.id.in_(feedback_ids))
    count = work.connection.execute(query.add_columns(sa.func.count())).scalar_one()
    page = query.add_columns(feedback).where(_older_than(after) if after else sa.true())
    rows = work.connection.execute(page.order_by(*NEWEST).limit(limit + 1)).all()
    last = rows[limit - 1] if len(rows) > limit else None
    cursor = f"{last.created_at:%Y-%m-%dT%H:%M:%S.%f}_{last.id}" if last else None
    return Found(items=as_feedback(work, rows[:limit]), next=cursor, count=count)


def _older_than(cursor: str) -> sa.ColumnElement[bool]:
    if parts := _CURSOR.fullmatch(cursor):
        with suppress(ValueError):
            moment, age = datetime.fromisoformat(f"{parts[1]}{parts[2]}+00:00"), feedback.c.created_at
            return (age <= moment) & ((age < moment) | (feedback.c.id < int(parts[3])))
    raise Invalid("after: send the `next` of the page before, unchanged.", field="after")
