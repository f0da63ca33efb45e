"""`frontdesk mcp serve`: one built-in server alone. It serves whoever it lets in as staff."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing, suppress
from functools import partial
from typing import Any

from mcp.server.stdio import stdio_server

from frontdesk.access.keys import signing_secret
from frontdesk.checkpoints.approvals import audit_direct
from frontdesk.cli.init import start_if_new
from frontdesk.database.presence import new_process_id, present
from frontdesk.domain.business import Business
from frontdesk.domain.caller import OWNER
from frontdesk.domain.clock import system_clock
from frontdesk.domain.errors import SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.mcp_servers.catalog import SERVERS
from frontdesk.mcp_servers.rooms import set_rooms
from frontdesk.mcp_servers.serving import Serving
from frontdesk.mcp_servers.work import Host
from frontdesk.protocols.origins import is_loopback
from frontdesk.service.host import host_of, library_of
from frontdesk.service.http_server import Listener, address_of, claim_port
from frontdesk.service.readers import embedded
from frontdesk.settings import revealed


async def serve_alone(
    folder: DataFolder, name: str, transport: str, port: int, address: str, require_key: bool = False
) -> None:
    if name not in SERVERS:
        raise SetupError(f'There is no built-in server "{name}"; they are {", ".join(SERVERS)}.')
    reaches_out = not is_loopback(address)
    if transport == "stdio" and (reaches_out or require_key):
        raise SetupError("--host and --require-key are for a port. Add --transport http.")
    if reaches_out and not revealed(folder.settings.staff_key):
        raise SetupError(
            f"Anyone who can reach {address} could read and change the business's data. "
            "Set FRONTDESK_STAFF_KEY to the key that clients must send, or leave out --host."
        )
    start_if_new(folder)
    business, secret = folder.business(), revealed(folder.settings.caller_secret)
    async with AsyncExitStack() as stack:
        database = stack.enter_context(folder.database())
        # So that a restore or a move knows that the database is in use.
        await stack.enter_async_context(present(database, new_process_id(), lambda notice: None))
        library = await stack.enter_async_context(library_of(folder).watching()) if name == "docs" else None

        async def host_for(business: Business) -> Host:
            host = host_of(folder.settings, database, business, system_clock, embedded(business), library)
            await database.write(lambda connection: set_rooms(host.work(connection, OWNER)))
            return host

        host = await host_for(business)
        # A desk that signs its calls has audited them itself.
        serving = Serving(
            SERVERS[name], host, inside_desk=False, secret=secret, audit=None if secret else audit_direct
        )
        _follow_settings(serving, folder, host_for)
        if transport == "stdio":
            async with stdio_server() as (incoming, outgoing):
                await serving.server.run(incoming, outgoing, serving.server.create_initialization_options())
            return
        # Only now, so that a client that starts this as its child waits for no web framework.
        from frontdesk.access.credentials import Credentials
        from frontdesk.service.mcp_http import PATHS, McpHttpApp

        identify = None
        if reaches_out or require_key:
            signs = await database.write(signing_secret)
            identify = Credentials(database, system_clock, signs, folder.staff_key()).caller
        claimed = stack.enter_context(closing(claim_port(address, port)))
        listener = Listener(McpHttpApp(serving, host, transport, identify), claimed)
        note = ", to clients with a staff key" if identify else ""
        print(f"Serving MCP at {address_of(claimed)}{PATHS[transport]}{note}", file=sys.stderr, flush=True)
        await listener.until_stopped()


def _follow_settings(
    serving: Serving, folder: DataFolder, host_for: Callable[[Business], Awaitable[Host]]
) -> None:
    """Each request is answered by `frontdesk.toml` as it then is, or by the last one that was valid."""

    async def answer(handler: Callable[[Any], Awaitable[Any]], request: Any) -> Any:
        with suppress(SetupError):
            if (business := await asyncio.to_thread(folder.changed_business)) != serving.host.business:
                serving.host = await host_for(business)
        return await handler(request)

    for kind, handler in serving.server.request_handlers.items():
        serving.server.request_handlers[kind] = partial(answer, handler)
