"""Answers MCP requests for one built-in server, each call in one transaction."""

import inspect
import logging
import secrets
from collections.abc import Callable
from datetime import datetime
from typing import Any

from mcp import types
from pydantic import AnyUrl
from sqlalchemy import Connection

from frontdesk.database.faults import Unavailable
from frontdesk.domain.caller import ANONYMOUS, OWNER, Caller
from frontdesk.domain.calls import META_KEY, REFUSAL_KEY, Call, Envelope
from frontdesk.domain.errors import Forbidden, Missing, Refusal
from frontdesk.domain.text import storable
from frontdesk.mcp_servers import prompt_book
from frontdesk.mcp_servers.hints import hints_of
from frontdesk.mcp_servers.once import once
from frontdesk.mcp_servers.server import BuiltIn, Tool
from frontdesk.mcp_servers.work import Host
from frontdesk.protocols.mcp_server import (
    answers,
    failure,
    new_server,
    outsiders_retry_key,
    success,
    title_of,
)
from frontdesk.protocols.signing import verified

log = logging.getLogger(__name__)

Audit = Callable[[Connection, Call, Caller, str, datetime], None]


class _Rehearsed(Exception):
    """Undoes a rehearsal's transaction, and carries its result out."""

    def __init__(self, result: dict[str, Any]) -> None:
        self.result = result


