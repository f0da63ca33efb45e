"""One WebSocket: who is on it, and how frames go out."""

import asyncio
from contextlib import suppress
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect

from frontdesk.api.context import Service
from frontdesk.api.streams import SLOWEST_READER_SECONDS
from frontdesk.api.websocket.frames import problem_of
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Unauthenticated
from frontdesk.domain.text import json_line

POLICY_VIOLATION, FAULT, TOO_SLOW = 1008, 1011, 1013


class HungUp(Exception):
    """The socket is closed, or is to be closed with `code`."""

    def __init__(self, code: int | None = None, reason: str = "") -> None:
        self.code, self.reason = code, reason


class Connection:
    def __init__(self, socket: WebSocket, credential: str | None) -> None:
        self.socket, self.credential = socket, credential
        self._sending = asyncio.Lock()

    @property
    def service(self) -> Service:
        """Read each time, since a socket outlives a change of settings."""
        service: Service = self.socket.app.state.service
        return service

    async def caller(self) -> Caller:
        """Checked each time, since a socket outlives a token's life or a key's."""
        try:
            return await self.service.credentials.caller(self.credential)
        except Unauthenticated as refusal:
            await self.send("problem", problem_of(refusal))
            raise HungUp(POLICY_VIOLATION, refusal.code) from None

    async def receive(self) -> bytes:
        message = await self.socket.receive()
        if message["type"] == "websocket.disconnect":
            raise HungUp
        return bytes(message.get("bytes") or (message.get("text") or "").encode())

    async def send(self, event: str, data: dict[str, Any], **about: Any) -> None:
        text = json_line(
            {"event": event, **{name: it for name, it in about.items() if it is not None}, "data": data}
        )
        try:
            async with self._sending, asyncio.timeout(SLOWEST_READER_SECONDS):
                await self.socket.send_text(text)
        except TimeoutError:
            raise HungUp(TOO_SLOW, "too_slow") from None
        except (WebSocketDisconnect, RuntimeError):
            raise HungUp from None

    async def close(self, code: int, reason: str) -> None:
        with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):
            await asyncio.wait_for(self.socket.close(code, reason), 1)
