"""`/mcp/{server}`: the business's data, and the whole agent, for staff's MCP clients."""

from fastapi import APIRouter, Request, Response

from api.context import Parts, Staff
from api.doors import mcp_agent
from api.doors.mcp_data import BusinessData
from api.doors.origins import OWN_PAGES_ONLY
from domain.errors import Missing
from toolbox import over_http

router = APIRouter(include_in_schema=False, dependencies=[OWN_PAGES_ONLY])


@router.api_route("/mcp/{name}", methods=["POST", "GET", "DELETE"])
@router.api_route("/mcp/{name}/", methods=["POST", "GET", "DELETE"])
async def serve(name: str, request: Request, staff: Staff, service: Parts) -> Response:
    services = service.desk.services
    names = [*services.gate.servers.built_in, *services.gate.servers.replaced]
    if name == mcp_agent.NAME:
        server = mcp_agent.agent_server(service, staff, request.client.host if request.client else "")
    elif name in names:
        server = BusinessData(services, name, staff).server
    else:
        known = ", ".join([*names, mcp_agent.NAME])
        raise Missing(f'There is no server "{name}"; the servers are {known}.', "unknown_server")
    return over_http.answer(server, request.method, await request.body())
