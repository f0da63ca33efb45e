"""Hands a run or a state edit to the desk: as a message, a decision or a fork."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from frontdesk.api.langgraph import states
from frontdesk.api.langgraph.bodies import NewRun, Said, said_in
from frontdesk.api.langgraph.states import Conversation
from frontdesk.checkpoints import approvals, threads, turns
from frontdesk.checkpoints.records import Approval, Receipt
from frontdesk.database.inserting import insert_new
from frontdesk.database.tables import conversations
from frontdesk.database.tables.langgraph import langgraph_runs
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Outcome
from frontdesk.domain.errors import Conflict, Invalid
from frontdesk.graph import forks
from frontdesk.graph.desk import Desk
from frontdesk.nodes.interrupts import parse_resume


async def look(desk: Desk, caller: Caller, thread_id: str) -> Conversation:
    return await desk.services.database.read(states.read, caller, thread_id, desk.services.clock())


@dataclass
class Start:
    desk: Desk
    caller: Caller
    run: NewRun
    network: str | None = None

    async def on(self, thread_id: str | None) -> Receipt:
        run, services = self.run, self.desk.services
        if run.command.resume is not None and run.input:
            raise Invalid("Send a message or a resume, not both.", "bad_run")
        if thread_id is None:
            return await self._say(None, said_in(run.input, (), services.secrets.hide), None)
        if run.if_not_exists == "create":
            await services.database.write(threads.ensure_chosen, self.caller, thread_id, services.clock())
        thread = await look(self.desk, self.caller, thread_id)
        at = thread.number_of(run.at)
        if run.command.resume is not None:
            return await self._resume(thread, at, run.command.resume)
        # The parent graph sends every resume that it was given, to each of its nodes and on each visit.
        passed_on = run.config.configurable.resumes
        if ours := {each.id: passed_on[each.id] for each in thread.pending if each.id in passed_on}:
            return await self._resume(thread, at, ours)
        if not run.input:
            return await self._go_on(thread, at)
        at = thread.row.last_turn if run.at is None else at
        said, after = self._new_in(thread, at, run.input)
        if said is None:
            return await self._go_on(thread, at)
        return await self._say(thread, said, after)

    async def edit(self, thread_id: str, values: dict[str, Any]) -> Receipt:
        """Forks, and leaves any message there for a run to send."""
        if others := sorted(values.keys() - {"messages"}):
            raise Invalid(
                f"{others[0]}: a state edit can set only a message of the person's.", "read_only_state"
            )
        thread = await look(self.desk, self.caller, thread_id)
        at = thread.number_of(self.run.at)
        said, after = self._new_in(thread, at, values) if values else (None, None)
        draft = said and Said(self.desk.checked(said.text), said.id)
        return await self._fork(thread, at if after is None else after, draft)

    def _new_in(
        self, thread: Conversation, at: int, values: dict[str, Any]
    ) -> tuple[Said | None, int | None]:
        """The message, and the turn to fork after if it does not follow the last.

        One that has an earlier message's id is an edit of that.
        """
        asked = {
            Said(each["content"], each["id"]): number
            for number in thread.branch(at)
            if (each := thread.asked(number))
        }
        said = said_in(values, asked, self.desk.services.secrets.hide)
        edited = next((number for each, number in asked.items() if said and each.id == said.id), None)
        if edited is not None:
            return said, thread.parent(edited)
        return said, None if at >= thread.latest else at

    async def _say(self, thread: Conversation | None, said: Said | None, after: int | None) -> Receipt:
        assert said is not None
        text, run = self.desk.checked(said.text), self.run
        if thread and run.multitask_strategy in ("interrupt", "rollback"):
            for turn in reversed([each for each in thread.turns.values() if each.result is None]):
                # It has finished meanwhile, or carries out a decision. This one then waits behind it.
                with suppress(Conflict):
                    await self.desk.cancel(self.caller, thread.row.id, turn.id)

        def attach(connection: sa.Connection, receipt: Receipt) -> None:
            if thread and said.id and _sent_meanwhile(connection, thread, said.id):
                raise Conflict("That message has just been sent. Join its run.", "already_sent")
            self._attach(connection, receipt, message_id=said.id)
            if after is not None:
                forks.rewind(connection, self.desk.services, receipt, after)

        thread_id = thread.row.id if thread else None
        return await self.desk.say(
            self.caller, text, thread_id, None, run.context.location, network=self.network, also=attach
        )

    async def _resume(self, thread: Conversation, at: int, value: Any) -> Receipt:
        approval = await self._approval(thread, value) if isinstance(value, dict) else None
        if approval is not None:
            value = value.get(approval.id, value)
        elif (approval := thread.showing(at)) is None:
            raise Conflict("No approval is waiting at this point of the thread.", "not_interrupted")
        resume = parse_resume(value, approval)
        if at != thread.latest and approval.id not in {each.id for each in thread.pending}:
            return await self._fork(thread, at)
        return await self.desk.decide(self.caller, thread.row.id, approval.id, *resume, also=self._attach)

    async def _approval(self, thread: Conversation, resume: dict[str, Any]) -> Approval | None:
        """The one that the resume names, as a key or as `approval_id`."""

        def named(connection: sa.Connection) -> list[Approval]:
            its = conversations.approvals.c
            names = [*resume, str(resume.get("approval_id"))][:100]
            found = sa.select(its.id).where(its.thread_id == thread.row.id, its.id.in_(names))
            return [
                approvals.find(connection, self.caller, thread.row.id, each)
                for each in connection.scalars(found).all()
            ]

        found = await self.desk.services.database.read(named)
        if len(found) > 1:
            raise Invalid("Resume one interrupt in a run.", "bad_decision")
        return found[0] if found else None

    async def _go_on(self, thread: Conversation, at: int) -> Receipt:
        """A run with nothing new: sends what a state edit left, or asks again what followed a checkpoint."""
        following = [number for number in thread.turns if thread.parent(number) == at]
        if not following and (draft := thread.draft(at)):
            after = None if at == thread.latest else at
            return await self._say(thread, Said(draft["content"], draft["id"]), after)
        if at >= thread.latest and thread.turns:
            last = thread.turns[max(thread.turns)]
            return Receipt(
                thread_id=thread.row.id, turn_id=last.id, number=last.number, first_event=last.first_event
            )
        asked = {number: each for number in following if (each := thread.asked(number))}
        if thread.showing(at) or (thread.turns and not asked):
            return await self._fork(thread, at)
        if not asked:
            raise Invalid("This thread has nothing to go on from. Send a message.", "no_message")
        again = asked[max(asked)]
        if any(self._may_have_written(thread.turns[number].result) for number in asked):
            raise Conflict(
                "That message may have changed something, so it is not run again. Send it anew instead.",
                "would_repeat",
            )
        return await self._say(thread, Said(again["content"], again["id"]), at)

    def _may_have_written(self, result: dict[str, Any] | None) -> bool:
        """A turn that was cut short does not say what it had done."""
        if result is None or result["error"]:
            return True
        return any(
            outcome.status in ("done", "unknown") and self.desk.services.gate.writes(outcome)
            for outcome in map(Outcome.model_validate, result["tool_calls"])
        )

    async def _fork(self, thread: Conversation, after: int, draft: Said | None = None) -> Receipt:
        services = self.desk.services

        def fork(connection: sa.Connection) -> Receipt:
            receipt = forks.fork(connection, services, self.caller, thread.row.id, after, ask=not draft)
            self._attach(
                connection, receipt, **({"draft": draft.text, "message_id": draft.id} if draft else {})
            )
            return receipt

        receipt = await services.database.write(fork)
        self.desk.feed.wake(thread.row.id)
        return receipt

    def _attach(self, connection: sa.Connection, receipt: Receipt, **columns: str | None) -> None:
        """A repeated decision gets the first one's turn, which keeps what it had."""
        head = turns.head(connection, receipt.thread_id) if self.run.multitask_strategy == "reject" else None
        if head and head.number < receipt.number:
            raise Conflict("A run is under way on this thread.", "busy")
        options = self.run.model_dump(include={"metadata", "stream_mode", "multitask_strategy"})
        row = {"thread_id": receipt.thread_id, "turn_number": receipt.number, "options": options, **columns}
        connection.execute(insert_new(connection.dialect.name, langgraph_runs), row)


def _sent_meanwhile(connection: sa.Connection, thread: Conversation, message_id: str) -> bool:
    same = sa.select(langgraph_runs.c.turn_number).filter_by(thread_id=thread.row.id, message_id=message_id)
    return connection.scalar(same.where(langgraph_runs.c.turn_number > thread.row.last_turn)) is not None
