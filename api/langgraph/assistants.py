"""The one assistant, which is the desk's graph."""

from importlib.metadata import version
from typing import Annotated, Any
from uuid import NAMESPACE_URL, uuid5

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from frontdesk.api.context import Anyone, Parts
from frontdesk.domain.errors import Missing
from frontdesk.nodes.state import Input
from frontdesk.version import VERSION

GRAPH_ID = "frontdesk"
ASSISTANT_ID = str(uuid5(NAMESPACE_URL, GRAPH_ID))
LABELS = {"graph_id": GRAPH_ID, "assistant_id": ASSISTANT_ID}
"""In the metadata of every thread and run. Front ends search by them."""

_EVER = "1970-01-01T00:00:00+00:00"
_ASSISTANT: dict[str, Any] = {
    **LABELS,
    "name": GRAPH_ID,
    "description": None,
    "config": {},
    "context": {},
    "metadata": {"created_by": "system"},
    "version": 1,
    "created_at": _EVER,
    "updated_at": _EVER,
}

router = APIRouter()


class Context(BaseModel, extra="forbid"):
    """It has no role: that comes from the credential."""

    location: str | None = Field(None, max_length=64, description="The id of the location that they are at.")


class Search(BaseModel):
    graph_id: str | None = None
    name: str | None = None
    metadata: dict[str, Any] | None = None
    offset: int = 0


async def check_assistant(assistant_id: str, caller: Anyone) -> None:
    if assistant_id not in LABELS.values():
        raise Missing(f'There is no such assistant. Use "{GRAPH_ID}".', "unknown_assistant")


Known = Annotated[None, Depends(check_assistant)]


@router.get("/ok")
async def ok(caller: Anyone) -> dict[str, bool]:
    return {"ok": True}


@router.get("/info")
async def info(caller: Anyone) -> dict[str, Any]:
    return {
        "version": VERSION,
        "langgraph_py_version": version("langgraph"),
        "flags": {"assistants": False, "crons": False, "langsmith": False},
        "host": {"kind": "self-hosted"},
    }


@router.post("/assistants/search")
async def search(body: Search, caller: Anyone) -> list[dict[str, Any]]:
    matches = (
        body.graph_id in (None, GRAPH_ID)
        and (body.name or "").lower() in GRAPH_ID
        and (body.metadata or {}).items() <= _ASSISTANT["metadata"].items()
    )
    return [_ASSISTANT] if matches and not body.offset else []


@router.get("/assistants/{assistant_id}")
async def get(known: Known) -> dict[str, Any]:
    return _ASSISTANT


@router.get("/assistants/{assistant_id}/graph")
async def graph(known: Known, service: Parts) -> dict[str, Any]:
    drawn = (await service.desk.runner.graph.aget_graph()).to_json()
    for node in drawn["nodes"]:
        node.get("data", {}).pop("id", None)  # The Python class, which is no client's business.
    return drawn


@router.get("/assistants/{assistant_id}/subgraphs")
async def subgraphs(known: Known) -> dict[str, Any]:
    return {}


@router.get("/assistants/{assistant_id}/schemas")
def schemas(known: Known) -> dict[str, Any]:
    messages = Input.model_json_schema()
    return {
        "graph_id": GRAPH_ID,
        **dict.fromkeys(("input_schema", "output_schema", "state_schema"), messages),
        **dict.fromkeys(("config_schema", "context_schema"), Context.model_json_schema()),
    }
