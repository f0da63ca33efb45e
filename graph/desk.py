"""What every protocol and command calls: say something, decide, cancel; read, take over or erase a thread."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Literal

import sqlalchemy as sa

from frontdesk.checkpoints import approvals, deletion, handover, threads, traces, turns
from frontdesk.checkpoints.feed import Feed
from frontdesk.checkpoints.records import (
    ApprovalRow,
    Decision,
    Message,
    Receipt,
    Thread,
    ThreadSummary,
    TurnResult,
)
from frontdesk.checkpoints.saver import Slot
from frontdesk.database.presence import announce
from frontdesk.database.scrubbing import scrub
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict, Invalid
from frontdesk.domain.text import storable
from frontdesk.graph.attempt import abandon
from frontdesk.graph.observing import Observer
from frontdesk.graph.runner import CANCELLED, Runner
from frontdesk.graph.trace import Trace, trace_of
from frontdesk.nodes.edits import Edited, rehearse_edit
from frontdesk.services import Services

Also = Callable[[sa.Connection, Receipt], None]
"""A protocol's own change, made in the transaction that stores the turn."""


class Desk:
    def __init__(self, services: Services, observers: Sequence[Observer] = ()) -> None:
        self.services, self._secrets = services, services.secrets
        self.feed = Feed(services.database)
        self.runner = Runner(services, self.feed, observers)
        self._database, self._clock = services.database, services.clock

    async def say(
        self,
        caller: Caller,
        message: str,
        thread_id: str | None = None,
        retry_key: str | None = None,
        location: str | None = None,
        *,
        network: str | None = None,
        also: Also | None = None,
    ) -> Receipt:
        """Returns once the message is stored. From then on it will be answered, whatever happens."""
        business, message = self.services.business, self.checked(message)
        business.check_location(location)
        most = business.limits.queued_turns
        return await self._queue(
            lambda db: turns.accept(
                db, caller, thread_id, message, retry_key, most, self._clock(), location, network
            ),
            also,
        )

    async def decide(
        self,
        caller: Caller,
        thread_id: str,
        approval_id: str,
        decision: Literal["approve", "edit", "reject"],
        args: dict[str, Any] | None = None,
        reason: str | None = None,
        *,
        also: Also | None = None,
    ) -> Receipt:
        edits, summary = storable(args) or None, None
        if edits or decision == "edit":
            await self._to_decide(caller, thread_id, approval_id)
            if not edits or decision != "edit":
                raise Invalid(
                    'The decision "edit" needs `args`, and no other decision takes them.', "bad_edit"
                )
            try:
                summary = (await self.rehearse(caller, thread_id, approval_id, edits)).summary
            except (Conflict, Invalid):
                # A repeat of the same edit clashes with its own booking, and is owed the first one's result.
                if (await self._to_decide(caller, thread_id, approval_id)).waits(self._clock()):
                    raise
        made = Decision(
            status="rejected" if decision == "reject" else "approved",
            edits=edits,
            summary=summary,
            reason=self._secrets.hide(storable(reason or "")) or None,
        )
        return await self._queue(
            lambda db: approvals.decide(db, caller, thread_id, approval_id, made, self._clock()), also
        )

    async def rehearse(
        self, caller: Caller, thread_id: str, approval_id: str, args: dict[str, Any]
    ) -> Edited:
        """What an edit would do. Nothing is decided or kept."""
        approval = await self._to_decide(caller, thread_id, approval_id)
        if not approval.waits(self._clock()):
            raise approvals.too_late(approval)
        stored = await self._database.quick_read(turns.checkpoint, thread_id)
        language = Slot.load(stored).values.get("language") if stored else None
        return await rehearse_edit(self.services, approval, storable(args), language)

    async def cancel(self, caller: Caller, thread_id: str, turn_id: str | None = None) -> TurnResult:
        """That turn, or whichever is running."""

        def cancel(connection: sa.Connection) -> TurnResult:
            threads.find(connection, caller, thread_id, to_change=True)
            turn = turns.head(connection, thread_id)
            if turn_id and (turn := turns.unfinished_one(connection, thread_id, turn_id)) is None:
                raise Conflict("That turn has already finished.", "idle")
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

    async def trace(self, staff: Caller, thread_id: str, last: int) -> Trace:
        await self._database.read(threads.find, staff, thread_id)
        return trace_of(thread_id, await self._database.read(traces.runs, thread_id, last))

    async def take_over(self, staff: Caller, thread_id: str) -> ThreadSummary:
        await self._database.write(handover.take_over, staff, thread_id, self._clock())
        return await self._changed(staff, thread_id)

    async def hand_back(self, staff: Caller, thread_id: str) -> ThreadSummary:
        await self._database.write(handover.hand_back, staff, thread_id, self._clock())
        return await self._changed(staff, thread_id)

    async def dismiss(self, staff: Caller, thread_id: str) -> ThreadSummary:
        await self._database.write(handover.dismiss, staff, thread_id, self._clock())
        return await self._changed(staff, thread_id)

    async def reply(self, staff: Caller, thread_id: str, text: str, retry_key: str | None = None) -> Message:
        text = self.checked(text)
        message = await self._database.write(handover.reply, staff, thread_id, text, retry_key, self._clock())
        self.feed.wake(thread_id)
        return message

    async def erase(self, caller: Caller, thread_id: str) -> None:
        await self._database.write(deletion.delete_on_request, caller, thread_id, self._clock())
        self.feed.wake(thread_id)
        await asyncio.to_thread(scrub, self._database, rewrite=False)

    async def _to_decide(self, caller: Caller, thread_id: str, approval_id: str) -> ApprovalRow:
        return (await self._database.quick_read(approvals.to_decide, caller, thread_id, approval_id))[1]

    async def _queue(self, store: Callable[[sa.Connection], Receipt], also: Also | None) -> Receipt:
        def both(connection: sa.Connection) -> Receipt:
            receipt = store(connection)
            if also is not None:
                also(connection, receipt)
            return receipt

        receipt = await self._database.quick_write(both)
        self.runner.kick(receipt.thread_id)
        return receipt

    async def _changed(self, caller: Caller, thread_id: str) -> ThreadSummary:
        self.feed.wake(thread_id)
        return await self._database.read(threads.summary, caller, thread_id, self._clock())

    def checked(self, message: str) -> str:
        most = self.services.business.limits.message_characters
        message = self._secrets.hide(storable(message)).strip()
        if not message:
            raise Invalid("The message is empty.", "empty_message")
        if len(message) > most:
            raise Invalid(
                f"The message has {len(message)} characters; the limit is {most}.", "message_too_long"
            )
        return message
