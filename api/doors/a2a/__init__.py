"""`/a2a` and the agent card: the desk as an agent for other agents."""

import asyncio
import importlib
from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response

from api.context import Anyone, Parts
from api.doors.origins import check_origin

router = APIRouter(include_in_schema=False)


@router.get("/.well-known/agent-card.json")
@router.get("/.well-known/agent.json")
async def agent_card(request: Request, service: Parts) -> Response:
    response: Response = await (await _loaded("card")).answer(request, service.desk.services)
    return response


@router.post("/a2a")
@router.post("/a2a/")
async def json_rpc(request: Request, caller: Anyone, service: Parts) -> Response:
    # It takes any content type, so a browser would let another site's page post here unasked.
    check_origin(request, [service.desk.services.public_url], "Only the desk's own pages may.")
    response: Response = await (await _loaded("rpc")).answer(request, caller)
    return response


async def _loaded(module: str) -> Any:
    """The SDK is slow to import, so only a desk that is asked pays for it, and no turn waits meanwhile."""
    return (
        _modules()[module] if _modules.cache_info().currsize else (await asyncio.to_thread(_modules))[module]
    )


@cache
def _modules() -> dict[str, Any]:
    return {name: importlib.import_module(f"{__name__}.{name}") for name in ("rpc", "card")}
