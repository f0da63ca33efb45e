"""Runs of the workflows, and their history. Every step can be repeated: a run cut short starts again."""

from datetime import date, datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field

from frontdesk.checkpoints.paging import Page, page
from frontdesk.database.outbox import alert_staff
from frontdesk.database.tables.workflows import runs
from frontdesk.domain.business import AlertKind, Business
from frontdesk.domain.errors import Refusal
from frontdesk.domain.records.feedback import NEGATIVE_FEEDBACK_ALERT, SEND_REPLY
from frontdesk.services import Services
from frontdesk.workflows import complaints
from frontdesk.workflows.feedback_calls import WORKFLOWS
from frontdesk.workflows.queues import Failure, Queue, Rows
from frontdesk.workflows.reports.building import daily_report, weekly_report
from frontdesk.workflows.reports.store import Report
from frontdesk.workflows.schedule import DAILY_ANALYSIS, WEEKLY_REPORT, schedules_of

_ON_FEEDBACK = {NEGATIVE_FEEDBACK_ALERT: complaints.follow_up, SEND_REPLY: complaints.send_reply}


class RunWorker:
    queue = Queue(runs, runs.c.workflow, delays=(5, 30, 120, 600, 3600))

    def __init__(self, services: Services) -> None:
        self._services = services

    def serves(self, lane: str) -> bool:
        return lane in (DAILY_ANALYSIS, WEEKLY_REPORT, *_ON_FEEDBACK)

    def name(self, lane: str) -> str:
        return f"The workflow {lane}"

    async def attempt(self, lane: str, rows: Rows) -> dict[str, Any]:
        (run,) = rows
        try:
            if lane in _ON_FEEDBACK:
                return {"result": await _ON_FEEDBACK[lane](self._services, run.args["feedback_id"])}
            return {"result": await self._report(lane, date.fromisoformat(run.args["day"]), run.id)}
        except Refusal as refusal:
            # Whoever ran it by hand is told at once, and would not expect it an hour later.
            final = bool(run.started_by or refusal.facts.get("final"))
            raise Failure(self._services.secrets.hide(str(refusal)), final=final) from None

    def gave_up(self, connection: sa.Connection, row: sa.Row[Any], failure: Failure) -> None:
        if not row.started_by:
            facts = {"workflow": row.workflow, "subject": row.subject, "problem": str(failure)}
            self._alert(connection, "workflow_failed", f"run {row.id} failed", facts)

    async def _report(self, workflow: str, day: date, run_id: int) -> dict[str, Any]:
        report = await report_of(self._services, workflow, day, run_id)
        rule = self._services.business.workflows.daily_analysis
        bad_day = report.count >= rule.fewest_answers and report.negative / report.count > rule.threshold
        alerted = workflow == WEEKLY_REPORT or bad_day
        if alerted:
            kind: AlertKind = "weekly_report" if workflow == WEEKLY_REPORT else "negative_share"
            facts = {
                "report_id": report.id,
                "day": day.isoformat(),
                "title": report.title,
                "report": report.summary,
                "count": report.count,
                "negative": report.negative,
            }
            await self._services.database.write(self._alert, kind, f"run {run_id}", facts)
        return {"report_id": report.id, "alerted": alerted}

    def _alert(self, connection: sa.Connection, kind: AlertKind, once: str, facts: dict[str, Any]) -> None:
        alert_staff(connection, kind, made_by=WORKFLOWS.key, now=self._services.clock(), once=once, **facts)


async def report_of(services: Services, workflow: str, day: date, run_id: int) -> Report:
    """It is made once for each run, and read back after that."""
    make = daily_report if workflow == DAILY_ANALYSIS else weekly_report
    return await make(services, day, f"run {run_id}")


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
