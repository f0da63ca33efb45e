"""One attempt at one turn: runs the graph, stores its events as they come, and stores how it ended."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Literal

import sqlalchemy as sa
from langchain_core.messages import AnyMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime

from frontdesk.checkpoints import approvals, events, handover, threads, traces, turns
from frontdesk.checkpoints.events import Happening
from frontdesk.checkpoints.feed import Feed
from frontdesk.checkpoints.journal import Journal
from frontdesk.checkpoints.records import TurnResult
from frontdesk.checkpoints.saver import TurnSaver
from frontdesk.checkpoints.turns import Claim, Superseded
from frontdesk.database.faults import Unavailable
from frontdesk.domain.calls import Outcome
from frontdesk.domain.spans import recording
from frontdesk.graph.observing import Observed, Observer
from frontdesk.graph.wiring import Graph
from frontdesk.nodes.state import Input, State
from frontdesk.nodes.turn import Turn, phrasebook
from frontdesk.services import Services
from frontdesk.understanding.detection import detect_language

log = logging.getLogger(__name__)

_GATHER_SECONDS = 0.05
"""Events wait this long for company, so a quick turn stores them all with its result."""
_GATHER_UNSEEN_SECONDS = 1.0
"""The same, when no stream of this process follows the thread. One may yet, or another replica's."""


async def turn_in_context(state: State, runtime: Runtime[Turn]) -> Turn:
    return runtime.context


