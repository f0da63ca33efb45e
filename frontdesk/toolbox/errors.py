"""The ways in which a third-party server fails, and whether a request may have reached it."""

import asyncio
import re
from collections.abc import Coroutine
from typing import Any, TypeVar

import anyio
import httpx
from mcp import McpError, types

from frontdesk.toolbox.entries import Entry

T = TypeVar("T")

# The codes that we give to failures of HTTP, outside the range that JSON-RPC reserves.
_NOT_TAKEN, _REFUSED, _LOST = -39001, -39002, -39003
_TIME_OUTS = (-32001, 408)
"""The codes with which the TypeScript and Python SDKs give up on a request, as a gateway may."""
_SAYS_TIME_OUT = re.compile(r"timed out|timeout$|deadline exceeded", re.IGNORECASE)
_NEWER_PROTOCOL = re.compile(r"2026-07-28|-32022")
_SIGN_IN_FAILED = "signing in by OAuth failed; check clientId, clientSecret, scope and issuer"


class Unreachable(Exception):
    """The server did not take the request."""


class NoAnswer(Exception):
    """The request may have arrived."""


class TooSlow(NoAnswer):
    """The connection still stands: a server that is busy with a long call is not dead."""


async def answer_to(request: Coroutine[Any, Any, T], holder: asyncio.Task[None], seconds: float) -> T:
    """A request whose transport has died would wait for ever, so it races the task that holds it."""
    asking = asyncio.create_task(request)
    try:
        racing: list[asyncio.Task[Any]] = [asking, holder]
        done, _ = await asyncio.wait(racing, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if asking in done:
            return asking.result()
    except McpError as error:
        code, message = error.error.code, error.error.message
        if code == _NOT_TAKEN:
            raise Unreachable(message) from None
        if code == _LOST:
            raise NoAnswer(message) from None
        if code == types.CONNECTION_CLOSED and message.endswith("Connection closed"):
            raise NoAnswer("the connection was lost") from None
        if code in _TIME_OUTS or _SAYS_TIME_OUT.search(message):
            raise TooSlow("it ran out of time") from None
        raise
    except (anyio.ClosedResourceError, anyio.BrokenResourceError):
        raise Unreachable("the connection was lost") from None
    except Exception as error:  # A stranger's server can make a client raise anything.
        raise NoAnswer(f"its answer could not be read ({type(error).__name__})") from None
    finally:
        asking.cancel()
    raise NoAnswer("the connection was lost") if done else TooSlow(f"no answer in {seconds:g} s")


def http_error(failure: httpx.Response | Exception) -> types.ErrorData:
    if isinstance(failure, httpx.Response):
        status = failure.status_code
        # A restarted server answers 404 to its old session, or 400 if it is built on TypeScript's examples.
        code = (
            _NOT_TAKEN
            if status in (400, 401, 404)
            else _LOST
            if status in (408, 499) or status >= 500
            else _REFUSED
        )
        said = f"it answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
        return types.ErrorData(code=code, message=said, data=failure.text[:2000])
    if isinstance(failure, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout):
        return types.ErrorData(code=_NOT_TAKEN, message="it cannot be reached")
    if isinstance(failure, httpx.RequestError):
        return types.ErrorData(code=_LOST, message="the connection was lost")
    return types.ErrorData(code=_NOT_TAKEN, message=_SIGN_IN_FAILED)


def cause_of(error: BaseException, entry: Entry) -> str:
    """Why a connection failed, in words that hold no address or secret, since `/health` shows them."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Unreachable):
        return str(error)
    if isinstance(error, McpError | RuntimeError) and _NEWER_PROTOCOL.search(
        str(getattr(error, "error", error))
    ):
        return (
            "it speaks only MCP 2026-07-28 or later, and Frontdesk speaks up to "
            f"{types.LATEST_PROTOCOL_VERSION}; turn on its support for earlier clients"
        )
    if isinstance(error, McpError) and error.error.code in (_NOT_TAKEN, _REFUSED, _LOST):
        return error.error.message
    if isinstance(error, McpError) and error.error.code != types.CONNECTION_CLOSED:
        return f"it refused to start a session (error {error.error.code})"
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, OSError) and entry.transport == "stdio":
        return f"its command cannot be run ({error.strerror})"
    if isinstance(error, httpx.HTTPStatusError):
        return http_error(error.response).message
    if isinstance(error, httpx.TransportError):
        return "it cannot be reached"
    if "OAuth" in type(error).__name__:
        return _SIGN_IN_FAILED
    return (
        "it closed the connection"
        if isinstance(error, McpError | anyio.BrokenResourceError)
        else f"it failed ({type(error).__name__})"
    )
