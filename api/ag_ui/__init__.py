"""`/ag-ui`: the desk as an agent for CopilotKit and other AG-UI front ends."""

from fastapi import APIRouter, Depends, Request, Response

from frontdesk.api.context import Anyone, Parts
from frontdesk.api.origins import check_origin


def _import_the_sdk() -> None:
    """Only a desk that is asked pays for it. Not async, so no turn waits meanwhile."""
    from frontdesk.api.ag_ui import runs  # noqa: F401


router = APIRouter(include_in_schema=False, dependencies=[Depends(_import_the_sdk)])


@router.post("/ag-ui")
async def run_agent(request: Request, caller: Anyone, service: Parts) -> Response:
    from frontdesk.api.ag_ui import runs

    services = service.desk.services
    sites = [services.public_url, *services.business.allowed_sites]
    check_origin(request, sites, "Add the site to `allowed_sites`.")
    return await runs.answer(request, caller, service)
