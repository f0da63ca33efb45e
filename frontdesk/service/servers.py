"""Connects to the built-in servers and to those of `mcp.json`."""

import asyncio
import os
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager

from frontdesk.domain.business import Business
from frontdesk.domain.errors import SetupError
from frontdesk.domain.text.secrets import Secrets
from frontdesk.folder.data_folder import DataFolder
from frontdesk.folder.mcp_file import read_entries
from frontdesk.mcp_servers.catalog import SERVERS
from frontdesk.mcp_servers.serving import Serving
from frontdesk.mcp_servers.work import Host
from frontdesk.toolbox.built_in import BuiltInServer
from frontdesk.toolbox.definitions import Definition
from frontdesk.toolbox.entries import Entry
from frontdesk.toolbox.lock_file import Pins
from frontdesk.toolbox.outside import OutsideServer
from frontdesk.toolbox.servers import Servers


def entries_of(folder: DataFolder) -> dict[str, Entry]:
    return read_entries(folder.path / "mcp.json", os.environ)


def secrets_of(folder: DataFolder, entries: Mapping[str, Entry]) -> Secrets:
    return Secrets(
        [*folder.settings.secrets.values, *(each for entry in entries.values() for each in entry.secrets)]
    )


@asynccontextmanager
async def open_outside(
    entries: Mapping[str, Entry], business: Business, secrets: Secrets, wait: float
) -> AsyncIterator[dict[str, OutsideServer]]:
    """A server that is not there after `wait` seconds goes on connecting."""
    seconds = business.limits.tool_seconds
    outside = {name: OutsideServer(name, entry, seconds, secrets) for name, entry in entries.items()}
    try:
        await asyncio.gather(*(each.connect(wait) for each in outside.values()))
        yield outside
    finally:
        await asyncio.gather(*(each.close() for each in outside.values()))


@asynccontextmanager
async def open_servers(
    folder: DataFolder, host: Host, outside: Mapping[str, OutsideServer]
) -> AsyncIterator[Servers]:
    """Adds the built-in servers to `outside`, whose connections outlive these settings."""
    check_server_names(host.business, outside)
    built_in = {
        name: BuiltInServer(name, Serving(each, host, inside_desk=True).server)
        for name, each in SERVERS.items()
        if name not in outside
    }
    servers = await _servers(folder, host.business, built_in, outside)
    async with AsyncExitStack() as stack:
        for server in built_in.values():
            stack.push_async_callback(server.close)
            await server.open()
        for each in outside.values():
            each.seconds = host.business.limits.tool_seconds
        yield servers


@asynccontextmanager
async def only_outside(folder: DataFolder, entries: Mapping[str, Entry]) -> AsyncIterator[Servers]:
    """For a command that looks at the servers of `mcp.json`. It waits for them as long as for a call."""
    business = folder.business()
    wait = business.limits.tool_seconds + 1
    async with open_outside(entries, business, secrets_of(folder, entries), wait) as outside:
        yield await _servers(folder, business, {}, outside)


def check_server_names(business: Business, outside: Collection[str]) -> None:
    """A policy under a misspelt name would silently leave its tool as open as it was."""
    known = dict.fromkeys([*SERVERS, *outside])
    for section, named in (("policies", business.policies), ("servers", business.servers)):
        if unknown := set(named).difference(known):
            raise SetupError(
                f'frontdesk.toml: {section} names "{min(unknown)}", but the servers are {", ".join(known)}.'
            )
    for server in sorted(set(business.policies).difference(outside)):
        tools = definitions_of(server)
        if unknown := set(business.policies[server]).difference(tools):
            raise SetupError(
                f'frontdesk.toml: policies names "{server}.{min(unknown)}", '
                f"but its tools are {', '.join(tools)}."
            )


def definitions_of(server: str) -> dict[str, Definition]:
    return {
        tool.listing.name: Definition(
            description=tool.listing.description or "",
            input_schema=tool.listing.inputSchema,
            annotations={"readOnlyHint": not tool.writes},
        )
        for tool in SERVERS[server].tools
    }


async def _servers(
    folder: DataFolder,
    business: Business,
    built_in: Mapping[str, BuiltInServer],
    outside: Mapping[str, OutsideServer],
) -> Servers:
    pins = Pins(folder.path / "mcp.lock")
    await asyncio.to_thread(pins.reload)
    replaced = {name: definitions_of(name) for name in SERVERS if name in outside}
    return Servers(built_in, outside, replaced, pins, business)
