"""The part of LangGraph's server API that its clients use, over the desk's own threads, turns and approvals.

The shapes are those of the MIT-licensed `langgraph-sdk`. A run is a turn, and so is a checkpoint.
"""

from fastapi import APIRouter, Request

from frontdesk.api.langgraph import assistants, runs, threads
from frontdesk.domain.errors import Missing

router = APIRouter(prefix="/langgraph", include_in_schema=False)
for routes in (assistants, threads, runs):
    router.include_router(routes.router)


@router.api_route("/{path:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
async def unsupported(path: str, request: Request) -> None:
    raise Missing(
        f"{request.method} /{path} is not supported. This desk serves one fixed assistant, with threads and "
        "runs; it has no store and no crons.",
        "unsupported",
    )
