"""What ran in each turn, as it is stored, and how long turns take day by day."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from pydantic import BaseModel, Field

from frontdesk.checkpoints.records import TurnResult
from frontdesk.database.tables.conversations import messages, turns
from frontdesk.domain.spans import Span


@dataclass(frozen=True)
class Run:
    """A finished turn, and the attempt that finished it."""

    sender: str
    message: str | None
    approval_id: str | None
    accepted_at: datetime
    started_at: datetime
    finished_at: datetime
    spans: list[Span]
    result: TurnResult


class DayOfTurns(BaseModel):
    day: date
    turns: int
    failed: int
    median_ms: float | None = Field(description="From a message's being stored to its reply's being stored.")
    p95_ms: float | None
    input_tokens: int
    output_tokens: int


def packed(waited: timedelta, spans: Sequence[Span]) -> list[Any]:
    """Every turn keeps one, so it is a list with whole microseconds."""
    rows = [
        [each.kind, each.name, round(each.start * 1e6), round(each.seconds * 1e6), each.facts]
        for each in spans
    ]
    return [waited // timedelta(microseconds=1), *rows]


def runs(connection: sa.Connection, thread_id: str, last: int) -> list[Run]:
    its_message = sa.and_(
        messages.c.thread_id == turns.c.thread_id,
        messages.c.turn_number == turns.c.number,
        messages.c.role == "user",
    )
    query = sa.select(turns, messages.c.content).outerjoin_from(turns, messages, its_message)
    query = query.where(turns.c.thread_id == thread_id, turns.c.finished_at.is_not(None))
    rows = connection.execute(query.order_by(turns.c.number.desc()).limit(last)).all()
    return [_as_run(row) for row in reversed(rows)]


def by_day(connection: sa.Connection, days: int, zone: ZoneInfo, now: datetime) -> list[DayOfTurns]:
    today = now.astimezone(zone).date()
    first = today - timedelta(days=days - 1)
    query = sa.select(
        turns.c.accepted_at,
        turns.c.finished_at,
        turns.c.result["status"].as_string(),
        turns.c.result[("usage", "input_tokens")].as_integer(),
        turns.c.result[("usage", "output_tokens")].as_integer(),
    ).where(turns.c.finished_at >= datetime.combine(first, datetime.min.time(), zone))
    # A copied thread's turns have no events, and were counted where they ran.
    query = query.where(turns.c.first_event > 0)
    waits: dict[date, list[float]] = defaultdict(list)
    totals: dict[date, tuple[int, int, int]] = defaultdict(lambda: (0, 0, 0))
    for accepted, finished, status, read, written in connection.execute(
        query.execution_options(yield_per=1000)
    ):
        day = finished.astimezone(zone).date()
        waits[day].append((finished - accepted) / timedelta(milliseconds=1))
        failed, all_read, all_written = totals[day]
        totals[day] = failed + (status == "failed"), all_read + read, all_written + written
    span = (first + timedelta(days=offset) for offset in range(days))
    return [_as_day(day, sorted(waits[day]), *totals[day]) for day in span]


def _as_day(day: date, waits: list[float], failed: int, read: int, written: int) -> DayOfTurns:
    def percentile(share: float) -> float | None:
        return round(waits[int(share * len(waits))], 1) if waits else None

    return DayOfTurns(
        day=day,
        turns=len(waits),
        failed=failed,
        median_ms=percentile(0.5),
        p95_ms=percentile(0.95),
        input_tokens=read,
        output_tokens=written,
    )


def _as_run(row: sa.Row[Any]) -> Run:
    waited, *spans = row.trace or [0]
    return Run(
        sender=row.sender,
        message=row.content,
        approval_id=row.approval_id,
        accepted_at=row.accepted_at,
        started_at=row.accepted_at + timedelta(microseconds=waited),
        finished_at=row.finished_at,
        spans=[
            Span(kind, name, start / 1e6, length / 1e6, facts) for kind, name, start, length, facts in spans
        ],
        result=TurnResult.model_validate(row.result),
    )
