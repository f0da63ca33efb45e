"""Serves plain functions as MCP tools, each call in one transaction."""

import inspect
import json
import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.lowlevel.helper_types import ReadResourceContents
from pydantic import AnyUrl, BaseModel, ConfigDict, ValidationError, create_model
from sqlalchemy import Connection

from database.engine import Unavailable
from domain.caller import ANONYMOUS, OWNER, Caller
from domain.calls import META_KEY, REFUSAL_KEY, Envelope
from domain.errors import Forbidden, Invalid, Missing, Refusal
from domain.signing import verified
from domain.text import storable
from mcp_servers.work import Host, Work
from mcp_servers.write_keys import once

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tool:
    """A function of `Work` and the tool's arguments. Its docstring describes the tool."""

    function: Callable[..., BaseModel]
    writes: bool = False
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

    def parse(self, args: dict[str, Any]) -> dict[str, Any]:
        try:
            return dict(self.arguments.model_validate(args))
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            raise Invalid(f"{field}: {first['msg'].removeprefix('Value error, ')}", field=field) from None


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

    def server(self, host: Host, *, inside_desk: bool, caller_secret: str | None = None) -> Server:
        """Only the desk may say who is calling.

        Run alone, the server serves whoever started it; or, given a secret, only a desk that signs with it.
        """
        server = Server(f"frontdesk-{self.name}")
        tools = {tool.listing.name: tool for tool in self.tools}

        def envelope(tool: str = "", args: dict[str, Any] | None = None) -> Envelope:
            sent = getattr(server.request_context.meta, META_KEY, None)
            if caller_secret is not None:
                return verified(sent, tool, args or {}, caller_secret, host.clock())
            if inside_desk != (sent is not None):
                raise Forbidden("Only the desk itself may name a caller, and it always must.")
            return Envelope.model_validate(sent) if inside_desk else Envelope(caller=OWNER)

        @server.list_tools()  # type: ignore[no-untyped-call, untyped-decorator]
        async def list_tools() -> list[types.Tool]:
            return [tool.listing for tool in self.tools]

        @server.call_tool(validate_input=False)  # type: ignore[untyped-decorator]
        async def call_tool(name: str, args: dict[str, Any]) -> types.CallToolResult:
            try:
                if name not in tools:
                    raise Missing(f'There is no tool "{name}"; the tools are {", ".join(tools)}.')
                result = await _run(host, tools[name], storable(args), envelope(name, args))
            except Refusal as refusal:
                return _error(str(refusal), refusal.cause)
            except Unavailable as error:
                log.warning("%s", error)
                return _error("The database is not available just now.", {"code": "unavailable"})
            except Exception:
                log.exception("%s.%s failed.", self.name, name)
                return _error(f"{name} failed; the service's log has the cause.", {"code": "fault"})
            if REFUSAL_KEY in result:
                return _error(**result[REFUSAL_KEY])
            text = types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
            return types.CallToolResult(content=[text], structuredContent=result)

        @server.list_resources()  # type: ignore[no-untyped-call, untyped-decorator]
        async def list_resources() -> list[types.Resource]:
            if self.texts:
                unnamed = inside_desk and not hasattr(server.request_context.meta, META_KEY)
                names = await self.texts.names(host, ANONYMOUS if unnamed else envelope().caller)
                return [
                    types.Resource(uri=AnyUrl(uri), name=name, mimeType="text/markdown")
                    for uri, name in names.items()
                ]
            return [
                types.Resource(
                    uri=AnyUrl(each.uri),
                    name=each.function.__name__,
                    description=inspect.getdoc(each.function),
                    mimeType="application/json",
                )
                for each in self.resources
            ]

        @server.read_resource()  # type: ignore[no-untyped-call, untyped-decorator]
        async def read_resource(uri: AnyUrl) -> Iterable[ReadResourceContents]:
            if self.texts and (text := await self.texts.read(host, envelope().caller, str(uri))):
                return [ReadResourceContents(text, "text/markdown")]
            found = next((each for each in self.resources if each.uri == str(uri).rstrip("/")), None)
            if found is None:
                raise Missing(f'There is no resource "{uri}".')
            caller = envelope().caller
            content = await host.database.read(
                lambda connection: found.function(host.work(connection, caller))
            )
            return [ReadResourceContents(content.model_dump_json(), "application/json")]

        return server


async def _run(host: Host, tool: Tool, args: dict[str, Any], envelope: Envelope) -> dict[str, Any]:
    parsed = tool.parse(args)
    if tool.prepare:
        parsed |= await tool.prepare(host, parsed | {"caller": envelope.caller})

    def transaction(connection: Connection) -> dict[str, Any]:
        work = host.work(connection, envelope.caller, envelope.thread_id)

        def act() -> dict[str, Any]:
            return tool.function(work, **parsed).model_dump(mode="json")

        if envelope.rehearsal:
            result = act()
            connection.rollback()
            return result
        if tool.writes and envelope.key:
            return once(work, envelope.key, [tool.listing.name, args], act)
        return act()

    return await (host.database.write if tool.writes else host.database.read)(transaction)


def _error(message: str, cause: dict[str, Any]) -> types.CallToolResult:
    content = types.TextContent(type="text", text=message)
    return types.CallToolResult(content=[content], isError=True, _meta={REFUSAL_KEY: cause})
