"""`frontdesk mcp serve`: one built-in server alone. It serves whoever reaches it as staff."""

import sys
from contextlib import AsyncExitStack, closing

from mcp.server.lowlevel import Server
from mcp.server.sse import SseServerTransport
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from database.presence import new_process_id, present
from domain.caller import OWNER
from domain.clock import system_clock
from domain.errors import SetupError
from frontdesk.commands.folder import start_if_new
from frontdesk.data_folder import DataFolder
from frontdesk.hearing import embedded
from frontdesk.library import library_of
from frontdesk.listening import Listener, address_of, claim_port
from frontdesk.settings import revealed
from mcp_servers.catalog import SERVERS
from mcp_servers.rooms import set_rooms
from mcp_servers.work import Host

# A web page must not be able to reach it through the owner's browser.
_THIS_MACHINE_ONLY = TransportSecuritySettings(
    allowed_hosts=["127.0.0.1:*", "localhost:*"], allowed_origins=["http://127.0.0.1:*", "http://localhost:*"]
)


async def serve_alone(folder: DataFolder, name: str, transport: str, port: int) -> None:
    if name not in SERVERS:
        raise SetupError(f'There is no built-in server "{name}"; they are {", ".join(SERVERS)}.')
    start_if_new(folder)
    business = folder.business()
    async with AsyncExitStack() as stack:
        database = stack.enter_context(folder.database())
        # So that a restore or a move knows that the database is in use.
        await stack.enter_async_context(present(database, new_process_id(), lambda notice: None))
        library = await stack.enter_async_context(library_of(folder).watching()) if name == "docs" else None
        host = Host(database, business, system_clock, embedded(business).opinion, library)
        await database.write(lambda connection: set_rooms(host.work(connection, OWNER)))
        server = SERVERS[name].server(
            host, inside_desk=False, caller_secret=revealed(folder.settings.caller_secret)
        )
        if transport == "stdio":
            async with stdio_server() as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
        elif transport == "sse":
            await _listen(_over_sse(server), port, "/sse")
        else:
            sessions = StreamableHTTPSessionManager(
                server, stateless=True, security_settings=_THIS_MACHINE_ONLY
            )
            async with sessions.run():
                await _listen(_routed({"/mcp": sessions.handle_request}), port, "/mcp")


async def _listen(app: ASGIApp, port: int, path: str) -> None:
    with closing(claim_port("127.0.0.1", port)) as claimed:
        listener = Listener(app, claimed)
        print(f"Serving MCP at {address_of(claimed)}{path}", file=sys.stderr, flush=True)
        await listener.until_stopped()


def _over_sse(server: Server) -> ASGIApp:
    transport = SseServerTransport("/messages/", _THIS_MACHINE_ONLY)

    async def connect(scope: Scope, receive: Receive, send: Send) -> None:
        async with transport.connect_sse(scope, receive, send) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    return _routed({"/sse": connect, "/messages": transport.handle_post_message})


def _routed(routes: dict[str, ASGIApp]) -> ASGIApp:
    not_found = PlainTextResponse(f"MCP is served at {next(iter(routes))}.", 404)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await routes.get(scope["path"].rstrip("/"), not_found)(scope, receive, send)

    return app
