"""The tools that a chat model is offered: the caller's jobs and MCP tools, and a few to steer by."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from pydantic import BaseModel

from frontdesk.understanding.details import Details
from frontdesk.understanding.messages import ToolSpec
from frontdesk.understanding.reader import FOR_STAFF, Intent

_LONGEST_NAME = 64
_LONGEST_DESCRIPTION = 1000


@dataclass(frozen=True)
class Tool:
    """An MCP tool that the caller may use."""

    server: str
    tool: str
    description: str
    schema: dict[str, Any]
    read_only: bool
    third_party: bool

    @property
    def name(self) -> str:
        """As providers allow it. One that had to be changed ends in a digest, so that no two are alike."""
        wanted = f"{self.server}__{self.tool}"
        name = re.sub(r"[^\w-]", "_", wanted, flags=re.ASCII)
        if name == wanted and len(name) <= _LONGEST_NAME and wanted.count("__") == 1:
            return name
        digest = hashlib.sha256(ascii((self.server, self.tool)).encode()).hexdigest()[:8]
        return f"{name[: _LONGEST_NAME - 10]}__{digest}"

    @property
    def spec(self) -> ToolSpec:
        return ToolSpec(
            name=self.name, description=self.description[:_LONGEST_DESCRIPTION], parameters=self.schema
        )


def _steering(name: str, description: str, **parameters: str) -> ToolSpec:
    properties = {each: {"type": kind} for each, kind in parameters.items()}
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    return ToolSpec(name=name, description=description, parameters=schema)


SAY = _steering("say", "Tells or asks the person something, beside other calls.", text="string")
DROP = _steering("drop", "Abandons an open request, or the wait for staff, by its job's name.", job="string")
SET_LANGUAGE = _steering("set_language", "Takes an ISO 639-1 code.", code="string")
FIND_TOOLS = _steering(
    "find_tools", "There are more tools than are listed. Finds those for a task.", query="string"
)
READ_MORE = _steering("read_more", "Another page of a long result.", result="string", page="integer")
STEERING = {each.name: each for each in (SAY, DROP, SET_LANGUAGE, FIND_TOOLS, READ_MORE)}


def job_spec(job: Intent, *, staff: bool) -> ToolSpec:
    return _job_spec(job.name, job.description, job.slots, tuple(job.kinds.items()), staff)


@lru_cache(maxsize=1024)
def _job_spec(
    job: str, description: str, slots: type[BaseModel], kinds: tuple[tuple[str, str], ...], staff: bool
) -> ToolSpec:
    schema = slot_schema(slots) if slots is not Details else {}
    properties = {
        name: each for name, each in schema.get("properties", {}).items() if staff or FOR_STAFF not in each
    }
    properties = {
        name: {key: value for key, value in each.items() if key[:2] != "x-"}
        for name, each in properties.items()
    }
    if kinds:
        meanings = "; ".join(f"{kind}: {meaning}" for kind, meaning in kinds)
        properties["kind"] = {
            "type": "string",
            "enum": [kind for kind, _ in kinds],
            "description": f"Only if it fits. {meanings}",
        }
    properties["continues"] = {"type": "boolean"}
    parameters = {"type": "object", "properties": properties, "$defs": schema.get("$defs", {})}
    return ToolSpec(name=job, description=description, parameters=parameters)


@cache
def slot_schema(slots: type[BaseModel]) -> dict[str, Any]:
    schema = slots.model_json_schema()
    for definition in schema.get("$defs", {}).values():
        definition.pop("description", None)  # A docstring is for engineers, and costs tokens.
    return schema


def beside_jobs(tools: Iterable[Tool], jobs: Iterable[Intent], *, staff: bool) -> Sequence[Tool]:
    """A change goes through its job. Staff also get the reads that jobs make, to reason from."""
    covered = {name for job in jobs for name in job.tools}
    return [
        each for each in tools if f"{each.server}.{each.tool}" not in covered or (staff and each.read_only)
    ]
