"""The HTTP side of a built-in server that runs alone: its routes, and whom it lets in."""

from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

import sqlalchemy as sa
from mcp.server.sse import SseServerTransport
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from frontdesk.api.limits import depth
from frontdesk.api.problems import problem
from frontdesk.database.faults import Unavailable
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Unauthenticated
from frontdesk.mcp_servers.serving import Serving
from frontdesk.mcp_servers.work import Host
from frontdesk.protocols.origins import is_loopback, is_welcome
from frontdesk.toolbox import http_endpoint as over_http

PATHS = {"sse": "/sse", "http": "/mcp"}


class McpHttpApp:
    """With no `identify` it asks for no key, and so answers only to the names of this machine."""

    def __init__(
        self,
        serving: Serving,
        host: Host,
        transport: str,
        identify: Callable[[str], Awaitable[Caller]] | None,
    ) -> None:
        self._serving, self._server, self._host = serving, serving.server, host
        self._path, self._identify = PATHS[transport], identify
        self._sse = SseServerTransport("/messages/")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request, path = Request(scope, receive), scope["path"].rstrip("/")
        try:
            response = await self._refusal(request, path) or await self._plain_answer(request, path)
        except Unauthenticated as refusal:
            response = problem(401, str(refusal), refusal.code, {"WWW-Authenticate": "Bearer"})
        except ClientDisconnect:
            return None
        except Unavailable as error:
            response = problem(503, error.public, "unavailable", {"Retry-After": "2"})
        if response is not None:
            await response(scope, receive, send)
        elif path == "/messages":
            await self._sse.handle_post_message(scope, receive, send)
        else:
            async with self._sse.connect_sse(scope, receive, send) as (incoming, outgoing):
                await self._server.run(incoming, outgoing, self._server.create_initialization_options())
        return None

    async def _refusal(self, request: Request, path: str) -> Response | None:
        host = request.headers.get("host", "")
        if not is_welcome(request.headers.get("origin"), host):
            return problem(403, "A web page may not use this server.", "foreign_origin")
        if self._identify is None and not _names_this_machine(host):
            why = "This server answers only as localhost. Behind a proxy, start it with --require-key."
            return problem(421, why, "foreign_host")
        if self._identify is not None and path != "/health":
            scheme, _, key = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not (caller := await self._identify(key.strip())).is_staff:
                raise Unauthenticated("This needs a staff key: `Authorization: Bearer …`.", "no_credential")
            request.scope["user"] = caller
        return None

    async def _plain_answer(self, request: Request, path: str) -> Response | None:
        """None for the two routes of the SSE transport."""
        if path == "/health":
            await self._host.database.read(lambda connection: connection.scalar(sa.select(1)))
            await self._host.database.check_writable()
            return JSONResponse(
                {"status": "ok", "server": self._server.name, "version": self._server.version}
            )
        if path == "/tools":
            tools = self._serving.published_tools()
            return JSONResponse(
                {"tools": [each.model_dump(by_alias=True, exclude_none=True) for each in tools]}
            )
        if path == self._path == "/mcp":
            return await self._within_limits(request)
        if self._path == "/sse" and (request.method, path) in (("GET", "/sse"), ("POST", "/messages")):
            return None
        return problem(404, f"MCP is served at {self._path}; see also /health and /tools.")

    async def _within_limits(self, request: Request) -> Response:
        limits, body = self._host.business.limits, b""
        async for chunk in request.stream():
            if len(body := body + chunk) > limits.body_bytes:
                return problem(413, f"The body is over the limit of {limits.body_bytes} bytes.", "too_large")
        if depth(body) > limits.nesting:
            return problem(422, f"The body is nested more than {limits.nesting} deep.", "too_deep")
        return over_http.answer(self._server, request.method, body)


def _names_this_machine(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
