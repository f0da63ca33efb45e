"""The requests that are under way, so that an old service stays open for those that began on it."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SERVICE_RESTART = 1012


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
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        visit = Visit(asyncio.timeout(None))
        goodbye: Message | None = None

        async def sending(message: Message) -> None:
            nonlocal goodbye
            if message["type"] == "websocket.accept":
                goodbye = {"type": "websocket.close", "code": _SERVICE_RESTART}
                visit.served.set()
            elif message["type"] == "http.response.start" and _is_stream(message):
                goodbye = {"type": "http.response.body", "body": b""}
                # A POST's stream is one turn's, and ends with it.
                if scope["method"] == "GET":
                    visit.served.set()
            elif message["type"] != "websocket.send" and not message.get("more_body"):
                goodbye = None
            await send(message)

        try:
            async with visit.deadline:
                self._under_way.add(visit)
                await self._app(scope, receive, sending)
        except TimeoutError:
            if not visit.deadline.expired():
                raise
            if goodbye is not None:
                with suppress(OSError, RuntimeError):
                    await send(goodbye)
        finally:
            self._under_way.discard(visit)
            visit.served.set()
            visit.ended.set()


def _is_stream(start: Message) -> bool:
    return any(value.startswith(b"text/event-stream") for _, value in start.get("headers", ()))
