"""The routes that list tools, and let staff call one outside any conversation."""

from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel

from frontdesk.api.context import Parts, RetryKey, Staff
from frontdesk.api.problems import documented, refusal_in
from frontdesk.checkpoints.paging import Page
from frontdesk.checkpoints.threads import new_id
from frontdesk.domain.calls import Call, Outcome
from frontdesk.domain.text import storable
from frontdesk.toolbox.listing import ToolListing

router = APIRouter(tags=["Tools"])


class Server(BaseModel):
    name: str
    built_in: bool
    problem: str | None
    tools: list[ToolListing]


@router.get("/tools", responses=documented(403))
async def list_tools(staff: Staff, service: Parts) -> Page[ToolListing]:
    """Staff: every tool, with who may use it and whose approval it needs."""
    servers = service.desk.services.gate.servers
    await servers.refresh()
    return Page(items=list(servers.listings()), next=None)


@router.get("/servers", responses=documented(403))
async def list_servers(staff: Staff, service: Parts) -> Page[Server]:
    """Staff: every MCP server, and whether it answers."""
    known = service.desk.services.gate.servers
    await known.refresh()
    tools = list(known.listings())
    items = [
        Server(
            name=name,
            built_in=name in known.built_in,
            problem=None if name in known.built_in else known.trouble_with(name),
            tools=[each for each in tools if each.server == name],
        )
        for name in [*known.built_in, *known.outside]
    ]
    return Page(items=items, next=None)


@router.post("/tools/{server}/{tool}", responses=documented(400, 403, 404, 409, 413))
async def call_tool(
    server: str,
    tool: str,
    args: Annotated[dict[str, Any], Body(description="The tool's arguments.")],
    staff: Staff,
    service: Parts,
    idempotency_key: RetryKey = None,
) -> Outcome:
    """Staff: calls a tool. A write is its own approval, and is audited. A refused call is a problem."""
    services = service.desk.services
    call = Call(server=storable(server), tool=storable(tool), args=storable(args))
    key = staff.scoped(idempotency_key) if idempotency_key else new_id()
    outcome = await services.gate.for_staff(await services.gate.fitted(call), staff, key, services.clock())
    if outcome.status == "failed":
        raise refusal_in(outcome)
    return outcome
