"""A third-party server. It may be missing, slow, noisy or dead, and that costs only its own tools."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from mcp import ClientSession, McpError, types

from frontdesk.domain.held import Held
from frontdesk.domain.text.secrets import Secrets
from frontdesk.toolbox.definitions import Definition
from frontdesk.toolbox.elicitation import CANCEL, Elicitation
from frontdesk.toolbox.entries import Entry
from frontdesk.toolbox.errors import NoAnswer, TooSlow, Unreachable, answer_to, cause_of
from frontdesk.toolbox.resource_tools import RESOURCE_TOOLS, call_resource_tool, resource_tools_of
from frontdesk.toolbox.session import LoadedTools
from frontdesk.toolbox.transports import ChildErrors, open_streams

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 60
_PING_SECONDS = 5
_CLOSE_SECONDS = 6
_GIVE_WAY_SECONDS = 5
"""How long a call waits so that a write runs alone. After that, a slow one holds nobody up."""
_LATE_SECONDS = 600
"""How long a call that nobody waits for any more keeps its connection open, so that it is not cut halfway."""


class _Connection:
    held: Held[None]
    session: ClientSession

    def __init__(self) -> None:
        self.is_open = False
        self.tools = LoadedTools({})
        self.tools_changed = asyncio.Event()
        self.calls: dict[asyncio.Task[types.CallToolResult], Elicitation] = {}

    async def give_way(self, newcomer: Elicitation) -> None:
        """A read is tried again if a question may have been another call's. A write cannot be."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_GIVE_WAY_SECONDS):
                while others := [call for call, each in self.calls.items() if each.writes or newcomer.writes]:
                    await asyncio.wait(others)


