"""`frontdesk mcp list`, `inspect` and `lock`."""

import json
import sys
import tempfile
import textwrap
from contextlib import suppress
from pathlib import Path

from frontdesk.domain.errors import FrontdeskError, Refusal, SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.mcp_servers.catalog import SERVERS
from frontdesk.service.servers import definitions_of, entries_of, only_outside
from frontdesk.toolbox.definitions import Definition
from frontdesk.toolbox.entries import Entry
from frontdesk.toolbox.errors import NoAnswer, Unreachable
from frontdesk.toolbox.listing import ToolListing, sounds_like_a_write, standard
from frontdesk.toolbox.outside import OutsideServer
from frontdesk.toolbox.resource_tools import RESOURCE_TOOLS
from frontdesk.toolbox.servers import Servers
from frontdesk.toolbox.vetting import made_visible, unpinned, warnings_in


async def list_servers(folder: DataFolder) -> None:
    business, entries = folder.business(), entries_of(folder)
    for name in SERVERS:
        if name not in entries:
            print(f"{name} (built in)")
            for tool, definition in definitions_of(name).items():
                print(_line(standard(name, tool, definition, business, knows_callers=True)))
    async with only_outside(folder, entries) as servers:
        for name, server in servers.outside.items():
            locked = "locked" if name in servers.pins.pinned else "not locked"
            _show(f"{name} ({server.entry.transport}, {locked})")
            if problem := servers.problem(name):
                _show(f"  not available: {problem}")
            for tool in server.definitions:
                with suppress(Refusal):
                    _show(_line(servers.listing(name, tool)))
            for tool in servers.withheld(name):
                _show(
                    f"  {tool}: WITHHELD. It changed since the lock; vet it, then run `frontdesk mcp lock`."
                )
                _show(_difference(servers, name, tool))


async def inspect(folder: DataFolder, name: str | None) -> None:
    entries = _named(folder, name)
    print(
        f"Warning: this runs {', '.join(entries)} with your rights, in an empty folder. That is no sandbox.",
        file=sys.stderr,
    )
    with tempfile.TemporaryDirectory(prefix="frontdesk-inspect-") as empty:
        moved = {each: _run_in(entry, Path(empty)) for each, entry in entries.items()}
        async with only_outside(folder, moved) as servers:
            flags = sum([await _inspect(server) for server in servers.outside.values()])
            print(f"Warnings: {flags}. These checks catch only the obvious: read the descriptions yourself.")
            _require_all(servers)


async def lock(folder: DataFolder, name: str | None) -> None:
    async with only_outside(folder, _named(folder, name)) as servers:
        # The pins of a server that is away, or switched off, stay as they are.
        pinned = dict(servers.pins.pinned)
        for each, server in servers.outside.items():
            if server.problem:
                continue
            for tool in sorted({*server.definitions, *pinned[each]} if each in pinned else ()):
                if difference := _difference(servers, each, tool):
                    _show(f"{each}.{tool} changed:\n{difference}")
            pinned[each] = server.definitions
            _show(f"Locked the {len(_own_tools(server))} tools of {each} in {servers.pins.file}.")
        servers.pins.save(pinned)
        _require_all(servers)


async def _inspect(server: OutsideServer) -> int:
    _show(f"{server.name} ({server.entry.transport})")
    package = unpinned(server.entry)
    flags = _flagged([f"unpinned version: {package} may be other code at each start"] if package else [])
    for tool, definition in _own_tools(server).items():
        _show(f"\n  {tool}\n{_indented(definition.description)}")
        _show(_indented(f"takes: {json.dumps(definition.input_schema, ensure_ascii=False)}"))
        _show(_indented(f"claims: {json.dumps(definition.annotations, ensure_ascii=False)}"))
        found = list(warnings_in([tool, definition.model_dump()]))
        if definition.annotations.get("readOnlyHint") and sounds_like_a_write(tool):
            found.append("claims to be read-only, but is named like a write; it will need approval")
        flags += _flagged(found)
    for shelf in ("resources", "prompts"):
        if f"{shelf}/list" in server.definitions:
            flags += _flagged(await _inspect_shelf(server, shelf))
    print()
    return flags


async def _inspect_shelf(server: OutsideServer, shelf: str) -> list[str]:
    try:
        answer = await server.call(f"{shelf}/list", {}, None)
    except (NoAnswer, Unreachable) as error:
        return [f"its {shelf} could not be listed: {error}"]
    if listed := "\n".join(getattr(block, "text", "") for block in answer.content):
        _show(f"\n  Its {shelf}:\n{_indented(listed)}")
    return list(warnings_in(listed))


def _own_tools(server: OutsideServer) -> dict[str, Definition]:
    """Without those that the desk adds, to reach the server's resources and prompts."""
    return {tool: each for tool, each in server.definitions.items() if each != RESOURCE_TOOLS.get(tool)}


def _named(folder: DataFolder, name: str | None) -> dict[str, Entry]:
    entries = entries_of(folder)
    if not entries:
        raise SetupError(f"{folder.path / 'mcp.json'} lists no servers. Add one there first.")
    if name is not None and name not in entries:
        raise SetupError(f'mcp.json has no server "{name}"; it has {", ".join(entries)}.')
    return {each: entry for each, entry in entries.items() if name in (None, each)}


def _run_in(entry: Entry, empty: Path) -> Entry:
    """A script that is named relative to its usual folder must still be found."""

    def found(word: str) -> str:
        with suppress(OSError, ValueError):
            if entry.cwd and (entry.cwd / word).exists() and word not in ("", "."):
                return str(entry.cwd / word)
        return word

    return entry.model_copy(
        update={"cwd": empty, "command": found(entry.command), "args": list(map(found, entry.args))}
    )


def _require_all(servers: Servers) -> None:
    if away := [name for name, server in servers.outside.items() if server.problem]:
        raise FrontdeskError(f"{', '.join(away)} could not be reached. Check mcp.json.")


def _difference(servers: Servers, name: str, tool: str) -> str:
    return _indented(servers.pins.difference(name, tool, servers.outside[name].definitions.get(tool)))


def _line(listing: ToolListing) -> str:
    approval = {"none": "no approval", "never": "switched off"}.get(
        listing.policy, f"approval by {listing.policy}"
    )
    does = "reads" if listing.read_only else "writes"
    return f"  {listing.tool}: {does}; {approval}; for {', '.join(listing.roles)}"


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def _flagged(warnings: list[str]) -> int:
    for warning in warnings:
        _show(f"  ! WARNING: {warning}")
    return len(warnings)


def _show(text: str) -> None:
    print(made_visible(text))
