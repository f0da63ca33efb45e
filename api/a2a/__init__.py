"""`/a2a` and the agent card: the desk as an agent for other agents."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from frontdesk.api.context import Anyone, Parts
from frontdesk.api.origins import OWN_PAGES_ONLY


def _import_the_sdk() -> None:
    """It is slow, so only a desk that is asked pays for it. Not async, so no turn waits meanwhile."""
    from frontdesk.api.a2a import card, rpc  # noqa: F401


async def _version(version: Annotated[str, Query(alias="A2A-Version")] = "") -> None:
    """The protocol lets its version come as a query option."""


router = APIRouter(include_in_schema=False, dependencies=[Depends(_import_the_sdk), Depends(_version)])


@router.get("/.well-known/agent-card.json")
@router.get("/.well-known/agent.json")
async def agent_card(request: Request, service: Parts) -> Response:
    from frontdesk.api.a2a import card

    return await card.answer(request, service.desk.services)


@router.post("/a2a", dependencies=[OWN_PAGES_ONLY])
@router.post("/a2a/", dependencies=[OWN_PAGES_ONLY])
async def json_rpc(request: Request, caller: Anyone) -> Response:
    from frontdesk.api.a2a import rpc

    return await rpc.answer(request, caller)
