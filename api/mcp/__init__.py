"""`/mcp/{server}`: the business's data, and the whole agent, for staff's MCP clients."""

from fastapi import APIRouter, Request, Response

from frontdesk.api.context import Parts, Staff
from frontdesk.api.mcp import agent
from frontdesk.api.mcp.data import BusinessData
from frontdesk.api.origins import OWN_PAGES_ONLY
from frontdesk.domain.errors import Missing
from frontdesk.toolbox import http_endpoint as over_http

router = APIRouter(include_in_schema=False, dependencies=[OWN_PAGES_ONLY])


@router.api_route("/mcp/{name}", methods=["POST", "GET", "DELETE"])
@router.api_route("/mcp/{name}/", methods=["POST", "GET", "DELETE"])
async def serve(name: str, request: Request, staff: Staff, service: Parts) -> Response:
    services = service.desk.services
    names = [*services.gate.servers.built_in, *services.gate.servers.replaced]
    if name == agent.NAME:
        server = agent.agent_server(service, staff, request.client.host if request.client else "")
    elif name in names:
        server = BusinessData(services, name, staff).server
    else:
        known = ", ".join([*names, agent.NAME])
        raise Missing(f'There is no server "{name}"; the servers are {known}.', "unknown_server")
    return over_http.answer(server, request.method, await request.body())
