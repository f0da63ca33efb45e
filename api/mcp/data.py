"""A built-in server as an outside MCP client sees it. Every call goes through the gate."""

from typing import Any

from mcp import types

from frontdesk.checkpoints.threads import new_id
from frontdesk.database.faults import Unavailable
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Call
from frontdesk.domain.errors import Missing, Refusal
from frontdesk.protocols.mcp_server import (
    SHOWN_BY_KEY,
    answers,
    failure,
    new_server,
    outsiders_retry_key,
    success,
    title_of,
)
from frontdesk.services import Services
from frontdesk.toolbox.resource_tools import RESOURCE_TOOLS

_PASSED_ON: dict[type[Any], type[types.Result]] = {
    types.ListPromptsRequest: types.ListPromptsResult,
    types.GetPromptRequest: types.GetPromptResult,
    types.ListResourceTemplatesRequest: types.ListResourceTemplatesResult,
}


class BusinessData:
    def __init__(self, services: Services, name: str, staff: Caller) -> None:
        self._services, self._gate, self._name, self._staff = services, services.gate, name, staff
        self._built_in = built_in = services.gate.servers.built_in.get(name)
        self.server = server = new_server(f"frontdesk-{name}", built_in.instructions if built_in else None)
        answers(server, types.ListToolsRequest)(self._list_tools)
        answers(server, types.CallToolRequest)(self._call_tool)
        if built_in is not None:
            answers(server, types.ListResourcesRequest)(self._list_resources)
            answers(server, types.ReadResourceRequest)(self._read_resource)
            for kind in _PASSED_ON:
                answers(server, kind)(lambda request: self._ask(request, _PASSED_ON[type(request)]))

    async def _ask(self, request: Any, answer: type[types.Result]) -> Any:
        assert self._built_in is not None
        outsiders_retry_key(self.server)
        params = (
            request.params.model_dump(mode="json", exclude={"meta"}, exclude_none=True)
            if request.params
            else {}
        )
        return await self._built_in.ask(request.method, params, self._staff, answer)

    async def _list_tools(self, request: types.ListToolsRequest) -> types.ListToolsResult:
        await self._gate.servers.refresh(self._name)
        offered = {
            each.tool: each for each in self._gate.offered_to(self._staff) if each.server == self._name
        }
        if self._built_in is not None:
            published = await self._ask(request, types.ListToolsResult)
            return types.ListToolsResult(tools=[each for each in published.tools if each.name in offered])
        # Of a replacement, no more is promised than the gate itself relies on.
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    title=title_of(name),
                    description=each.description,
                    inputSchema=each.input_schema,
                    annotations=types.ToolAnnotations(readOnlyHint=each.read_only),
                )
                for name, each in offered.items()
                if name not in RESOURCE_TOOLS
            ]
        )

    async def _call_tool(self, request: types.CallToolRequest) -> types.CallToolResult:
        call = Call(server=self._name, tool=request.params.name, args=request.params.arguments or {})
        try:
            retry_key = outsiders_retry_key(self.server)
            key = self._staff.scoped(retry_key) if retry_key else new_id()
            outcome = await self._gate.for_staff(call, self._staff, key, self._services.clock())
        except Refusal as refusal:
            return failure(str(refusal), refusal.cause)
        except Unavailable as error:
            return failure(error.public, {"code": "unavailable"})
        if outcome.status == "done":
            return success(outcome.result)
        cause = dict(outcome.result)
        message = str(cause.pop("error", "The call failed."))
        if outcome.code == "unknown_tool":
            raise Missing(message)
        return failure(message, cause | {"status": outcome.status})

    async def _list_resources(self, request: types.ListResourcesRequest) -> types.ListResourcesResult:
        listed = await self._ask(request, types.ListResourcesResult)
        return types.ListResourcesResult(
            resources=[each for each in listed.resources if self._is_on(each.meta)]
        )

    async def _read_resource(self, request: types.ReadResourceRequest) -> types.ReadResourceResult:
        read: types.ReadResourceResult = await self._ask(request, types.ReadResourceResult)
        if not all(self._is_on(each.meta) for each in read.contents):
            raise Missing(f'There is no resource "{request.params.uri}".', "unknown_resource")
        return read

    def _is_on(self, meta: dict[str, Any] | None) -> bool:
        policies = self._services.business.policies.get(self._name, {})
        return policies.get((meta or {}).get(SHOWN_BY_KEY, "")) != "never"
