"""A thread's turns as LangGraph's messages, states and runs.

They are made from the transcript and the turns' results, which the thread's owner may read anyway. Only staff
are also shown what the graph remembers.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

import sqlalchemy as sa

from frontdesk.api.langgraph.assistants import ASSISTANT_ID, LABELS
from frontdesk.checkpoints import approvals, history, threads
from frontdesk.checkpoints.records import Approval
from frontdesk.database.columns import unpacked
from frontdesk.database.tables import conversations
from frontdesk.database.tables.conversations import messages, turns
from frontdesk.database.tables.langgraph import langgraph_runs, langgraph_threads
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Missing
from frontdesk.nodes.interrupts import interrupt_value
from frontdesk.nodes.state import State, ThisTurn

Json = dict[str, Any]

INTERRUPT = "__interrupt__"
_OF_THE_TURN = ("status", "intents", "tool_calls", "sources", "usage")
_MEMORY = State.model_fields.keys() - ThisTurn.model_fields.keys() - {"messages", "showing"}
_ITS_RUN = sa.and_(
    langgraph_runs.c.thread_id == turns.c.thread_id, langgraph_runs.c.turn_number == turns.c.number
)
_ITS_STATE = sa.and_(
    conversations.history.c.thread_id == turns.c.thread_id,
    conversations.history.c.turn_number == turns.c.number,
)
_THREAD: sa.BindParameter[str] = sa.bindparam("thread")
_SUMMARY = (
    threads.summaries(sa.bindparam("now"))
    .add_columns(langgraph_threads.c.metadata)
    .outerjoin(langgraph_threads)
    .where(conversations.threads.c.id == _THREAD)
)
_TURNS = (
    sa.select(
        *turns.c["id", "number", "forked_from", "first_event", "attempt", "result"],
        *turns.c["accepted_at", "finished_at"],
        *langgraph_runs.c["message_id", "draft", "options"],
        # Left packed, since a request seldom shows more than one.
        sa.type_coerce(conversations.history.c.state, sa.LargeBinary).label("state"),
    )
    .outerjoin_from(turns, langgraph_runs, _ITS_RUN)
    .outerjoin(conversations.history, _ITS_STATE)
    .where(turns.c.thread_id == _THREAD)
    .order_by(turns.c.number)
)
_SAID = (
    sa.select(*messages.c["id", "turn_number", "role", "content"])
    .where(messages.c.thread_id == _THREAD, messages.c.role != "assistant")
    .order_by(messages.c.turn_number, messages.c.id)
)


@dataclass
class Conversation:
    """A thread as one caller may see it. Turn 0 stands for its beginning."""

    row: sa.Row[Any]
    turns: dict[int, sa.Row[Any]]
    said: dict[int, list[sa.Row[Any]]]
    pending: list[Approval]
    for_staff: bool

    @property
    def latest(self) -> int:
        """The last turn that has finished."""
        return max((number for number, turn in self.turns.items() if turn.result), default=0)

    @property
    def checkpoints(self) -> list[int]:
        """Newest first."""
        finished = [0, *(number for number, turn in self.turns.items() if turn.result)]
        return finished[: -history.KEPT - 1 : -1]

    def number_of(self, checkpoint_id: UUID | None) -> int:
        if checkpoint_id is not None and checkpoint_id.int not in self.checkpoints:
            raise Missing(
                f"This thread has no such checkpoint. It keeps its last {history.KEPT}.", "unknown_checkpoint"
            )
        return self.latest if checkpoint_id is None else checkpoint_id.int

    def parent(self, number: int) -> int:
        forked_from: int | None = self.turns[number].forked_from
        return number - 1 if forked_from is None else forked_from

    def branch(self, number: int) -> list[int]:
        """The turns that led to it, and itself."""
        numbers = [number]
        while numbers[-1]:
            numbers.append(self.parent(numbers[-1]))
        return numbers[::-1]

    def asked(self, number: int) -> Json | None:
        """The person's message that began the turn."""
        for each in self.said[number]:
            if each.role == "user":
                turn = self.turns[number]
                return message("human", turn.message_id or f"{turn.id}-human", each.content)
        return None

    def draft(self, number: int) -> Json | None:
        turn = self.turns.get(number)
        if turn is None or turn.draft is None:
            return None
        return message("human", turn.message_id or f"{turn.id}-human", turn.draft)

    def showing(self, number: int) -> Approval | None:
        """The approval on which the thread pauses, or once paused."""
        if number == self.latest:
            return next((each for each in self.pending if each.id == self.row.showing), None)
        result = self.turns[number].result if number else None
        shown = [each for each in result["approvals"] if each["id"] == result["showing"]] if result else []
        return Approval.model_validate(shown[0]) if shown else None

    def interrupts(self, number: int) -> list[Json]:
        showing = self.showing(number)
        return [{"id": showing.id, "value": interrupt_value(showing)}] if showing else []

    def values(self, number: int) -> Json:
        said = [each for earlier in self.branch(number) for each in self._messages(earlier)]
        result = self.turns[number].result if number else None
        return {
            "messages": [*said, *filter(None, [self.draft(number)])],
            **({name: result[name] for name in _OF_THE_TURN} if result else {}),
            **(self._memory(number) if number and self.for_staff else {}),
        }

    def values_before(self, number: int) -> Json:
        """As the turn began."""
        said = [each for earlier in self.branch(number)[:-1] for each in self._messages(earlier)]
        return {"messages": [*said, *filter(None, [self.asked(number)])]}

    def output(self, number: int) -> Json:
        interrupts = self.interrupts(number)
        return self.values(number) | ({INTERRUPT: interrupts} if interrupts else {})

    def checkpoint(self, number: int) -> Json:
        """Its id is the turn's number, so that ids sort by age, as clients expect."""
        return {"thread_id": self.row.id, "checkpoint_ns": "", "checkpoint_id": str(UUID(int=number))}

    def about(self, number: int) -> Json:
        """A checkpoint's metadata."""
        turn = self.turns.get(number)
        about = {**LABELS, "thread_id": self.row.id, "step": number - 1, "parents": {}, "source": "input"}
        if turn is None:
            return about
        source = "loop" if turn.forked_from is None else "fork"
        sent: Json = (turn.options or {}).get("metadata", {})
        return sent | about | {"run_id": turn.id, "source": source}

    def state(self, number: int) -> Json:
        interrupts, here = self.interrupts(number), self.checkpoint(number)
        parent = self.checkpoint(self.parent(number)) if number else None
        waiting = ["human_interrupt"] if interrupts else ["intent_router"] if self.draft(number) else []
        task = {"id": here["checkpoint_id"], "interrupts": interrupts}
        return {
            "values": self.values(number),
            "next": waiting,
            "tasks": [
                {"name": node, "path": ["__pregel_pull", node], **task}
                | dict.fromkeys(("error", "checkpoint", "state", "result"))
                for node in waiting
            ],
            "interrupts": interrupts,
            "metadata": self.about(number),
            "created_at": (self.turns[number].finished_at if number else self.row.created_at).isoformat(),
            "checkpoint": here,
            "checkpoint_id": here["checkpoint_id"],
            "parent_checkpoint": parent,
            "parent_checkpoint_id": parent and parent["checkpoint_id"],
        }

    def thread(self) -> Json:
        interrupts, last = self.interrupts(self.latest), self.row.last_turn
        return {
            "thread_id": self.row.id,
            "created_at": self.row.created_at.isoformat(),
            "updated_at": self.row.updated_at.isoformat(),
            "state_updated_at": self.row.updated_at.isoformat(),
            "metadata": (self.row.metadata or {}) | LABELS,
            "status": thread_status(self.row),
            "config": {},
            "values": self.values(last) if last or self.said[0] else None,
            "interrupts": {self.checkpoint(self.latest)["checkpoint_id"]: interrupts} if interrupts else {},
        }

    def run(self, turn: sa.Row[Any]) -> Json:
        options = turn.options or {}
        if turn.result is None:
            status = "running" if turn.attempt else "pending"
        else:
            status = {"cancelled": "interrupted", "fault": "error"}.get(turn.result["error"], "success")
        return {
            "run_id": turn.id,
            "thread_id": self.row.id,
            "assistant_id": ASSISTANT_ID,
            "created_at": turn.accepted_at.isoformat(),
            "updated_at": (turn.finished_at or turn.accepted_at).isoformat(),
            "status": status,
            "metadata": options.get("metadata", {}) | LABELS,
            "kwargs": {"stream_mode": options.get("stream_mode", ["values"])},
            "multitask_strategy": options.get("multitask_strategy", "enqueue"),
        }

    def _memory(self, number: int) -> Json:
        values = history.values_of(unpacked(self.turns[number].state))
        return {name: value for name, value in values.items() if name in _MEMORY}

    def _messages(self, number: int) -> list[Json]:
        found, turn = list(filter(None, [self.asked(number)])), self.turns.get(number)
        if turn and turn.result:
            for index, outcome in enumerate(turn.result["tool_calls"]):
                found += [call_message(turn.id, index, outcome), result_message(turn.id, index, outcome)]
            if turn.result["reply"]:
                found.append(reply_message(turn.id, turn.result["reply"]))
        staffs = [each for each in self.said[number] if each.role == "staff"]
        return found + [message("ai", f"staff-{each.id}", each.content, name="staff") for each in staffs]


