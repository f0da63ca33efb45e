"""An MCP session that stays open, and its tools as langchain-mcp-adapters loads them."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from langchain_core.tools import BaseTool
from langchain_mcp_adapters.interceptors import MCPToolCallRequest
from langchain_mcp_adapters.tools import load_mcp_tools
from mcp import ClientSession
from mcp.types import CallToolResult

from domain.calls import META_KEY, Envelope

Opener = Callable[[], AbstractAsyncContextManager[ClientSession]]
"""Connects to a server, and gives the initialised session."""


@dataclass
class _Exchange:
    envelope: Envelope
    answer: CallToolResult | None = None


# The adapter has no way to pass `_meta` in or out, so both travel beside the call.
_exchange: ContextVar[_Exchange] = ContextVar("exchange")


class Connection:
    def __init__(self, name: str, opener: Opener) -> None:
        self.name = name
        self.tools: dict[str, BaseTool] = {}
        self._opener = opener
        self._closing = asyncio.Event()
        self._holder: asyncio.Task[None] | None = None

    async def open(self) -> None:
        ready = asyncio.get_running_loop().create_future()
        self._holder = asyncio.create_task(self._hold(ready), name=f"mcp {self.name}")
        await asyncio.wait([ready, self._holder], return_when=asyncio.FIRST_COMPLETED)
        if self._holder.done():
            self._holder.result()

    async def close(self) -> None:
        self._closing.set()
        if self._holder is not None:
            await asyncio.wait([self._holder])

    async def call(self, tool: str, args: dict[str, Any], envelope: Envelope) -> CallToolResult:
        exchange = _Exchange(envelope)
        token = _exchange.set(exchange)
        try:
            await self.tools[tool].ainvoke(dict(args))
        finally:
            _exchange.reset(token)
        assert exchange.answer is not None
        return exchange.answer

    async def _hold(self, ready: asyncio.Future[None]) -> None:
        # A session must be closed by the task that opened it, so each has a task of its own.
        async with self._opener() as session:

            async def send(request: MCPToolCallRequest, handler: Any) -> CallToolResult:
                exchange = _exchange.get()
                meta = {META_KEY: exchange.envelope.model_dump(mode="json")}
                exchange.answer = await session.call_tool(request.name, request.args, meta=meta)
                return exchange.answer

            loaded = await load_mcp_tools(session, tool_interceptors=[send], server_name=self.name)
            self.tools = {tool.name: tool for tool in loaded}
            ready.set_result(None)
            await self._closing.wait()
