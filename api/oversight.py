"""The routes that show how the desk is doing, and what it is made of."""

from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from api.context import After, Limit, Parts, Staff
from api.problems import documented
from checkpoints import approvals, outside_writes
from checkpoints.pages import Page
from checkpoints.records import AuditEntry

VERSION = version("frontdesk")

router = APIRouter(tags=["Oversight"])


class Health(BaseModel):
    status: Literal["ok", "degraded"]
    problems: list[str] = Field(description="What is wrong, while turns are still served.")
    business: str
    sample: bool = Field(description="Whether the business is the invented sample.")
    model: str | None = Field(description="The chat model. Null: the embedded understanding serves.")
    version: str


@router.get("/health")
async def health(service: Parts) -> Health:
    """200 while turns can be served; 503 while the database is away."""
    services = service.desk.services
    seconds = services.business.limits.tool_seconds
    unknown = await services.database.read(outside_writes.count_unknown, services.clock(), seconds)
    in_doubt = f"Writes with an unknown outcome: {unknown}. See GET /unknown-writes." if unknown else None
    problems = list(filter(None, [service.model_problem(), *services.gate.servers.problems(), in_doubt]))
    return Health(
        status="degraded" if problems else "ok",
        problems=problems,
        business=services.business.name,
        sample=services.business.sample,
        model=service.model,
        version=VERSION,
    )


@router.get("/graph", response_class=PlainTextResponse, responses=documented(403))
async def graph(staff: Staff, service: Parts) -> str:
    """Staff: the graph, as Mermaid."""
    return service.desk.runner.graph.get_graph().draw_mermaid()


@router.get("/audit", responses=documented(403))
async def audit(staff: Staff, service: Parts, after: After = None, limit: Limit = 50) -> Page[AuditEntry]:
    """Staff: who decided each approval, how and when, newest first."""
    return await service.desk.services.database.read(approvals.audit_log, after, limit)
