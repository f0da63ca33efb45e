"""What all of the desk's MCP servers share: how they take a request, and the shape of their answers."""

import json
import logging
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from mcp import McpError, types
from mcp.server.lowlevel import Server

from frontdesk.domain.calls import META_KEY, REFUSAL_KEY
from frontdesk.domain.errors import UNEXPECTED, Forbidden, Invalid, Refusal
from frontdesk.version import VERSION

log = logging.getLogger(__name__)

RETRY_KEY = "frontdesk/retry_key"
"""Where an outside client may put a retry key in a request's `_meta`."""

SHOWN_BY_KEY = "frontdesk/tool"
"""In a resource's `_meta`, the tool that shows the same data. Switching that off hides the resource too."""

_NO_RESOURCE = -32002

R = TypeVar("R")


def new_server(name: str, instructions: str | None = None) -> Server:
    return Server(name, VERSION, instructions)


def answers(server: Server, kind: type[R]) -> Callable[[Callable[[R], Awaitable[Any]]], None]:
    """Registers a handler. The SDK's own decorators give no protocol error its code, and show faults."""

    def register(handler: Callable[[R], Awaitable[Any]]) -> None:
        async def handle(request: R) -> types.ServerResult:
            try:
                return types.ServerResult(await handler(request))
            except McpError:
                raise
            except Refusal as refusal:
                code = _NO_RESOURCE if refusal.code == "unknown_resource" else types.INVALID_PARAMS
                raise McpError(types.ErrorData(code=code, message=str(refusal))) from None
            except Exception:
                log.exception("%s could not answer a %s.", server.name, kind.__name__)
                raise McpError(types.ErrorData(code=types.INTERNAL_ERROR, message=UNEXPECTED)) from None

        server.request_handlers[kind] = handle

    return register


def outsiders_retry_key(server: Server) -> str | None:
    """Also refuses a client that names a caller: it would take staff's view for that caller's own."""
    context = server.request_context
    if getattr(context.meta, META_KEY, None) is not None:
        raise Forbidden("Only the desk itself may name a caller.")
    header = context.request.headers.get("idempotency-key") if context.request else None
    key = getattr(context.meta, RETRY_KEY, header)
    if key is not None and not (isinstance(key, str) and 16 <= len(key) <= 255):
        raise Invalid("A retry key is a text of 16 to 255 characters.", "bad_retry_key")
    return key


def title_of(name: str) -> str:
    return name.replace("_", " ").capitalize()


def success(result: dict[str, Any]) -> types.CallToolResult:
    text = types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
    return types.CallToolResult(content=[text], structuredContent=result)


def failure(message: str, cause: dict[str, Any]) -> types.CallToolResult:
    content = types.TextContent(type="text", text=message)
    return types.CallToolResult(content=[content], isError=True, _meta={REFUSAL_KEY: cause})
