"""A third-party server. It may be missing, slow, noisy or dead, and that costs only its own tools."""

import asyncio
import contextvars
import logging
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mcp import ClientSession, McpError, types

from frontdesk.domain.text.secrets import Secrets
from frontdesk.toolbox.child_errors import ChildErrors
from frontdesk.toolbox.definitions import Definition
from frontdesk.toolbox.entries import Entry
from frontdesk.toolbox.faults import NoAnswer, TooSlow, Unreachable, answer_to, cause_of
from frontdesk.toolbox.resources import SHELVES, shelves_of, use_shelf
from frontdesk.toolbox.session import LoadedTools

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 3
_PING_SECONDS = 5
_CLOSE_SECONDS = 6


@dataclass
class _Link:
    session: ClientSession
    tools: LoadedTools


class OutsideServer:
    def __init__(self, name: str, entry: Entry, seconds: float, secrets: Secrets) -> None:
        self.name, self.entry = name, entry
        self.definitions: dict[str, Definition] = {}
        """As it last listed them. They stay while it is away, since the next call may bring it back."""
        self.problem: str | None = "it has not answered yet"
        self.seconds, self._secrets, self._errors = seconds, secrets, ChildErrors()
        self._link: _Link | None = None
        self._holder: asyncio.Task[None] | None = None
        self._holders: set[asyncio.Task[None]] = set()
        self._settled, self._changed = asyncio.Event(), asyncio.Event()

    async def connect(self, seconds: float | None = None) -> bool:
        """Starts it unless it is up or on its way. An attempt that outlasts the wait goes on by itself."""
        if self._holder is None:
            self._settled = asyncio.Event()
            # In a context of its own, since the connection outlives the turn that needs it.
            self._holder = asyncio.create_task(self._hold(self._settled), context=contextvars.Context())
            self._holders.add(self._holder)
            self._holder.add_done_callback(self._holders.discard)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), seconds or self.seconds)
        return self._link is not None

    async def check(self) -> None:
        """Finds a connection that died unnoticed, before a write is trusted to it."""
        if await self.connect() and (link := self._link):
            try:
                await answer_to(link.session.send_ping(), self._holder, _PING_SECONDS)
            except (NoAnswer, Unreachable) as error:
                self._drop(link, str(error))
            except McpError:
                pass
        if not await self.connect():
            raise Unreachable(self.problem)

    async def call(
        self, tool: str, args: dict[str, Any], meta: dict[str, Any] | None
    ) -> types.CallToolResult:
        if not await self.connect() or (link := self._link) is None:
            raise Unreachable(self.problem)
        if tool in link.tools.tools:
            asked = link.tools.call(tool, args, meta)
        elif tool in SHELVES:
            asked = use_shelf(link.session, tool, args)
        else:
            raise Unreachable(f"it no longer has the tool {tool}")
        try:
            return await answer_to(asked, self._holder, self.seconds)
        except McpError as error:
            return types.CallToolResult(
                content=[types.TextContent(type="text", text=str(error))], isError=True
            )
        except (NoAnswer, Unreachable) as error:
            if not isinstance(error, TooSlow):
                self._drop(link, str(error))
            raise

    async def close(self) -> None:
        if self._link is not None:
            self._drop(self._link, None)
        elif self._holder is not None:
            self._holder.cancel()
        if self._holders:
            _, stuck = await asyncio.wait(self._holders, timeout=_CLOSE_SECONDS)
            for holder in stuck:
                holder.cancel()

    async def _hold(self, settled: asyncio.Event) -> None:
        # A session must be closed by the task that opened it, so each has a task of its own.
        try:
            if self.entry.problem:
                raise Unreachable(self.entry.problem)
            with self._errors.pipe() as errors:
                async with (
                    self.entry.connect(errors) as (incoming, outgoing, *_),
                    ClientSession(incoming, outgoing, message_handler=self._hear) as session,
                ):
                    await self._serve(session, settled)
        except Exception as error:  # A stranger's server can make a client raise anything.
            if self._holder is asyncio.current_task():
                self._report(cause_of(error, self.entry))
        finally:
            if self._holder is asyncio.current_task():
                self._link, self._holder = None, None
            settled.set()

    async def _serve(self, session: ClientSession, settled: asyncio.Event) -> None:
        changed = self._changed = asyncio.Event()
        # Nothing is raised out of here, since a child process that is left by an error is not waited for.
        try:
            async with asyncio.timeout(max(self.seconds, _PING_SECONDS)):
                offered = (await session.initialize()).capabilities
                link = _Link(session, await self._listed(session, offered))
        except Exception as error:
            self._report(cause_of(error, self.entry))
            self._holder = None
            settled.set()
            return
        self._link = link
        self._report(None)
        settled.set()
        while self._link is link:
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), _HEARTBEAT_SECONDS)
            relist = changed.is_set()
            changed.clear()
            try:
                if self._link is link and relist:
                    link.tools = await answer_to(self._listed(session, offered), self._holder, self.seconds)
                elif self._link is link:
                    await self._heartbeat(session, changed)
            except (TooSlow, McpError):
                pass
            except (NoAnswer, Unreachable) as error:
                self._drop(link, str(error))

    async def _heartbeat(self, session: ClientSession, changed: asyncio.Event) -> None:
        pinging = asyncio.create_task(answer_to(session.send_ping(), self._holder, _PING_SECONDS))
        woken = asyncio.create_task(changed.wait())
        try:
            await asyncio.wait([pinging, woken], return_when=asyncio.FIRST_COMPLETED)
            if pinging.done():
                pinging.result()
        finally:
            pinging.cancel()
            woken.cancel()

    async def _listed(self, session: ClientSession, offered: types.ServerCapabilities) -> LoadedTools:
        tools = await LoadedTools.of(session, self.name) if offered.tools else LoadedTools({})
        self.definitions = shelves_of(offered) | tools.definitions
        return tools

    async def _hear(self, message: Any) -> None:
        if isinstance(getattr(message, "root", None), types.ToolListChangedNotification):
            self._changed.set()

    def _drop(self, link: _Link, cause: str | None) -> None:
        if self._link is link:
            self._link, self._holder = None, None
            self._changed.set()
            if cause is not None:
                self._report(cause)

    def _report(self, problem: str | None) -> None:
        if problem and problem != self.problem:
            said = f" It last said: {self.last_words}" if self.last_words else ""
            log.warning("MCP server %s is not available: %s.%s", self.name, problem, said)
        self.problem = problem

    @property
    def last_words(self) -> str:
        return self._secrets.hide(self._errors.last_words)
