"""Refuses what is too large, too deep or too frequent, before any work is spent on it."""

import math
import re
import time

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from frontdesk.access.networks import network_at
from frontdesk.api.problems import problem
from frontdesk.domain.business import Limits
from frontdesk.domain.errors import Throttled

_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
_UPLOADS = ("/imports/", "/documents/", "/transcriptions")
_HISTORY_FACTOR = 16
"""An AG-UI client sends the whole conversation with each message."""


class BodyLimits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        limits: Limits = scope["app"].state.service.desk.services.business.limits
        is_upload = scope["path"].startswith(_UPLOADS)
        usual = limits.body_bytes * (_HISTORY_FACTOR if scope["path"] == "/ag-ui" else 1)
        most, body = limits.upload_bytes if is_upload else usual, bytearray()
        declared = Headers(scope=scope).get("content-length", "0")
        too_large, more = declared.isdecimal() and int(declared[:20]) > most, True
        while more and not too_large:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            too_large, more = len(body) > most, message.get("more_body", False)
        if too_large:
            return await problem(413, f"The body is over the limit of {most} bytes.", "too_large")(
                scope, receive, send
            )
        if not is_upload and depth(bytes(body)) > limits.nesting:
            detail = f"The body is nested more than {limits.nesting} deep."
            return await problem(422, detail, "too_deep")(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)


class RateLimit:
    """Messages a minute from one address, as this process sees them. 0 lifts it."""

    def __init__(self, per_minute: int) -> None:
        self._limit = RateLimitItemPerMinute(per_minute) if per_minute else None
        self._window = MovingWindowRateLimiter(MemoryStorage())

    def count(self, address: str, messages: int = 1, *, allowance: str = "chat") -> None:
        if self._limit is None:
            return
        sender = f"{allowance} {network_at(address)}"
        if self._window.hit(self._limit, sender, cost=min(messages, self._limit.amount)):
            return
        wait = max(1, math.ceil(self._window.get_window_stats(self._limit, sender).reset_time - time.time()))
        detail = f"More than {self._limit.amount} messages a minute from one address. Wait {wait} seconds."
        raise Throttled(detail, "rate_limited", retry_after=wait)


def depth(body: bytes) -> int:
    level = deepest = 0
    for found in _STRING_OR_BRACKET.findall(body):
        level += (found in (b"[", b"{")) - (found in (b"]", b"}"))
        deepest = max(deepest, level)
    return deepest
