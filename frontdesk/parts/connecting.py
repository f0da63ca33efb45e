"""Connects to the built-in servers and to those of `mcp.json`."""

import asyncio
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager

from domain.business import Business
from domain.text.secrets import Secrets
from frontdesk.folder.data_folder import DataFolder
from frontdesk.folder.mcp_file import read_entries
from mcp_servers.catalog import SERVERS
from mcp_servers.work import Host
from toolbox.built_in import BuiltInServer
from toolbox.definitions import Definition
from toolbox.entries import Entry
from toolbox.outside import OutsideServer
from toolbox.pins import Pins
from toolbox.servers import Servers

START_SECONDS = 15
"""How long a start waits for a slow server. It goes on connecting afterwards."""


def entries_of(folder: DataFolder) -> dict[str, Entry]:
    return read_entries(folder.path / "mcp.json", os.environ)


def secrets_of(folder: DataFolder, entries: Mapping[str, Entry]) -> Secrets:
    return Secrets(
        [*folder.settings.secrets.values, *(each for entry in entries.values() for each in entry.secrets)]
    )


@asynccontextmanager
async def connected(
    folder: DataFolder,
    business: Business,
    entries: Mapping[str, Entry],
    host: Host | None,
    kept: Mapping[str, OutsideServer] | None = None,
) -> AsyncIterator[Servers]:
    """With no host, only the servers of `mcp.json`, and it waits for them as long as for a call.

    `kept` are connections that outlive these settings, which their holder opens and closes.
    """
    pins, secrets = Pins(folder.path / "mcp.lock"), secrets_of(folder, entries)
    await asyncio.to_thread(pins.reload)
    seconds = business.limits.tool_seconds
    own = (
        {}
        if kept
        else {name: OutsideServer(name, entry, seconds, secrets) for name, entry in entries.items()}
    )
    outside = kept or own
    built_in = {
        name: BuiltInServer(name, each.server(host, inside_desk=True))
        for name, each in SERVERS.items()
        if host is not None and name not in outside
    }
    servers = Servers(
        built_in, outside, {name: definitions_of(name) for name in SERVERS if name in outside}, pins, business
    )
    async with AsyncExitStack() as stack:
        stack.push_async_callback(lambda: asyncio.gather(*(each.close() for each in own.values())))
        for server in built_in.values():
            stack.push_async_callback(server.close)
            await server.open()
        if host is not None:
            servers.check_settings()
        for each in outside.values():
            each.seconds = seconds
        wait = min(seconds, START_SECONDS) if host else seconds + 1
        await asyncio.gather(*(each.connect(wait) for each in own.values()))
        yield servers


def definitions_of(server: str) -> dict[str, Definition]:
    return {
        tool.listing.name: Definition(
            description=tool.listing.description or "",
            input_schema=tool.listing.inputSchema,
            annotations={"readOnlyHint": not tool.writes},
        )
        for tool in SERVERS[server].tools
    }