class OutsideServer:
    def __init__(self, name: str, entry: Entry, seconds: float, secrets: Secrets) -> None:
        self.name, self.entry = name, entry
        self.definitions: dict[str, Definition] = {}
        """As it last listed them. They stay while it is away, since the next call may bring it back."""
        self.problem: str | None = "it has not answered yet"
        self.seconds, self._secrets, self._errors = seconds, secrets, ChildErrors()
        self._current: _Connection | None = None
        self._connections: set[_Connection] = set()
        """With those that take no new calls, and close after their last."""
        self._asks_questions = False
        self._one_at_a_time = asyncio.Lock()

    @property
    def is_connected(self) -> bool:
        return self._current is not None and self._current.is_open

    @property
    def last_words(self) -> str:
        return self._secrets.hide(self._errors.last_words)

    async def connect(self, seconds: float | None = None) -> None:
        """Starts it unless it is up or on its way. An attempt that outlasts the wait goes on by itself."""
        with suppress(Unreachable):
            await self._connected(seconds)

    async def check(self) -> None:
        """Finds a connection that died unnoticed, before a write is trusted to it."""
        await self._ping(await self._connected())
        await self._connected()

    async def call(
        self,
        tool: str,
        args: dict[str, Any],
        meta: dict[str, Any] | None,
        elicitation: Elicitation | None = None,
    ) -> types.CallToolResult:
        elicitation = elicitation or Elicitation([], self._secrets)
        self._asks_questions |= bool(elicitation.answers)
        if not self._asks_questions:
            return await self._call(tool, args, meta, elicitation)
        # MCP does not say which call a question belongs to, so each has the connection to itself.
        try:
            await asyncio.wait_for(self._one_at_a_time.acquire(), self.seconds)
        except TimeoutError:
            raise Unreachable("it is busy with other calls") from None
        try:
            if self._current is not None and self._current.calls:
                self._retire(self._current)
            return await self._call(tool, args, meta, elicitation)
        finally:
            self._one_at_a_time.release()

    async def close(self) -> None:
        self._current = None
        for connection in self._connections:
            connection.held.release()
        if holders := [connection.held.task for connection in self._connections]:
            _, stuck = await asyncio.wait(holders, timeout=_CLOSE_SECONDS)
            for holder in stuck:
                holder.cancel()

    async def _call(
        self, tool: str, args: dict[str, Any], meta: dict[str, Any] | None, elicitation: Elicitation
    ) -> types.CallToolResult:
        await (await self._connected()).give_way(elicitation)
        connection = await self._connected()
        if tool in connection.tools.tools:
            request = connection.tools.call(tool, args, meta)
        elif tool in RESOURCE_TOOLS:
            request = call_resource_tool(connection.session, tool, args)
        else:
            raise Unreachable(f"it no longer has the tool {tool}")

        def ended(call: asyncio.Task[types.CallToolResult]) -> None:
            del connection.calls[call]
            error = None if call.cancelled() else call.exception()
            if isinstance(error, NoAnswer | Unreachable) and not isinstance(error, TooSlow):
                self._retire(connection, str(error))
            elif connection is not self._current:
                self._retire(connection)

        call = asyncio.create_task(answer_to(request, connection.held.task, self.seconds + _LATE_SECONDS))
        connection.calls[call] = elicitation
        call.add_done_callback(ended)
        try:
            return await asyncio.wait_for(asyncio.shield(call), self.seconds)
        except TimeoutError:
            raise TooSlow(f"no answer in {self.seconds:g} s") from None
        except McpError as error:
            elicitation.note_refusal(error.error)
            return types.CallToolResult(
                content=[types.TextContent(type="text", text=str(error))], isError=True
            )

    async def _connected(self, seconds: float | None = None) -> _Connection:
        if (connection := self._current) is None:
            connection = self._current = _Connection()
            connection.held = Held(self._open(connection))
            self._connections.add(connection)
            connection.held.task.add_done_callback(lambda _: self._connections.discard(connection))
        if not connection.is_open:
            with suppress(TimeoutError, RuntimeError):
                await asyncio.wait_for(connection.held.opened(), seconds or self.seconds)
        if not connection.is_open or connection is not self._current:
            raise Unreachable(self.problem or "it did not answer in time")
        return connection

    @asynccontextmanager
    async def _open(self, connection: _Connection) -> AsyncIterator[None]:
        """Ends without yielding, which `Held` tells as a `RuntimeError`, if the server cannot be used."""

        async def hear(message: Any) -> None:
            if isinstance(getattr(message, "root", None), types.ToolListChangedNotification):
                connection.tools_changed.set()

        async def elicit(context: Any, params: types.ElicitRequestParams) -> types.ElicitResult:
            self._asks_questions = True
            if len(calls := list(connection.calls.values())) == 1:
                return calls[0].answer(params)
            for each in calls:
                each.is_ambiguous = True
            return CANCEL

        def lost() -> None:
            if connection.is_open:
                self._retire(connection, "the connection was lost")

        try:
            if self.entry.problem:
                raise Unreachable(self.entry.problem)
            async with (
                open_streams(self.entry, self._errors, lost) as streams,
                ClientSession(
                    *streams, message_handler=hear, elicitation_callback=elicit
                ) as connection.session,
            ):
                # Not raised out of here: a child process that is left by an error is not waited for.
                try:
                    async with asyncio.timeout(max(self.seconds, _PING_SECONDS)):
                        offered = (await connection.session.initialize()).capabilities
                        await self._list_tools(connection, offered)
                except Exception as error:
                    self._fail(connection, error)
                    return
                connection.is_open, self.problem = True, None
                watching = asyncio.create_task(self._watch(connection, offered))
                try:
                    yield
                finally:
                    watching.cancel()
        except Exception as error:  # A stranger's server can make a client raise anything.
            self._fail(connection, error)
        finally:
            if connection is self._current:
                self._current = None

    async def _watch(self, connection: _Connection, offered: types.ServerCapabilities) -> None:
        while connection is self._current:
            try:
                await asyncio.wait_for(connection.tools_changed.wait(), _HEARTBEAT_SECONDS)
            except TimeoutError:
                await self._ping(connection)
                continue
            connection.tools_changed.clear()
            with suppress(NoAnswer, Unreachable, McpError):
                await answer_to(self._list_tools(connection, offered), connection.held.task, self.seconds)

    async def _ping(self, connection: _Connection) -> None:
        """A server that is at work on a call may answer nothing else, and is left alone."""
        if connection.calls:
            return
        try:
            await answer_to(
                connection.session.send_ping(), connection.held.task, max(self.seconds, _PING_SECONDS)
            )
        except McpError:
            pass
        except (NoAnswer, Unreachable) as error:
            if not connection.calls:
                self._retire(connection, str(error))

    async def _list_tools(self, connection: _Connection, offered: types.ServerCapabilities) -> None:
        if offered.tools:
            connection.tools = await LoadedTools.of(connection.session, self.name)
        self.definitions = resource_tools_of(offered) | connection.tools.definitions

    def _retire(self, connection: _Connection, cause: str | None = None) -> None:
        """The next call opens another. This one is never closed under a call."""
        if connection is self._current:
            self._current = None
            if cause is not None:
                self._report(cause)
        if not connection.calls:
            connection.held.release()

    def _fail(self, connection: _Connection, error: Exception) -> None:
        if connection is self._current:
            self._current = None
            self._report(cause_of(error, self.entry))

    def _report(self, problem: str) -> None:
        if problem != self.problem:
            said = f" It last said: {self.last_words}" if self.last_words else ""
            log.warning("MCP server %s is not available: %s.%s", self.name, problem, said)
        self.problem = problem
