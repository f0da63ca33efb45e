"""What every door to the desk calls: say something, decide an approval, cancel, read or erase a thread."""

import asyncio
from typing import Any, Literal

import sqlalchemy as sa

from checkpoints import approvals, threads, turns
from checkpoints.feed import Feed
from checkpoints.records import Decision, Receipt, Thread, TurnResult
from database.presence import announce
from database.scrubbing import scrub
from domain.caller import Caller
from domain.errors import Conflict, Invalid
from domain.text import storable
from graph.attempt import abandon
from graph.runner import CANCELLED, Runner
from nodes.turn import Services


class Desk:
    def __init__(self, services: Services) -> None:
        self.services, self._secrets = services, services.secrets
        self.feed = Feed(services.database)
        self.runner = Runner(services, self.feed)
        self._database, self._clock = services.database, services.clock

    async def say(
        self, caller: Caller, message: str, thread_id: str | None = None, retry_key: str | None = None
    ) -> Receipt:
        """Returns once the message is stored. From then on it will be answered, whatever happens."""
        limits, message = self.services.business.limits, self._secrets.hide(storable(message)).strip()
        if not message:
            raise Invalid("The message is empty.", "empty_message")
        if len(message) > limits.message_characters:
            raise Invalid(
                f"The message has {len(message)} characters; the limit is {limits.message_characters}.",
                "message_too_long",
            )
        receipt = await self._database.write(
            turns.accept, caller, thread_id, message, retry_key, limits.queued_turns, self._clock()
        )
        self.runner.kick(receipt.thread_id)
        return receipt

    async def decide(
        self,
        caller: Caller,
        thread_id: str,
        approval_id: str,
        decision: Literal["approve", "edit", "reject"],
        args: dict[str, Any] | None = None,
        reason: str | None = None,
    ) -> Receipt:
        edits = storable(args) or None
        approval = await self._database.read(approvals.to_decide, caller, thread_id, approval_id)
        if (decision == "edit") != bool(edits):
            raise Invalid('The decision "edit" needs `args`, and no other decision takes them.', "bad_edit")
        if edits and approval.status == "pending" and approval.expires_at > self._clock():
            await self.services.gate.check_edit(approval, edits)
        made = Decision(
            status="rejected" if decision == "reject" else "approved",
            edits=edits,
            reason=self._secrets.hide(storable(reason or "")) or None,
        )
        receipt = await self._database.write(
            approvals.decide, caller, thread_id, approval_id, made, self._clock()
        )
        self.runner.kick(thread_id)
        return receipt

    async def cancel(self, caller: Caller, thread_id: str) -> TurnResult:
        def cancel(connection: sa.Connection) -> TurnResult:
            threads.find(connection, caller, thread_id, to_change=True)
            turn = turns.head(connection, thread_id)
            if turn is None:
                raise Conflict("No turn is running on this thread.", "idle")
            if turn.approval_id is not None:
                raise Conflict("This turn carries out a decision, so it cannot be cancelled.", "deciding")
            announce(connection, CANCELLED + turn.id)
            return abandon(connection, thread_id, turn.id, turn.number, "cancelled", self._clock())

        result = await self._database.write(cancel)
        self.runner.hear(CANCELLED + result.turn_id)
        self.runner.kick(thread_id)
        return result

    async def thread(self, caller: Caller, thread_id: str) -> Thread:
        def whole(connection: sa.Connection) -> Thread:
            return Thread(
                **dict(threads.summary(connection, caller, thread_id, now := self._clock())),
                messages=threads.transcript(connection, thread_id),
                approvals=approvals.pending(connection, thread_id, now),
            )

        return await self._database.read(whole)

    async def erase(self, caller: Caller, thread_id: str) -> None:
        def erase(connection: sa.Connection) -> None:
            threads.find(connection, caller, thread_id, to_change=True)
            withdrawn = Decision(status="withdrawn", by=threads.acting_as(caller, thread_id))
            for approval in approvals.pending(connection, thread_id, now := self._clock()):
                approvals.settle(connection, approval.id, withdrawn, "", now)
            threads.delete(connection, thread_id)

        await self._database.write(erase)
        self.feed.wake(thread_id)
        await asyncio.to_thread(scrub, self._database, rewrite=False)
