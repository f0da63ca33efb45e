"""The requests that are under way, so that an old service stays open for those that began on it."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from starlette.types import ASGIApp, Message, Receive, Scope, Send


@dataclass(eq=False)
class OpenRequest:
    deadline: asyncio.Timeout
    served: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when it ends, or once it is only a stream that follows events, and so may never end."""
    ended: asyncio.Event = field(default_factory=asyncio.Event)


async def served(requests: Collection[OpenRequest], seconds: float) -> None:
    await _all([request.served for request in requests], seconds)


async def end(requests: Collection[OpenRequest], seconds: float) -> None:
    """Those that do not end by themselves in that time are closed, and their clients connect again."""
    await _all([request.ended for request in requests], seconds)
    for request in requests:
        if not request.ended.is_set():
            request.deadline.reschedule(0)
    await _all([request.ended for request in requests], seconds)


async def _all(events: list[asyncio.Event], seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            for event in events:
                await event.wait()


class TrackRequests:
    """Middleware that keeps `under_way` up to date."""

    def __init__(self, app: ASGIApp, under_way: set[OpenRequest]) -> None:
        self._app, self._under_way = app, under_way

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A WebSocket reads the service afresh at each frame, so it holds no old one.
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, is_streaming = OpenRequest(asyncio.timeout(None)), False

        async def sending(message: Message) -> None:
            nonlocal is_streaming
            if message["type"] != "http.response.start":
                is_streaming = is_streaming and message.get("more_body", False)
            elif is_streaming := _is_stream(message):
                # An A2A stream moves to the new service by itself. Any other POST's ends with its turn.
                if moves := scope["path"].startswith("/a2a"):
                    request.ended.set()
                if moves or scope["method"] == "GET":
                    request.served.set()
            await send(message)

        try:
            async with request.deadline:
                self._under_way.add(request)
                await self._app(scope, receive, sending)
        except TimeoutError:
            if not (request.deadline.expired() and is_streaming):
                raise
            await send({"type": "http.response.body", "body": b""})
        finally:
            self._under_way.discard(request)
            request.served.set()
            request.ended.set()


def _is_stream(start: Message) -> bool:
    return any(value.startswith(b"text/event-stream") for _, value in start.get("headers", ()))
