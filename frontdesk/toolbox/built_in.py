"""A built-in server, in this process, over a session that stays open."""

from typing import Any, TypeVar

from mcp import ClientSession
from mcp.server.lowlevel import Server
from mcp.shared.memory import create_connected_server_and_client_session
from mcp.types import CallToolResult, ClientRequest, Result

from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import META_KEY, Envelope
from frontdesk.domain.held import Held
from frontdesk.toolbox.definitions import Definition
from frontdesk.toolbox.session import LoadedTools

R = TypeVar("R", bound=Result)


class BuiltInServer:
    def __init__(self, name: str, server: Server) -> None:
        self.name, self.instructions = name, server.instructions
        self.definitions: dict[str, Definition] = {}
        self._server, self._tools = server, LoadedTools({})
        self._held: Held[ClientSession] | None = None

    async def open(self) -> None:
        self._held = Held(create_connected_server_and_client_session(self._server))
        self._tools = await LoadedTools.of(await self._held.opened(), self.name)
        self.definitions = self._tools.definitions

    async def close(self) -> None:
        if self._held is not None:
            await self._held.close()

    async def call(self, tool: str, args: dict[str, Any], envelope: Envelope) -> CallToolResult:
        return await self._tools.call(tool, args, {META_KEY: envelope.model_dump(mode="json")})

    async def ask(self, method: str, params: dict[str, Any], caller: Caller, answer: type[R]) -> R:
        """Any other request, on an outside client's behalf. The session learns nothing from its answer."""
        assert self._held is not None and method != "tools/call"
        meta = {META_KEY: Envelope(caller=caller).model_dump(mode="json")}
        request = ClientRequest.model_validate({"method": method, "params": params | {"_meta": meta}})
        return await (await self._held.opened()).send_request(request, answer)
