"""The requests that are under way, so that an old service stays open for those that began on it."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from starlette.types import ASGIApp, Message, Receive, Scope, Send


@dataclass(eq=False)
class Visit:
    deadline: asyncio.Timeout
    served: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when it ends, or once it is only a stream that follows events, and so may never end."""
    ended: asyncio.Event = field(default_factory=asyncio.Event)


async def served(visits: Collection[Visit], seconds: float) -> None:
    await _all([visit.served for visit in visits], seconds)


async def end(visits: Collection[Visit], seconds: float) -> None:
    """Those that do not end by themselves in that time are closed, and their clients connect again."""
    await _all([visit.ended for visit in visits], seconds)
    for visit in visits:
        if not visit.ended.is_set():
            visit.deadline.reschedule(0)
    await _all([visit.ended for visit in visits], seconds)


async def _all(events: list[asyncio.Event], seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            for event in events:
                await event.wait()


class Visits:
    """Middleware that keeps `under_way` up to date."""

    def __init__(self, app: ASGIApp, under_way: set[Visit]) -> None:
        self._app, self._under_way = app, under_way

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A WebSocket reads the service afresh at each frame, so it holds no old one.
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        visit, is_streaming = Visit(asyncio.timeout(None)), False

        async def sending(message: Message) -> None:
            nonlocal is_streaming
            if message["type"] != "http.response.start":
                is_streaming = is_streaming and message.get("more_body", False)
            elif is_streaming := _is_stream(message):
                # An A2A stream moves to the new service by itself. Any other POST's ends with its turn.
                if moves := scope["path"].startswith("/a2a"):
                    visit.ended.set()
                if moves or scope["method"] == "GET":
                    visit.served.set()
            await send(message)

        try:
            async with visit.deadline:
                self._under_way.add(visit)
                await self._app(scope, receive, sending)
        except TimeoutError:
            if not (visit.deadline.expired() and is_streaming):
                raise
            await send({"type": "http.response.body", "body": b""})
        finally:
            self._under_way.discard(visit)
            visit.served.set()
            visit.ended.set()


def _is_stream(start: Message) -> bool:
    return any(value.startswith(b"text/event-stream") for _, value in start.get("headers", ()))
