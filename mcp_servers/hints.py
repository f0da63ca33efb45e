"""What outside clients are told of a server, from `hints.toml`. A write that it omits is destructive."""

import tomllib
from functools import cache
from pathlib import Path

from mcp import types
from pydantic import BaseModel

from frontdesk.protocols.mcp_server import SHOWN_BY_KEY, title_of


class Hints(BaseModel, frozen=True, extra="forbid"):
    instructions: str | None = None
    additive: frozenset[str] = frozenset()
    idempotent: frozenset[str] = frozenset()
    mails: frozenset[str] = frozenset()
    shown_by: dict[str, str] = {}

    def annotations(self, tool: str, *, writes: bool) -> types.ToolAnnotations:
        return types.ToolAnnotations(
            title=title_of(tool),
            readOnlyHint=not writes,
            destructiveHint=writes and tool not in self.additive,
            idempotentHint=not writes or tool in self.idempotent,
            openWorldHint=tool in self.mails,
        )

    def tool_showing(self, uri: str) -> str | None:
        return next((tool for start, tool in self.shown_by.items() if uri.startswith(start)), None)

    def resource_meta(self, uri: str) -> dict[str, str] | None:
        return {SHOWN_BY_KEY: tool} if (tool := self.tool_showing(uri)) else None


def hints_of(server: str) -> Hints:
    return _all().get(server, Hints())


@cache
def _all() -> dict[str, Hints]:
    written = tomllib.loads(Path(__file__).with_name("hints.toml").read_text(encoding="utf-8"))
    return {server: Hints.model_validate(fields) for server, fields in written.items()}
