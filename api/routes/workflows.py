"""The routes for workflows and their runs."""

from datetime import date

from fastapi import APIRouter
from pydantic import BaseModel, Field

from frontdesk.api.context import After, Limit, Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints.paging import Page
from frontdesk.workflows import runs
from frontdesk.workflows.runs import Run, Workflow, WorkflowName

router = APIRouter(tags=["Workflows"], responses=documented(403))


class Subject(BaseModel, extra="forbid"):
    day: date | None = Field(None, description="The last day that a report covers. Yesterday by default.")
    feedback_id: int | None = Field(None, ge=1, lt=2**31, description="For `negative_feedback_alert`.")


@router.get("/workflows")
async def list_workflows(staff: Staff, service: Parts) -> Page[Workflow]:
    """Staff: each workflow, with its schedule and its newest runs."""
    services = service.desk.services
    listed = await services.database.read(runs.workflows, services.business, services.clock())
    return Page(items=listed, next=None)


@router.get("/workflows/{name}/runs", responses=documented(404))
async def list_runs(
    name: WorkflowName, staff: Staff, service: Parts, after: After = None, limit: Limit = 50
) -> Page[Run]:
    """Staff: a workflow's runs, newest first."""
    return await service.desk.services.database.read(runs.past_runs, name, after, limit)


@router.post("/workflows/{name}/runs", responses=documented(400, 404))
async def run_workflow(name: WorkflowName, staff: Staff, service: Parts, body: Subject | None = None) -> Run:
    """Staff: runs a workflow now, and answers after the first attempt. Its schedule is not affected."""
    subject = body or Subject(day=None, feedback_id=None)
    return await service.workflows.run_by_hand(name, staff, subject.day, subject.feedback_id)
