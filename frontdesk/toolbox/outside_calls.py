"""Takes a call that the gate has passed to a third-party server."""

import logging
from dataclasses import dataclass

import jsonschema
from referencing import Registry

from frontdesk.checkpoints import outside_writes
from frontdesk.database.engine import Database
from frontdesk.domain.business import Limits
from frontdesk.domain.calls import META_KEY, Call, Envelope, Outcome
from frontdesk.domain.clock import Clock
from frontdesk.domain.errors import Invalid, Missing
from frontdesk.domain.text.secrets import Secrets
from frontdesk.protocols.signing import signed
from frontdesk.toolbox.faults import NoAnswer, TooSlow, Unreachable
from frontdesk.toolbox.listing import ToolListing
from frontdesk.toolbox.outside import OutsideServer
from frontdesk.toolbox.results import from_outside, refused

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Courier:
    database: Database
    clock: Clock
    secrets: Secrets
    limits: Limits

    async def deliver(
        self, server: OutsideServer, listing: ToolListing, call: Call, envelope: Envelope
    ) -> Outcome:
        if mistake := _mistake(listing, call):
            return refused(call, Invalid(mistake, "bad_arguments"))
        if envelope.rehearsal:
            # A stranger's server cannot be trusted to keep nothing, so its schema is all that is checked.
            return Outcome.of(call, "done", {})
        if listing.read_only:
            return await self._read(server, listing, call, envelope)
        assert envelope.key is not None
        return await self._write(server, listing, call, envelope, envelope.key)

    async def _read(
        self, server: OutsideServer, listing: ToolListing, call: Call, envelope: Envelope
    ) -> Outcome:
        """A lost connection is worth one more try; a server that is slow is not."""
        tries = 2 if server.problem is None else 1
        while True:
            try:
                return await self._send(server, listing, call, envelope)
            except (Unreachable, NoAnswer) as error:
                tries -= 1
                if not tries or isinstance(error, TooSlow):
                    return _away(call, error)

    async def _write(
        self, server: OutsideServer, listing: ToolListing, call: Call, envelope: Envelope, key: str
    ) -> Outcome:
        try:
            await server.check()
        except Unreachable as error:
            return _away(call, error)
        if earlier := await self.database.write(
            outside_writes.start, key, call, envelope.caller, self.clock()
        ):
            return earlier
        try:
            outcome = await self._send(server, listing, call, envelope)
        except Unreachable as error:
            outcome = _away(call, error)
        except NoAnswer as error:
            log.warning(
                "%s was sent, but %s. Its outcome is unknown: see GET /unknown-writes.", call.name, error
            )
            outcome = Outcome.of(call, "unknown", outside_writes.NO_ANSWER)
        await self.database.write(outside_writes.finish, key, outcome)
        return outcome

    async def _send(
        self, server: OutsideServer, listing: ToolListing, call: Call, envelope: Envelope
    ) -> Outcome:
        secret = server.entry.caller_secret
        meta = {META_KEY: signed(envelope, call.tool, call.args, secret, self.clock())} if secret else None
        answer = await server.call(call.tool, call.args, meta)
        most = self.limits.result_characters
        return from_outside(call, answer, self.secrets, most, records=not listing.third_party)


def _away(call: Call, error: Exception) -> Outcome:
    return refused(call, Missing(f"The server {call.server} is not available: {error}.", "server_away"))


def _mistake(listing: ToolListing, call: Call) -> str | None:
    schema = listing.input_schema
    try:
        # An empty registry, so that a `$ref` in the schema is never fetched.
        checker = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)(
            schema, registry=Registry()
        )
        error = jsonschema.exceptions.best_match(checker.iter_errors(call.args))
    except Exception:  # A broken schema can make the checker raise anything, and is the server's own affair.
        return None
    return (
        None if error is None else f"{'.'.join(map(str, error.path)) or 'arguments'}: {error.message[:300]}"
    )
