"""The ways in which a third-party server fails, and whether a request may have reached it."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

import anyio
import httpx
from mcp import McpError, types

from frontdesk.toolbox.entries import Entry

T = TypeVar("T")

_SESSION_GONE = 32600
"""What the HTTP client makes of a 404: the server has restarted, and did not take the request."""


class Unreachable(Exception):
    """Nothing was sent."""


class NoAnswer(Exception):
    """The request may have arrived."""


class TooSlow(NoAnswer):
    """The connection still stands: a server that is busy with a long call is not dead."""


async def answer_to(request: Coroutine[Any, Any, T], holder: asyncio.Task[None] | None, seconds: float) -> T:
    """A request whose transport has died would wait for ever, so it races the task that holds it."""
    asking = asyncio.create_task(request)
    try:
        racing: list[asyncio.Task[Any]] = [asking, *filter(None, [holder])]
        done, _ = await asyncio.wait(racing, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if asking in done:
            return asking.result()
    except McpError as error:
        if error.error.code == _SESSION_GONE:
            raise Unreachable("it has restarted") from None
        if (error.error.code, error.error.message) == (types.CONNECTION_CLOSED, "Connection closed"):
            raise NoAnswer("the connection was lost") from None
        raise
    except (anyio.ClosedResourceError, anyio.BrokenResourceError):
        raise Unreachable("the connection was lost") from None
    except Exception as error:  # A stranger's server can make a client raise anything.
        raise NoAnswer(f"its answer could not be read ({type(error).__name__})") from None
    finally:
        asking.cancel()
    raise NoAnswer("the connection was lost") if done else TooSlow(f"no answer in {seconds:g} s")


def cause_of(error: BaseException, entry: Entry) -> str:
    """Why a connection failed, in words that hold no address or secret, since `/health` shows them."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, Unreachable):
        return str(error)
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, OSError) and entry.transport == "stdio":
        return f"its command cannot be run ({error.strerror})"
    if isinstance(error, httpx.HTTPStatusError):
        return f"it answered {error.response.status_code} {error.response.reason_phrase}"
    if isinstance(error, httpx.TransportError):
        return "it cannot be reached"
    if "OAuth" in type(error).__name__:
        return "signing in by OAuth failed; check client_id, client_secret and issuer"
    return (
        "it closed the connection"
        if isinstance(error, McpError | anyio.BrokenResourceError)
        else f"it failed ({type(error).__name__})"
    )
