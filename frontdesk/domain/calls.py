"""A tool call, what travels beside it, and how it ended."""

from operator import not_
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from frontdesk.domain.caller import Caller
from frontdesk.domain.text import storable

META_KEY = "frontdesk/envelope"
"""Where the envelope sits in an MCP request's `_meta`."""

CALLER_KEY = "frontdesk/caller"
"""Where a server that the owner chose to tell finds who is calling, in an MCP request's `_meta`."""

REFUSAL_KEY = "frontdesk/refusal"
"""Where a built-in server puts the cause of an error in an MCP result's `_meta`."""

Answers = Annotated[list[dict[str, Any]], Field(exclude_if=not_)]
"""For a third-party server's questions, in order: each has the question's `message`, and its `content`."""


class Call(BaseModel, frozen=True):
    server: str
    tool: str
    args: dict[str, Any] = {}
    answers: Answers = []

    @property
    def name(self) -> str:
        return f"{self.server}.{self.tool}"


def call_to(name: str, /, **args: Any) -> Call:
    """`name` is `server.tool`. An argument that is None is left out."""
    server, _, tool = name.partition(".")
    given = {key: value for key, value in args.items() if value is not None}
    return Call(server=server, tool=tool, args=storable(given))


class Envelope(BaseModel, frozen=True):
    """What a server is told beside the arguments, out of any model's sight."""

    caller: Caller
    key: str | None = None
    """A write that is sent again with this key is answered, not repeated."""
    thread_id: str | None = None
    """The conversation that the call comes from, if any."""
    rehearsal: bool = False
    """Check the call in full, and keep nothing."""


class Outcome(Call, frozen=True):
    status: Literal["done", "failed", "rejected", "unknown"]
    result: dict[str, Any] = {}
    """The tool's answer; or `error`, `code` and the facts of the cause."""

    @classmethod
    def of(cls, call: Call, status: Any, result: dict[str, Any]) -> "Outcome":
        return cls(server=call.server, tool=call.tool, args=call.args, status=status, result=result)

    @property
    def code(self) -> str:
        return "" if self.status == "done" else str(self.result.get("code", ""))