class Attempt:
    def __init__(self, claim: Claim, services: Services, feed: Feed) -> None:
        self._claim, self._services, self._feed = claim, services, feed
        self._unsent: list[Happening] = []
        self._news, self._over = asyncio.Event(), asyncio.Event()

    async def run(self, graph: Graph, saver: TurnSaver, observers: Sequence[Observer]) -> bool:
        """Returns whether another turn waits behind it."""
        claim, started_at = self._claim, self._services.clock()
        waited, result, error = max(started_at - claim.accepted_at, timedelta()), None, None
        with recording(claim.thread_id, claim.turn_id) as record:
            try:
                state, checkpoint = (
                    (None, None) if self._is_for_staff else await self._run_graph(graph, saver)
                )
                trace = traces.packed(waited, record.spans)
                result, more = await self._services.database.quick_write(
                    self._finish, state, checkpoint, trace
                )
                self._feed.deliver(result)
                log.debug("Turn %s: %s", claim.turn_id, result.status)
            except BaseException as raised:
                error = type(raised).__name__
                raise
            finally:
                seen = Observed(
                    record, claim.message, started_at, waited.total_seconds(), record.seconds, result, error
                )
                for observer in observers:
                    observer(seen)
        return more

    @property
    def _is_for_staff(self) -> bool:
        """A turn that was begun before they took over may have acted, so its replay must say so."""
        claim = self._claim
        return bool(
            claim.taken_by and claim.message is not None and not claim.steps and not claim.approval_id
        )

    async def _run_graph(self, graph: Graph, saver: TurnSaver) -> tuple[State, bytes]:
        claim, services = self._claim, self._services
        said: list[AnyMessage] = [] if claim.message is None else [HumanMessage(claim.message)]
        config: RunnableConfig = {
            "configurable": {"thread_id": claim.thread_id},
            "metadata": {"thread_id": claim.thread_id, "turn_id": claim.turn_id},
            "recursion_limit": 6 * services.business.limits.steps + 40,
        }
        sending = asyncio.create_task(self._send_events())
        try:
            with saver.holding(claim.thread_id, claim.checkpoint) as slot:
                run = graph.astream(
                    Input(messages=said), config, context=self._turn(), durability="exit", stream_mode=[]
                )
                # It is asked to yield nothing, which saves work at each step. The saver gets the last state.
                await anext(run, None)
        finally:
            self._over.set()
            self._news.set()
            trouble = await asyncio.shield(sending)
        if trouble is not None:
            # Its last events may be stored after all. A replay starts with `reset`, so it doubles none.
            raise trouble
        return State.model_validate(slot.values), slot.dump()

    def _turn(self) -> Turn:
        claim = self._claim
        return Turn(
            services=self._services,
            id=claim.turn_id,
            thread_id=claim.thread_id,
            caller=claim.owner,
            sender=claim.sender,
            sent_at=claim.accepted_at,
            showing=claim.showing,
            decided=claim.approval_id if claim.message is None else None,
            journal=Journal(self._services.database, claim),
            emit=self._emit,
            location=claim.location,
            wants_staff=claim.wants_staff,
            answers=claim.answers,
            nobody_came=claim.message is None and claim.approval_id is None,
        )

    def _emit(self, kind: str, data: dict[str, Any]) -> None:
        self._unsent.append((kind, data))
        self._news.set()

    async def _send_events(self) -> Unavailable | Superseded | None:
        while True:
            await self._news.wait()
            await self._gather(_GATHER_SECONDS)
            if not self._feed.is_streamed(self._claim.thread_id):
                await self._gather(_GATHER_UNSEEN_SECONDS)
            if self._over.is_set():
                return None
            self._news.clear()
            batch = list(self._unsent)
            try:
                await self._services.database.quick_write(self._store_events, batch)
            except (Unavailable, Superseded) as trouble:
                return trouble
            del self._unsent[: len(batch)]
            self._feed.wake(self._claim.thread_id, midway=True)

    async def _gather(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._over.wait()

    def _store_events(self, connection: sa.Connection, batch: list[Happening]) -> None:
        turns.hold(connection, self._claim)
        events.append(connection, self._claim.thread_id, self._claim.number, batch)

    def _finish(
        self, connection: sa.Connection, state: State | None, checkpoint: bytes | None, trace: list[Any]
    ) -> tuple[TurnResult, bool]:
        """With no state, the message was for staff, and the desk says nothing."""
        claim, now = self._claim, self._services.clock()
        thread = turns.hold(connection, claim)
        pending = approvals.pending(connection, claim.thread_id, now)
        result = TurnResult(
            thread_id=claim.thread_id, turn_id=claim.turn_id, status="with_staff", reply="", approvals=pending
        )
        if state is not None:
            said = {
                name: getattr(state, name) for name in ("status", "intents", "tool_calls", "sources", "usage")
            }
            showing = state.showing.id if state.showing and not thread.taken_by else None
            result = result.model_copy(update={**said, "reply": state.messages[-1].text, "showing": showing})
        if state.wants_staff if state else thread.taken_by:
            wait = timedelta(minutes=self._services.business.handover_minutes)
            handover.ask_for_staff(connection, claim.thread_id, claim.number, wait, now)
        elif state and state.wants_staff is False:
            handover.stop_waiting(connection, claim.thread_id)
        elif claim.answers and not claim.answers.about:
            handover.await_answer(connection, claim.thread_id, claim.number)
        if claim.approval_id and claim.sender != claim.owner:
            threads.mark_unread(connection, claim.thread_id)
        turns.finish(connection, claim.number, result, self._unsent, checkpoint, now, trace)
        return result, thread.last_turn > claim.number


def abandon(
    connection: sa.Connection,
    thread_id: str,
    turn_id: str,
    number: int,
    why: Literal["cancelled", "fault"],
    now: datetime,
    carried_out: Outcome | None = None,
) -> TurnResult:
    """Ends a turn without its work. The thread's state stays as the turn before left it."""
    approvals.withdraw_opened_in(connection, thread_id, turn_id, now)
    done = [carried_out] if carried_out and carried_out.status == "done" else []
    reply = phrasebook(detect_language(threads.last_said(connection, thread_id), None))(
        "desk.done" if done else f"desk.{why}"
    )
    pending = approvals.pending(connection, thread_id, now)
    result = TurnResult(
        thread_id=thread_id,
        turn_id=turn_id,
        status="failed",
        reply=reply,
        tool_calls=done,
        approvals=pending,
        error=why,
    )
    turns.finish(connection, number, result, [("reset", {}), ("token", {"text": reply})], None, now)
    return result
