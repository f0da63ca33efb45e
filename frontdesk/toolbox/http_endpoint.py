"""Answers one MCP request over streamable HTTP. Nothing is kept, so any replica can take the next."""

from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import Message, Receive, Scope, Send

from frontdesk.domain.errors import Invalid
from frontdesk.domain.text import json_line
from frontdesk.protocols.strict_json import checked, parsed


class _McpResponse(Response):
    """A response that the server writes."""

    def __init__(self, server: Server, body: bytes) -> None:
        super().__init__()
        self._server, self._sent = server, body

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope = {**scope, "headers": list(scope["headers"])}
        headers = MutableHeaders(scope=scope)
        wanted = headers.get("accept", "")
        only_streams = "text/event-stream" in wanted and "application/json" not in wanted
        # So that a plain `curl -d` will do.
        headers["accept"], headers["content-type"] = "application/json, text/event-stream", "application/json"
        unread: list[Message] = [{"type": "http.request", "body": self._sent}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        sessions = StreamableHTTPSessionManager(self._server, json_response=not only_streams, stateless=True)
        async with sessions.run():
            await sessions.handle_request(scope, replay, send)


def answer(server: Server, method: str, body: bytes) -> Response:
    if method != "POST":
        why = "This server keeps no session and opens no stream of its own. POST one request."
        return _error(None, types.INVALID_REQUEST, why, 405, {"Allow": "POST"})
    try:
        message = parsed(body)
    except ValueError as error:
        return _error(None, types.PARSE_ERROR, f"The body is not valid JSON: {error}.", 400)
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        return _error(None, types.INVALID_REQUEST, 'Send one object, with "jsonrpc": "2.0".', 400)
    if "method" in message and "id" in message:
        # The SDK would take the first of these for a notification, and name the cause of none.
        if type(message["id"]) not in (str, int):
            return _error(None, types.INVALID_REQUEST, "A request's id is a text or a whole number.", 400)
        if (kind := (known := _methods(server)).get(str(message["method"]))) is None:
            why = f"There is no such method; the methods are {', '.join(known)}."
            return _error(message["id"], types.METHOD_NOT_FOUND, why, 200)
        try:
            checked(kind, message)
        except Invalid as mistake:
            return _error(message["id"], types.INVALID_PARAMS, f"{mistake}.", 200)
    return _McpResponse(server, json_line(message).encode())


def _methods(server: Server) -> dict[str, Any]:
    kinds: list[Any] = [types.InitializeRequest, *server.request_handlers]
    return {kind.model_fields["method"].default: kind for kind in kinds}


def _error(
    request_id: str | int | None, code: int, why: str, status: int, headers: dict[str, str] | None = None
) -> Response:
    return JSONResponse(
        {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": why}}, status, headers
    )
