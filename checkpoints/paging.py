"""Long lists, a page at a time, newest first."""

import base64
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any, Generic, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel, Field

from frontdesk.domain.errors import Invalid

T = TypeVar("T")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="Send it as `after` for the next page. Null on the last page.")


def page(
    connection: sa.Connection,
    query: sa.Select[Any],
    order: tuple[sa.Column[datetime], sa.Column[Any]],
    convert: Callable[[sa.Row[Any]], T],
    after: str | None,
    limit: int,
) -> Page[T]:
    """A cursor names a place in the order, so rows that come or go meanwhile shift nothing."""
    moment, tie = order
    if after:
        last_moment, last_tie = _read(after, int if isinstance(tie.type, sa.Integer) else str)
        query = query.where(moment <= last_moment, sa.or_(moment < last_moment, tie < last_tie))
    rows = connection.execute(query.order_by(moment.desc(), tie.desc()).limit(limit + 1)).all()
    cursor = None
    if len(rows) > limit:
        last = rows[limit - 1]._mapping
        cursor = base64.urlsafe_b64encode(json.dumps([last[moment].isoformat(), last[tie]]).encode()).decode()
    return Page(items=[convert(row) for row in rows[:limit]], next=cursor)


def _read(cursor: str, kind: type) -> tuple[datetime, Any]:
    try:
        written, tie = json.loads(base64.urlsafe_b64decode(cursor))
        moment = datetime.fromisoformat(written)
        if type(tie) is kind and 1970 < moment.year < 3000 and (not isinstance(tie, int) or 0 <= tie < 2**31):
            return moment, tie
    except (ValueError, TypeError, RecursionError):
        pass
    raise Invalid("after: send the `next` of the page before, unchanged.")
