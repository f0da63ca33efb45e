"""Takes each stored turn from accepted to finished, apart from any connection."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from frontdesk.checkpoints import approvals, handover, turns
from frontdesk.checkpoints.feed import Feed
from frontdesk.checkpoints.saver import TurnSaver
from frontdesk.checkpoints.turns import Claim, Superseded
from frontdesk.database.faults import Unavailable
from frontdesk.database.presence import new_process_id, present
from frontdesk.graph.attempt import Attempt, abandon, turn_in_context
from frontdesk.graph.observing import Observer
from frontdesk.graph.wiring import build_graph
from frontdesk.nodes.turn import Turn
from frontdesk.services import Services

log = logging.getLogger(__name__)

CANCELLED = "cancelled "
"""Starts the notice that names a cancelled turn. Any other notice is a thread's id."""

_SWEEP_SECONDS = 0.5
_RETRY_SECONDS = 0.5
_TRIES = 3
_MOST_ATTEMPTS = 20
"""A turn that kills whichever process runs it must not keep the whole desk down."""
_DRAIN_SECONDS = 20


class Runner:
    def __init__(self, services: Services, feed: Feed, observers: Sequence[Observer]) -> None:
        self._services, self._database, self._feed = services, services.database, feed
        self._saver, self._observers = TurnSaver(), observers
        self.graph = build_graph(turn_in_context, Turn, self._saver)
        self.process_id = new_process_id()
        self._workers: dict[str, asyncio.Task[None]] = {}
        self._kicked: set[str] = set()
        self._attempts: dict[str, asyncio.Task[bool]] = {}
        self._draining = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with present(self._database, self.process_id, self.hear):
            sweeping = asyncio.create_task(self._keep_sweeping())
            try:
                yield
            finally:
                await self.drain()
                sweeping.cancel()
                await asyncio.wait([sweeping])

    async def step_back(self) -> None:
        """Leaves waiting turns to other runners from now on, and returns once it has none in hand."""
        self._draining = True
        while self._workers:
            await asyncio.wait(self._workers.values())

    async def drain(self) -> None:
        """Finishes the turns in hand, for a while. Any that are left stay stored, for the next process."""
        self._draining = True
        if self._workers:
            await asyncio.wait(self._workers.values(), timeout=_DRAIN_SECONDS)
        if late := list(self._workers.values()):
            for worker in late:
                worker.cancel()
            await asyncio.wait(late)
        self._feed.close()

    def kick(self, thread_id: str) -> None:
        """Sees to it that the thread's queue is worked on."""
        self._feed.wake(thread_id)
        self._kicked.add(thread_id)
        if thread_id not in self._workers:
            self._workers[thread_id] = asyncio.create_task(self._work(thread_id))

    def hear(self, notice: str) -> None:
        if not notice.startswith(CANCELLED):
            self._feed.wake(notice, midway=notice in self._workers)
        elif attempt := self._attempts.get(notice.removeprefix(CANCELLED)):
            attempt.cancel()

    async def sweep(self) -> None:
        """Expires approvals and waits for staff, and takes up the turns that a dead process left."""
        now = self._services.clock()
        attempts = dict(self._attempts)
        expired, unanswered, unfinished = await self._database.read(_due, now)
        for thread_id, approval_id in expired:
            await self._database.write(approvals.expire, thread_id, approval_id, now)
        for thread_id in unanswered:
            await self._database.write(handover.give_up, thread_id, now)
        # No notice tells of a turn that was erased, or cancelled by another process on SQLite.
        for turn_id in attempts.keys() - unfinished.keys():
            attempts[turn_id].cancel()
        for thread_id in [*unfinished.values(), *(thread_id for thread_id, _ in expired), *unanswered]:
            if thread_id not in self._workers and not self._draining:
                self.kick(thread_id)
        await self._feed.poll(self._workers)

    async def _keep_sweeping(self) -> None:
        available = True
        while True:
            try:
                await self.sweep()
                available = True
            except Unavailable as error:
                if available:
                    log.warning("%s Stored turns wait until it is back.", error)
                available = False
            except Exception:
                log.exception("The sweep for waiting turns failed.")
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _work(self, thread_id: str) -> None:
        faults = 0
        try:
            while thread_id in self._kicked:
                self._kicked.discard(thread_id)
                try:
                    claim = await self._database.quick_write(turns.claim, thread_id, self.process_id)
                    if claim is None:
                        continue
                    if claim.orphaned and claim.attempt > _MOST_ATTEMPTS:
                        log.error("Turn %s is given up: it may be what ends the process.", claim.turn_id)
                        await self._give_up(claim)
                        self._kicked.add(thread_id)
                        continue
                    ending = await self._attempt(claim)
                    if ending != "last":
                        self._kicked.add(thread_id)
                    faults = faults + 1 if ending == "fault" else 0
                    if faults >= _TRIES:
                        await self._give_up(claim)
                        faults = 0
                except Superseded:
                    self._kicked.add(thread_id)
                except Unavailable:
                    self._kicked.add(thread_id)
                    await asyncio.sleep(_RETRY_SECONDS)
                self._feed.wake(thread_id)
        finally:
            self._feed.wake(thread_id)
            self._kicked.discard(thread_id)
            del self._workers[thread_id]

    async def _attempt(self, claim: Claim) -> Literal["last", "more", "fault"]:
        """Whether it ended the thread's queue, or met a fault that is not the database's."""
        attempt = asyncio.create_task(
            Attempt(claim, self._services, self._feed).run(self.graph, self._saver, self._observers)
        )
        self._attempts[claim.turn_id] = attempt
        try:
            return "more" if await attempt else "last"
        except asyncio.CancelledError:
            if (worker := asyncio.current_task()) and worker.cancelling():
                raise
        except (Superseded, Unavailable):
            raise
        except Exception:
            about = {"thread_id": claim.thread_id, "turn_id": claim.turn_id}
            log.exception("Turn %s failed on attempt %d.", claim.turn_id, claim.attempt, extra=about)
            return "fault"
        finally:
            del self._attempts[claim.turn_id]
        return "more"

    async def _give_up(self, claim: Claim) -> None:
        """Ends a turn that keeps failing. What was approved is still owed, so that much is done."""
        turn = await self._database.read(turns.head, claim.thread_id)
        owed = None
        if turn is not None and turn.id == claim.turn_id and turn.approval_id is not None:
            owed = await self._services.gate.carry_out(turn.approval_id)

        def end(connection: sa.Connection) -> None:
            turns.hold(connection, claim)
            abandon(
                connection,
                claim.thread_id,
                claim.turn_id,
                claim.number,
                "fault",
                self._services.clock(),
                owed,
            )

        await self._database.write(end)


def _due(connection: sa.Connection, now: datetime) -> tuple[list[tuple[str, str]], list[str], dict[str, str]]:
    return approvals.overdue(connection, now), handover.overdue(connection, now), turns.unfinished(connection)
