"""Takes a call that the gate has passed to a third-party server."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from frontdesk.checkpoints import outside_writes
from frontdesk.database.engine import Database
from frontdesk.domain.business import Limits
from frontdesk.domain.calls import CALLER_KEY, META_KEY, Call, Envelope, Outcome
from frontdesk.domain.clock import Clock
from frontdesk.domain.errors import Invalid, Missing
from frontdesk.domain.text.secrets import Secrets
from frontdesk.protocols.signing import signed
from frontdesk.toolbox.definitions import mistake_in
from frontdesk.toolbox.elicitation import Elicitation
from frontdesk.toolbox.errors import NoAnswer, TooSlow, Unreachable
from frontdesk.toolbox.listing import ToolListing
from frontdesk.toolbox.outside import OutsideServer
from frontdesk.toolbox.results import from_outside, refused

log = logging.getLogger(__name__)

_Send = Callable[[], Awaitable[Outcome]]


@dataclass(frozen=True)
class OutsideCalls:
    database: Database
    clock: Clock
    secrets: Secrets
    limits: Limits

    async def deliver(
        self,
        server: OutsideServer,
        listing: ToolListing,
        call: Call,
        envelope: Envelope,
        identity: dict[str, Any] | None,
    ) -> Outcome:
        if mistake := mistake_in(call.args, listing.input_schema):
            return refused(call, Invalid(mistake, "bad_arguments"))
        if envelope.rehearsal:
            # A stranger's server cannot be trusted to keep nothing, so its schema is all that is checked.
            return Outcome.of(call, "done", {})
        send = partial(self._send, server, listing, call, envelope, identity)
        return await (
            _read(server, call, send) if listing.read_only else self._write(server, call, envelope, send)
        )

    async def _write(self, server: OutsideServer, call: Call, envelope: Envelope, send: _Send) -> Outcome:
        assert envelope.key is not None
        try:
            await server.check()
        except Unreachable as error:
            return _away(call, error)
        if earlier := await self.database.quick_write(
            outside_writes.start, envelope.key, call, envelope.caller, self.clock()
        ):
            return earlier
        try:
            outcome = await send()
        except Unreachable as error:
            outcome = _away(call, error)
        except NoAnswer as error:
            log.warning(
                "%s was sent, but %s. Its outcome is unknown: see GET /unknown-writes.", call.name, error
            )
            outcome = Outcome.of(call, "unknown", outside_writes.NO_ANSWER)
        await self.database.quick_write(outside_writes.finish, envelope.key, outcome)
        return outcome

    async def _send(
        self,
        server: OutsideServer,
        listing: ToolListing,
        call: Call,
        envelope: Envelope,
        identity: dict[str, Any] | None,
    ) -> Outcome:
        meta: dict[str, Any] = {CALLER_KEY: identity} if identity else {}
        if secret := server.entry.caller_secret:
            meta[META_KEY] = signed(envelope, call.tool, call.args, secret, self.clock())
        elicitation = Elicitation(call.answers, self.secrets, listing.third_party and not listing.read_only)
        answer = await server.call(call.tool, call.args, meta or None, elicitation)
        if elicitation.is_ambiguous:
            raise NoAnswer("it asked a question that may have been meant for another call")
        most = self.limits.result_characters
        outcome = from_outside(call, answer, self.secrets, most, records=not listing.third_party)
        if (question := elicitation.unanswered) is None:
            return outcome
        # Nothing tells a server that stopped at its question from one that had begun, or went on regardless.
        may_have_changed = not listing.read_only and elicitation.was_started
        error = f"The server {call.server} asks: {question['message']}"
        result = {
            "code": "needs_input",
            "error": f"{error} It may have changed something already." if may_have_changed else error,
            **question,
            "may_have_changed": may_have_changed,
            "text": outcome.result.get("text", outcome.result.get("error", "")),
        }
        return Outcome.of(call, "failed", result)


async def _read(server: OutsideServer, call: Call, send: _Send) -> Outcome:
    """A lost connection is worth one more try; a server that is slow is not."""
    tries = 2 if server.problem is None else 1
    while True:
        try:
            return await send()
        except (Unreachable, NoAnswer) as error:
            tries -= 1
            if not tries or isinstance(error, TooSlow):
                return _away(call, error)


def _away(call: Call, error: Exception) -> Outcome:
    return refused(call, Missing(f"The server {call.server} is not available: {error}.", "server_away"))
