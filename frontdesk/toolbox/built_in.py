"""A built-in server, in this process, over a session that stays open."""

import asyncio
from typing import Any, TypeVar

from mcp import ClientSession
from mcp.server.lowlevel import Server
from mcp.shared.memory import create_connected_server_and_client_session
from mcp.types import CallToolResult, ClientRequest, Result

from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import META_KEY, Envelope
from frontdesk.toolbox.definitions import Definition
from frontdesk.toolbox.session import LoadedTools

R = TypeVar("R", bound=Result)


class BuiltInServer:
    def __init__(self, name: str, server: Server) -> None:
        self.name, self.instructions = name, server.instructions
        self.definitions: dict[str, Definition] = {}
        self._server, self._tools = server, LoadedTools({})
        self._closing = asyncio.Event()
        self._holder: asyncio.Task[None] | None = None
        self._session: ClientSession | None = None

    async def open(self) -> None:
        ready = asyncio.get_running_loop().create_future()
        self._holder = asyncio.create_task(self._hold(ready))
        await asyncio.wait([ready, self._holder], return_when=asyncio.FIRST_COMPLETED)
        if self._holder.done():
            self._holder.result()

    async def close(self) -> None:
        self._closing.set()
        if self._holder is not None:
            await asyncio.wait([self._holder])

    async def call(self, tool: str, args: dict[str, Any], envelope: Envelope) -> CallToolResult:
        return await self._tools.call(tool, args, {META_KEY: envelope.model_dump(mode="json")})

    async def ask(self, method: str, params: dict[str, Any], caller: Caller, answer: type[R]) -> R:
        """Any other request, on an outside client's behalf. The session learns nothing from its answer."""
        assert self._session is not None and method != "tools/call"
        meta = {META_KEY: Envelope(caller=caller).model_dump(mode="json")}
        request = ClientRequest.model_validate({"method": method, "params": params | {"_meta": meta}})
        return await self._session.send_request(request, answer)

    async def _hold(self, ready: asyncio.Future[None]) -> None:
        # A session must be closed by the task that opened it, so each has a task of its own.
        async with create_connected_server_and_client_session(self._server) as session:
            self._tools = await LoadedTools.of(session, self.name)
            self._session, self.definitions = session, self._tools.definitions
            ready.set_result(None)
            await self._closing.wait()
