"""`/mcp/{server}`: the business's data, and the whole agent, for staff's MCP clients."""

from fastapi import APIRouter, Depends, Request, Response

from api.context import Parts, Staff
from api.doors import mcp_agent
from api.doors.mcp_data import BusinessData
from api.doors.origins import check_origin
from domain.errors import Missing
from toolbox import over_http


async def _own_pages_only(request: Request, service: Parts) -> None:
    check_origin(request, [service.desk.services.public_url], "Only the desk's own pages may.")


router = APIRouter(include_in_schema=False, dependencies=[Depends(_own_pages_only)])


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
