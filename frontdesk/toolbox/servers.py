"""All the servers that the desk is connected to, and which of their tools are on offer just now."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from frontdesk.domain.business import Business
from frontdesk.domain.errors import Forbidden, Missing, Refusal, SetupError
from frontdesk.toolbox.built_in import BuiltInServer
from frontdesk.toolbox.definitions import Definition
from frontdesk.toolbox.listing import ToolListing, standard, third_party
from frontdesk.toolbox.lock_file import Pins
from frontdesk.toolbox.outside import OutsideServer
from frontdesk.toolbox.rules import ESSENTIAL

_SHORT_WAIT_SECONDS = 5


@dataclass(frozen=True)
class _Offer:
    """What follows from a server's definitions. Every turn asks, and they seldom change."""

    definitions: Mapping[str, Definition]
    listings: dict[str, ToolListing]
    mismatch: str | None = None


@dataclass(frozen=True)
class Servers:
    built_in: Mapping[str, BuiltInServer]
    outside: Mapping[str, OutsideServer]
    replaced: Mapping[str, Mapping[str, Definition]]
    """The built-in definitions of each server whose name an outside one has taken."""
    pins: Pins
    business: Business
    _offers: dict[str, _Offer] = field(default_factory=dict, init=False)

    async def refresh(self, only: str | None = None) -> None:
        """Reconnects what is away. With no server named, it does not wait long for a slow one."""
        if wanted := [server for name, server in self.outside.items() if only in (None, name)]:
            with suppress(SetupError, OSError):
                await asyncio.to_thread(self.pins.reload)
            seconds = None if only else _SHORT_WAIT_SECONDS
            await asyncio.gather(*(each.connect(seconds) for each in wanted if not each.is_connected))

    def listing(self, server: str, tool: str) -> ToolListing:
        if server in self.built_in and tool in self.built_in[server].definitions:
            return self._offer(self.built_in[server]).listings[tool]
        outside = self.outside.get(server)
        if outside and (
            problem := self._offer(outside).mismatch or (not outside.definitions and outside.problem)
        ):
            raise Missing(f"The server {server} is not available: {problem}.", "server_away")
        if outside is None or (definition := outside.definitions.get(tool)) is None:
            raise Missing(f'There is no tool "{server}.{tool}".', "unknown_tool")
        if not self.pins.allows(server, tool, definition):
            raise Forbidden(
                f"{server}.{tool} has changed since it was locked, so it is withheld.", "withheld"
            )
        return self._offer(outside).listings[tool]

    def listings(self) -> Iterator[ToolListing]:
        servers: list[BuiltInServer | OutsideServer] = [*self.built_in.values(), *self.outside.values()]
        for server in servers:
            for tool in server.definitions:
                with suppress(Refusal):
                    yield self.listing(server.name, tool)

    def withheld(self, server: str) -> list[str]:
        definitions = self.outside[server].definitions.items()
        return [tool for tool, definition in definitions if not self.pins.allows(server, tool, definition)]

    def problem(self, server: str) -> str | None:
        return self.outside[server].problem or self._offer(self.outside[server]).mismatch

    def problems(self) -> Iterator[str]:
        return filter(None, map(self.trouble_with, self.outside))

    def trouble_with(self, name: str) -> str | None:
        if problem := self.problem(name):
            return f"MCP server {name} is not available: {problem}."
        if withheld := self.withheld(name):
            return f"MCP server {name} has changed since it was locked. Tools withheld: {len(withheld)}."
        if unknown := set(self.business.policies.get(name, ())) - set(self.outside[name].definitions):
            return f"frontdesk.toml has a policy for {name}.{min(unknown)}, which is no tool."
        return None

    def _offer(self, server: BuiltInServer | OutsideServer) -> _Offer:
        offer = self._offers.get(server.name)
        if offer is None or offer.definitions is not server.definitions:
            listings = {tool: self._listed(server, tool) for tool in server.definitions}
            mismatch = self._mismatch(server) if isinstance(server, OutsideServer) else None
            offer = self._offers[server.name] = _Offer(server.definitions, listings, mismatch)
        return offer

    def _listed(self, server: BuiltInServer | OutsideServer, tool: str) -> ToolListing:
        name, definition = server.name, server.definitions[tool]
        if isinstance(server, BuiltInServer):
            return standard(name, tool, definition, self.business, knows_callers=True)
        if built_in := self.replaced.get(name, {}).get(tool):
            knows_callers = server.entry.caller_secret is not None
            listing = standard(name, tool, built_in, self.business, knows_callers=knows_callers)
            return listing.model_copy(update={"input_schema": definition.input_schema})
        return third_party(name, tool, definition, self.business, remote=server.entry.transport != "stdio")

    def _mismatch(self, server: OutsideServer) -> str | None:
        """Why it cannot stand in for the built-in server of its name."""
        if not server.definitions:
            return None
        for tool, built_in in self.replaced.get(server.name, {}).items():
            theirs = server.definitions.get(tool)
            if theirs is None and tool in ESSENTIAL[server.name]:
                return f"to replace the built-in one, it needs the tool {tool}"
            if theirs is not None and (wrong := _differing_argument(built_in, theirs)):
                return f"its {tool} differs from the built-in one in the argument {wrong}"
        return None


def _differing_argument(ours: Definition, theirs: Definition) -> str | None:
    for name in [*ours.required, *theirs.required]:
        if name not in ours.required or name not in theirs.parameters:
            return name
        kinds = [
            each.get("type")
            for each in (ours.parameters[name], theirs.parameters[name])
            if isinstance(each, dict)
        ]
        if all(isinstance(kind, str) for kind in kinds) and len(set(kinds)) > 1:
            return name
    return None
