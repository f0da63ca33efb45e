"""A2A over JSON-RPC, in versions 1.0 and 0.3. The SDK reads and writes the wire."""

import json
import logging
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

from a2a.server.routes.jsonrpc_dispatcher import JsonRpcDispatcher
from fastapi import Request, Response
from fastapi.responses import JSONResponse
from sse_starlette import EventSourceResponse
from starlette.datastructures import MutableHeaders
from starlette.types import Message

from frontdesk.api.a2a.handler import Handler
from frontdesk.api.a2a.shapes import with_whole_numbers
from frontdesk.api.streams import DRAIN_SECONDS, SLOWEST_READER_SECONDS
from frontdesk.domain.caller import Caller
from frontdesk.domain.text import json_line
from frontdesk.protocols.strict_json import parsed

_SENDS = ("SendMessage", "SendStreamingMessage", "message/send", "message/stream")
_PARSE_ERROR, _INVALID_REQUEST = -32700, -32600

# It logs a traceback, with the caller's words in it, for every bad request. The handler logs real faults.
for _noisy in ("a2a.server", "a2a.compat", "a2a.utils"):
    logging.getLogger(_noisy).setLevel(logging.CRITICAL)


async def answer(request: Request, caller: Caller) -> Response:
    try:
        call = parsed(await request.body())
    except ValueError as error:
        return _error(_PARSE_ERROR, f"The body is not valid JSON: {error}.")
    if not isinstance(call, dict):
        return _error(_INVALID_REQUEST, "Send one JSON-RPC request, as an object.")
    if call.get("method") in _SENDS:
        request.app.state.service.rate_limit.count(request.client.host if request.client else "")
    dispatcher = JsonRpcDispatcher(
        Handler(request, caller), enable_v0_3_compat=True, shutdown_grace_period=DRAIN_SECONDS
    )
    response = await dispatcher.handle_requests(_with_body(request, call))
    if not isinstance(response, EventSourceResponse):
        return JSONResponse(with_whole_numbers(json.loads(bytes(response.body))), response.status_code)
    response.send_timeout = SLOWEST_READER_SECONDS
    response.body_iterator = _mended(response.body_iterator, is_old=call["method"] == "message/stream")
    return response


def _with_body(request: Request, call: dict[str, Any]) -> Request:
    async def receive() -> Message:
        return {"type": "http.request", "body": json.dumps(call).encode()}

    scope = {**request.scope, "headers": list(request.scope["headers"])}
    if version := request.query_params.get("A2A-Version", "").encode("ascii", "replace").decode():
        MutableHeaders(scope=scope).setdefault("a2a-version", version)
    return Request(scope, receive)


async def _mended(events: AsyncIterable[Any], *, is_old: bool) -> AsyncIterator[dict[str, str]]:
    """Keeps each event on one line. In 0.3 a stream's last is `final`; the SDK forgets at a question."""
    async for event in events:
        data = with_whole_numbers(json.loads(event["data"]))
        result = data.get("result", {})
        if is_old and result.get("kind") == "status-update" and result["status"]["state"] == "input-required":
            result["final"] = True
        yield {**event, "data": json_line(data)}


def _error(code: int, why: str) -> Response:
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": why}})
