"""The workflows and their past runs, as staff see them."""

from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field

from frontdesk.checkpoints.paging import Page, page
from frontdesk.database.tables.workflows import runs
from frontdesk.domain.business import Business
from frontdesk.domain.records.feedback import NEGATIVE_FEEDBACK_ALERT
from frontdesk.workflows.schedule import schedules_of

WorkflowName = Literal["daily_analysis", "weekly_report", "negative_feedback_alert"]

_SHOWN = 10


class Run(BaseModel):
    id: int
    workflow: str
    subject: str = Field(description="The last day that it covers, or the feedback's number.")
    status: Literal["waiting", "running", "done", "failed"]
    attempts: int
    problem: str | None
    started_by: str | None = Field(description="Null unless it was run by hand.")
    created_at: datetime
    result: dict[str, Any] | None


class Workflow(BaseModel):
    name: str
    enabled: bool
    weekday: str | None = None
    time: str | None = None
    timezone: str
    next_run: datetime | None = None
    runs: list[Run] = Field(description="The newest.")


def workflows(connection: sa.Connection, business: Business, now: datetime) -> list[Workflow]:
    def listed(name: str, enabled: bool, **when: Any) -> Workflow:
        newest = past_runs(connection, name, None, _SHOWN).items
        return Workflow(name=name, enabled=enabled, timezone=str(business.timezone), runs=newest, **when)

    scheduled = [
        listed(
            each.workflow,
            each.enabled,
            weekday=each.weekday,
            time=f"{each.time:%H:%M}",
            next_run=each.next(now) if each.enabled else None,
        )
        for each in schedules_of(business)
    ]
    return [*scheduled, listed(NEGATIVE_FEEDBACK_ALERT, business.workflows.negative_feedback_alert.enabled)]


def past_runs(connection: sa.Connection, workflow: str, after: str | None, limit: int) -> Page[Run]:
    query = sa.select(runs).filter_by(workflow=workflow)
    return page(connection, query, (runs.c.created_at, runs.c.id), _as_run, after, limit)


def find_run(connection: sa.Connection, workflow: str, subject: str) -> Run | None:
    row = connection.execute(sa.select(runs).filter_by(workflow=workflow, subject=subject)).first()
    return None if row is None else _as_run(row)


def _as_run(row: sa.Row[Any]) -> Run:
    # What follows the space only sets a run by hand apart from the others on its subject.
    shown = {"subject": row.subject.partition(" ")[0], "status": "running" if row.runner else row.status}
    return Run.model_validate(row._asdict() | shown)