def read(connection: sa.Connection, caller: Caller, thread_id: str, now: datetime) -> Conversation:
    its = {"thread": thread_id}
    row = threads.seen_by(caller, connection.execute(_SUMMARY, {**its, "now": now}).first())
    said = defaultdict(list)
    for each in connection.execute(_SAID, its):
        said[each.turn_number].append(each)
    return Conversation(
        row=row,
        turns={each.number: each for each in connection.execute(_TURNS, its)} if row.last_turn else {},
        said=said,
        pending=approvals.pending(connection, thread_id, now) if row.waiting else [],
        for_staff=caller.is_staff,
    )


def thread_status(summary: sa.Row[Any]) -> str:
    if summary.running:
        return "busy"
    return "interrupted" if summary.waiting and summary.showing else "idle"


def message(kind: str, message_id: str, content: str, **more: Any) -> Json:
    common: Json = {"additional_kwargs": {}, "response_metadata": {}, "name": None}
    calls: Json = {"tool_calls": [], "invalid_tool_calls": [], "usage_metadata": None} if kind == "ai" else {}
    return {"type": kind, "id": message_id, "content": content, **common, **calls, **more}


def reply_message(turn_id: str, text: str) -> Json:
    return message("ai", f"{turn_id}-reply", text)


def call_message(turn_id: str, index: int, call: Json) -> Json:
    made = {"type": "tool_call", "id": f"{turn_id}-{index}", "name": call["tool"], "args": call["args"]}
    return message("ai", f"{turn_id}-call-{index}", "", tool_calls=[made])


def result_message(turn_id: str, index: int, outcome: Json) -> Json:
    return message(
        "tool",
        f"{turn_id}-result-{index}",
        json.dumps(outcome["result"], ensure_ascii=False),
        name=outcome["tool"],
        tool_call_id=f"{turn_id}-{index}",
        status="success" if outcome["status"] == "done" else "error",
        artifact=None,
    )