class Serving:
    """Only the desk may say who is calling.

    Run alone, the server serves whoever started it; or, given a secret, only a desk that signs with it.
    """

    def __init__(
        self,
        built_in: BuiltIn,
        host: Host,
        *,
        inside_desk: bool,
        secret: str | None = None,
        audit: Audit | None = None,
    ) -> None:
        self._built_in, self.host, self._hints = built_in, host, hints_of(built_in.name)
        self._inside_desk, self._secret, self._audit = inside_desk, secret, audit
        self._tools = {tool.function.__name__: tool for tool in built_in.tools}
        self.server = server = new_server(f"frontdesk-{built_in.name}", self._hints.instructions)
        answers(server, types.ListToolsRequest)(self._list_tools)
        answers(server, types.CallToolRequest)(self._call_tool)
        answers(server, types.ListResourcesRequest)(self._list_resources)
        answers(server, types.ListResourceTemplatesRequest)(self._list_templates)
        answers(server, types.ReadResourceRequest)(self._read_resource)
        answers(server, types.ListPromptsRequest)(self._list_prompts)
        answers(server, types.GetPromptRequest)(self._get_prompt)

    def published_tools(self) -> list[types.Tool]:
        return [
            tool.listing.model_copy(
                update={
                    "title": title_of(name),
                    "outputSchema": tool.output_schema,
                    "annotations": self._hints.annotations(name, writes=tool.writes),
                }
            )
            for name, tool in self._tools.items()
            if name not in self._switched_off
        ]

    @property
    def _switched_off(self) -> set[str]:
        # Inside the desk, the gate sees to this.
        policies = {} if self._inside_desk else self.host.business.policies_of(self._built_in.name)
        return {tool for tool, policy in policies.items() if policy == "never"}

    @property
    def _is_the_desks_own(self) -> bool:
        """Whether the desk asks for itself, and not on behalf of a caller."""
        return self._inside_desk and not hasattr(self.server.request_context.meta, META_KEY)

    def _envelope(self, tool: str = "", args: dict[str, Any] | None = None) -> Envelope:
        context = self.server.request_context
        sent = getattr(context.meta, META_KEY, None)
        if self._secret is not None:
            return verified(sent, tool, args or {}, self._secret, self.host.clock())
        if self._inside_desk:
            if sent is None:
                raise Forbidden("The desk must always name a caller.")
            return Envelope.model_validate(sent)
        staff: Caller = context.request.scope.get("user", OWNER) if context.request else OWNER
        retry_key = outsiders_retry_key(self.server)
        return Envelope(caller=staff, key=retry_key and staff.scoped(retry_key))

    async def _list_tools(self, request: types.ListToolsRequest) -> types.ListToolsResult:
        if self._is_the_desks_own:
            # A client that is given output schemas checks each result, which more than doubles a call's cost.
            return types.ListToolsResult(tools=[tool.listing for tool in self._tools.values()])
        return types.ListToolsResult(tools=self.published_tools())

    async def _call_tool(self, request: types.CallToolRequest) -> types.CallToolResult:
        name, args = storable(request.params.name), request.params.arguments or {}
        if name not in self._tools:
            raise Missing(f'There is no tool "{name}"; the tools are {", ".join(self._tools)}.')
        try:
            if name in self._switched_off:
                raise Forbidden(f"The owner has switched {name} off.", "switched_off")
            result = await self._run(self._tools[name], storable(args), self._envelope(name, args))
        except Refusal as refusal:
            return failure(str(refusal), refusal.cause)
        except Unavailable as error:
            log.warning("%s", error)
            return failure("The database is not available just now.", {"code": "unavailable"})
        except Exception:
            log.exception("%s.%s failed.", self._built_in.name, name)
            return failure(f"{name} failed; the service's log has the cause.", {"code": "fault"})
        return failure(**result[REFUSAL_KEY]) if REFUSAL_KEY in result else success(result)

    async def _run(self, tool: Tool, args: dict[str, Any], envelope: Envelope) -> dict[str, Any]:
        host, parsed = self.host, tool.parse(args)
        if tool.prepare:
            parsed |= await tool.prepare(host, parsed | {"caller": envelope.caller})

        def transaction(connection: Connection) -> dict[str, Any]:
            work = host.work(connection, envelope.caller, envelope.thread_id, envelope.rehearsal)

            def act() -> dict[str, Any]:
                if tool.writes and self._audit:
                    call = Call(server=self._built_in.name, tool=tool.listing.name, args=args)
                    self._audit(
                        connection, call, work.caller, envelope.key or secrets.token_hex(16), work.now
                    )
                return tool.function(work, **parsed).model_dump(mode="json")

            if envelope.rehearsal:
                raise _Rehearsed(act())
            if tool.writes and envelope.key:
                return once(work, envelope.key, [tool.listing.name, args], act)
            return act()

        read = host.database.quick_read if tool.quick else host.database.read
        try:
            return await (host.database.quick_write if tool.writes else read)(transaction)
        except _Rehearsed as undone:
            return undone.result

    async def _list_resources(self, request: types.ListResourcesRequest) -> types.ListResourcesResult:
        found = [
            types.Resource(
                uri=AnyUrl(each.uri),
                name=each.function.__name__,
                title=title_of(each.function.__name__),
                description=inspect.getdoc(each.function),
                mimeType="application/json",
                _meta=self._hints.resource_meta(each.uri),
            )
            for each in self._built_in.resources
        ]
        if texts := self._built_in.texts:
            caller = ANONYMOUS if self._is_the_desks_own else self._envelope().caller
            found += [
                types.Resource(
                    uri=AnyUrl(uri), name=name, mimeType="text/markdown", _meta=self._hints.resource_meta(uri)
                )
                for uri, name in (await texts.names(self.host, caller)).items()
            ]
        return types.ListResourcesResult(resources=[each for each in found if self._is_on(str(each.uri))])

    async def _list_templates(
        self, _: types.ListResourceTemplatesRequest
    ) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resourceTemplates=[])

    async def _read_resource(self, request: types.ReadResourceRequest) -> types.ReadResourceResult:
        host, texts, caller = self.host, self._built_in.texts, self._envelope().caller
        uri, text, kind = str(request.params.uri), None, "text/markdown"
        if found := next((each for each in self._built_in.resources if each.uri == uri.rstrip("/")), None):
            content = await host.database.read(
                lambda connection: found.function(host.work(connection, caller))
            )
            text, kind = content.model_dump_json(), "application/json"
        elif texts:
            text = await texts.read(host, caller, uri)
        if not text or not self._is_on(uri):
            raise Missing(f'There is no resource "{uri}".', "unknown_resource")
        read = types.TextResourceContents(
            uri=request.params.uri, text=text, mimeType=kind, _meta=self._hints.resource_meta(uri)
        )
        return types.ReadResourceResult(contents=[read])

    def _is_on(self, uri: str) -> bool:
        return self._hints.tool_showing(uri) not in self._switched_off

    async def _list_prompts(self, request: types.ListPromptsRequest) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=prompt_book.listed(self._built_in.name, self.host.business))

    async def _get_prompt(self, request: types.GetPromptRequest) -> types.GetPromptResult:
        name, given, host = request.params.name, request.params.arguments or {}, self.host
        return prompt_book.filled(self._built_in.name, name, given, host.business, host.clock())
