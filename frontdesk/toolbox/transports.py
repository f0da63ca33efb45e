"""Opens the streams to a third-party server: over a child process's pipes, SSE or streamable HTTP."""

import asyncio
import json
import os
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import Any, TextIO

import anyio
import httpx
from anyio.streams.memory import MemoryObjectSendStream
from mcp import types
from mcp.client.auth import OAuthFlowError
from mcp.client.sse import sse_client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage

from frontdesk.toolbox.entries import Entry
from frontdesk.toolbox.errors import http_error

_KEPT_BYTES = 2000
# Each call has a limit of its own, and an idle stream may rightly stay silent for days.
_PATIENT = httpx.Timeout(30, read=None)


class ChildErrors:
    """What a child process writes to standard error: read as it comes, so that a noisy one never blocks."""

    def __init__(self) -> None:
        self._tail = b""

    @property
    def last_words(self) -> str:
        lines = self._tail.decode(errors="replace").strip().splitlines()
        return " ".join(" ".join(lines[-3:]).split())

    @contextmanager
    def pipe(self) -> Iterator[TextIO]:
        self._tail = b""
        reading, writing = os.pipe()
        threading.Thread(target=self._drain, args=[reading], daemon=True).start()
        with os.fdopen(writing, "w") as errors:
            yield errors

    def _drain(self, reading: int) -> None:
        while chunk := os.read(reading, 65_536):
            self._tail = (self._tail + chunk)[-_KEPT_BYTES:]
        os.close(reading)


class _HttpClient(httpx.AsyncClient):
    """Answers a failed request with a JSON-RPC error. The SDK would end the session, and every call in it."""

    def __init__(self, entry: Entry, inbox: MemoryObjectSendStream[Any]) -> None:
        auth = None
        if entry.oauth:
            from frontdesk.toolbox.oauth import ClientCredentials  # It brings `cryptography`, which is 8 MB.

            auth = ClientCredentials(entry.url, entry.oauth)
        super().__init__(headers=entry.headers, auth=auth, timeout=_PATIENT)
        self._inbox = inbox

    async def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        if request.method != "POST":
            return await super().send(request, **options)
        try:
            response = await super().send(request, **options)
            if not response.is_error:
                return response
            await response.aread()
            error = http_error(response)
        except (httpx.RequestError, OAuthFlowError) as failure:
            error = http_error(failure)
        if {"method", "id"} <= (sent := json.loads(request.content)).keys():
            answer = types.JSONRPCError(jsonrpc="2.0", id=sent["id"], error=error)
            await self._inbox.send(SessionMessage(types.JSONRPCMessage(answer)))
        return httpx.Response(202, request=request)


@asynccontextmanager
async def open_streams(
    entry: Entry, errors: ChildErrors, on_end: Callable[[], None]
) -> AsyncIterator[tuple[Any, Any]]:
    """A child process gets `env`, and of our own environment only the basics, such as PATH and HOME."""
    inbox, received = anyio.create_memory_object_stream[Any]()

    async def forward(incoming: Any) -> None:
        with inbox, incoming, suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
            async for message in incoming:
                await inbox.send(message)
            on_end()

    async with AsyncExitStack() as stack:
        stack.enter_context(inbox)
        stack.enter_context(received)
        transport: Any
        if entry.transport == "stdio":
            child = entry.model_dump(include={"command", "args", "env", "cwd"})
            transport = stdio_client(
                StdioServerParameters(**child, encoding_error_handler="replace"),
                stack.enter_context(errors.pipe()),
            )
        elif entry.transport == "sse":
            transport = sse_client(entry.url, httpx_client_factory=lambda **_: _HttpClient(entry, inbox))  # type: ignore[arg-type]
        else:
            http = await stack.enter_async_context(_HttpClient(entry, inbox))
            transport = streamable_http_client(entry.url, http_client=http)
        incoming, outgoing, *_ = await stack.enter_async_context(transport)
        stack.callback(asyncio.create_task(forward(incoming)).cancel)
        yield received, outgoing
