"""An open MCP session, and its tools as langchain-mcp-adapters loads them."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

from langchain_core.callbacks import BaseCallbackManager
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tools import BaseTool, StructuredTool
from langchain_mcp_adapters.interceptors import MCPToolCallRequest
from langchain_mcp_adapters.tools import convert_mcp_tool_to_langchain_tool
from mcp import ClientSession
from mcp.types import CallToolRequest, CallToolResult, ClientRequest, PaginatedRequestParams

from frontdesk.toolbox.definitions import Definition

_MOST_PAGES = 1000


@dataclass
class _Exchange:
    args: dict[str, Any]
    meta: dict[str, Any] | None
    answer: CallToolResult | None = None


# The adapter has no way to pass `_meta` in or out, and takes arguments named `runtime` for its own.
_exchange: ContextVar[_Exchange] = ContextVar("exchange")


@dataclass(frozen=True)
class LoadedTools:
    tools: dict[str, BaseTool]
    titles: dict[str, str | None] = field(default_factory=dict)

    @classmethod
    async def of(cls, session: ClientSession, server: str) -> Self:
        async def send(request: MCPToolCallRequest, handler: Any) -> CallToolResult:
            exchange = _exchange.get()
            params = {"name": request.name, "arguments": exchange.args, "_meta": exchange.meta}
            # Not `call_tool`, which throws away an answer that breaks the tool's `outputSchema`.
            exchange.answer = await session.send_request(
                ClientRequest(CallToolRequest.model_validate({"params": params})), CallToolResult
            )
            # The adapter's own conversion raises on some kinds of content, and we read the answer itself.
            return CallToolResult(content=[])

        # Listed here, since the adapter's own loader drops each tool's title.
        pages = [await session.list_tools()]
        while (cursor := pages[-1].nextCursor) and len(pages) < _MOST_PAGES:
            pages.append(await session.list_tools(params=PaginatedRequestParams(cursor=cursor)))
        listed = [tool for page in pages for tool in page.tools]
        convert = partial(convert_mcp_tool_to_langchain_tool, tool_interceptors=[send], server_name=server)
        return cls(
            {tool.name: convert(session, tool) for tool in listed}, {tool.name: tool.title for tool in listed}
        )

    @property
    def definitions(self) -> dict[str, Definition]:
        return {
            name: Definition(
                title=self.titles[name],
                description=tool.description,
                input_schema=tool.args_schema if isinstance(tool.args_schema, dict) else {},
                annotations={
                    key: hint
                    for key, hint in (tool.metadata or {}).items()
                    if key != "_meta" and hint is not None
                },
            )
            for name, tool in self.tools.items()
        }

    async def call(self, tool: str, args: dict[str, Any], meta: dict[str, Any] | None) -> CallToolResult:
        token = _exchange.set(exchange := _Exchange(args, meta))
        try:
            await _invoke(self.tools[tool], args)
        finally:
            _exchange.reset(token)
        assert exchange.answer is not None
        return exchange.answer


async def _invoke(tool: BaseTool, args: dict[str, Any]) -> None:
    """LangChain's record of a run costs as much as the call, so a graph that nobody traces makes none."""
    callbacks = (var_child_runnable_config.get() or {}).get("callbacks")
    is_unwatched = isinstance(callbacks, BaseCallbackManager) and not callbacks.handlers
    if is_unwatched and isinstance(tool, StructuredTool) and tool.coroutine:
        await tool.coroutine()
    else:
        await tool.ainvoke({name: value for name, value in args.items() if name != "self"})
