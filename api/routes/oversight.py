"""The routes that show how the desk is doing, and what it is made of."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from frontdesk.api.context import After, Anyone, Limit, Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints import approvals, outside_writes
from frontdesk.checkpoints.paging import Page
from frontdesk.checkpoints.records import AuditEntry
from frontdesk.domain.caller import Caller
from frontdesk.version import VERSION

router = APIRouter(tags=["Oversight"])


class Health(BaseModel):
    status: Literal["ok", "degraded"]
    problems: list[str] = Field(description="What is wrong, while turns are still served.")
    business: str
    sample: bool = Field(description="Whether the business is the invented sample.")
    model: str | None = Field(description="The chat model. Null: the embedded reader serves.")
    version: str


class Edge(BaseModel):
    source: str
    target: str
    conditional: bool


class Diagram(BaseModel):
    nodes: list[str]
    edges: list[Edge]


@router.get("/health")
@router.head("/health", include_in_schema=False)
async def health(service: Parts) -> Health:
    """200 while turns can be served; 503 while the database is away or its disk is full."""
    services = service.desk.services
    seconds = services.business.limits.tool_seconds
    unknown = await services.database.read(outside_writes.count_unknown, services.clock(), seconds)
    await services.database.check_writable()
    in_doubt = (
        f"Writes with an unknown outcome: {unknown}. See the inbox, or GET /unknown-writes."
        if unknown
        else None
    )
    checked = [service.model_problem(), service.setup.problem, *services.gate.servers.problems(), in_doubt]
    problems = [problem for problem in checked if problem]
    return Health(
        status="degraded" if problems else "ok",
        problems=problems,
        business=services.business.name,
        sample=services.business.sample,
        model=service.model,
        version=VERSION,
    )


@router.get("/me")
async def who_am_i(caller: Anyone) -> Caller:
    """Who the credential says that you are. A visitor with no token has an empty id."""
    return caller


@router.get(
    "/graph", response_model=Diagram, responses=documented(403) | {200: {"content": {"text/plain": {}}}}
)
async def get_graph(
    staff: Staff, service: Parts, format: Literal["mermaid", "json"] = "mermaid"
) -> Response | Diagram:
    """Staff: the graph, as Mermaid or as its nodes and edges."""
    drawn = service.desk.runner.graph.get_graph()
    if format == "mermaid":
        return PlainTextResponse(drawn.draw_mermaid())
    edges = [
        Edge(source=each.source, target=each.target, conditional=each.conditional) for each in drawn.edges
    ]
    return Diagram(nodes=list(drawn.nodes), edges=edges)


@router.get("/audit", responses=documented(403))
async def audit_log(staff: Staff, service: Parts, after: After = None, limit: Limit = 50) -> Page[AuditEntry]:
    """Staff: who decided each approval, how and when, newest first."""
    return await service.desk.services.database.read(approvals.audit_log, after, limit)
