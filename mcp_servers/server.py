"""What a built-in server is made of: plain functions, offered as MCP tools and resources."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from mcp import types
from pydantic import BaseModel, ConfigDict, TypeAdapter, create_model

from frontdesk.domain.caller import Caller
from frontdesk.mcp_servers.work import Host, Work
from frontdesk.protocols.strict_json import checked


@dataclass(frozen=True)
class Tool:
    """A function of `Work` and the tool's arguments. Its docstring describes the tool."""

    function: Callable[..., BaseModel]
    writes: bool = False
    quick: bool = False
    """A read of a few rows by key, which is not worth a thread. Every write is taken to be quick."""
    prepare: Callable[[Host, dict[str, Any]], Awaitable[dict[str, Any]]] | None = None
    """Slow work, done before the transaction opens. From the arguments and `caller`, it supplies the
    keyword-only parameters."""

    @cached_property
    def arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in list(inspect.signature(self.function).parameters.values())[1:]
            if each.kind is not each.KEYWORD_ONLY
        }
        config = ConfigDict(extra="forbid", str_strip_whitespace=True)
        return create_model(self.function.__name__, __config__=config, **fields)

    @cached_property
    def listing(self) -> types.Tool:
        return types.Tool(
            name=self.function.__name__,
            description=inspect.getdoc(self.function),
            inputSchema=self.arguments.model_json_schema(),
            annotations=types.ToolAnnotations(readOnlyHint=not self.writes, openWorldHint=False),
        )

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        returned = TypeAdapter(get_type_hints(self.function, include_extras=True).get("return", dict))
        return {"type": "object"} | returned.json_schema(mode="serialization", by_alias=False)

    def parse(self, args: dict[str, Any]) -> dict[str, Any]:
        return dict(checked(self.arguments, args))


@dataclass(frozen=True)
class Resource:
    uri: str
    function: Callable[[Work], BaseModel]


@dataclass(frozen=True)
class Texts:
    """Resources in Markdown that come and go, and differ by caller."""

    names: Callable[[Host, Caller], Awaitable[dict[str, str]]]
    """By URI."""
    read: Callable[[Host, Caller, str], Awaitable[str | None]]


@dataclass(frozen=True)
class BuiltIn:
    name: str
    tools: Sequence[Tool]
    resources: Sequence[Resource] = ()
    texts: Texts | None = None
