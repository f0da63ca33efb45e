"""An open MCP session, and its tools as langchain-mcp-adapters loads them."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Self

from langchain_core.callbacks import BaseCallbackManager
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tools import BaseTool, StructuredTool
from langchain_mcp_adapters.interceptors import MCPToolCallRequest
from langchain_mcp_adapters.tools import load_mcp_tools
from mcp import ClientSession
from mcp.types import CallToolRequest, CallToolResult, ClientRequest

from frontdesk.toolbox.definitions import Definition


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

        loaded = await load_mcp_tools(session, tool_interceptors=[send], server_name=server)
        return cls({tool.name: tool for tool in loaded})

    @property
    def definitions(self) -> dict[str, Definition]:
        return {
            name: Definition(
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
