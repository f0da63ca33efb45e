"""A turn's events as the parts of LangGraph's stream modes."""

from collections.abc import AsyncIterator, Collection, Iterator
from typing import Any

from sse_starlette import ServerSentEvent

from frontdesk.api.langgraph import states
from frontdesk.api.langgraph.assistants import LABELS
from frontdesk.api.langgraph.starting import look
from frontdesk.api.langgraph.states import INTERRUPT, Conversation, Json
from frontdesk.checkpoints.events import LAST_KINDS
from frontdesk.checkpoints.records import Event, Receipt
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import UNEXPECTED, Missing
from frontdesk.domain.text import json_line
from frontdesk.graph.desk import Desk

Part = tuple[str | None, str, Any]
"""The mode that asks for it, if any must; its event; its data."""

FAULT = {"error": "TurnFailed", "message": UNEXPECTED}


async def parts_of(
    desk: Desk, caller: Caller, receipt: Receipt, modes: Collection[str], last_seen: int = -1
) -> AsyncIterator[ServerSentEvent]:
    """Events are stored, so a rejoin numbers the parts alike, and leaves out those that were seen."""

    async def every_part() -> AsyncIterator[list[Part]]:
        run = _Run(await look(desk, caller, receipt.thread_id), receipt)
        yield list(run.begin())
        async for event in desk.feed.of_turn(receipt):
            yield list(run.hear(event))
        run.thread = await look(desk, caller, receipt.thread_id)
        # If not, the service is stopping. The client then rejoins by itself.
        if run.thread.turns[receipt.number].result:
            yield list(run.end())

    number = 0
    try:
        async for parts in every_part():
            for mode, name, data in parts:
                if (number := number + 1) > last_seen and (mode is None or mode in modes):
                    yield ServerSentEvent(json_line(data), event=name, id=str(number), sep="\n")
    except Missing:
        erased = {"error": "ThreadErased", "message": "The thread was erased before this run finished."}
        yield ServerSentEvent(json_line(erased), event="error", sep="\n")


class _Run:
    def __init__(self, thread: Conversation, receipt: Receipt) -> None:
        self.thread, self._id, self._number = thread, receipt.turn_id, receipt.number
        self._attempt = 0

    def begin(self) -> Iterator[Part]:
        """Again for each replay of the turn. On a second `metadata`, clients drop what they had of it."""
        self._attempt += 1
        self._node, self._step, self._calls, self._called, self._reply = "", 0, 0, False, ""
        self._added: list[Json] = []
        ids = {"run_id": self._id, "thread_id": self.thread.row.id}
        yield None, "metadata", {**ids, "attempt": self._attempt}
        yield "values", "values", self.thread.values_before(self._number)

    def hear(self, event: Event) -> Iterator[Part]:
        kind, data = event.kind, event.data
        if kind == "reset":
            yield from self.begin()
        elif kind == "step":
            yield from self._end_step()
            self._node, self._step = data["node"], self._step + 1
            yield from self._task("task", {"input": {}, "triggers": [f"branch:to:{self._node}"]})
        elif kind == "token":
            yield from self._chunk(data["text"])
        elif kind in ("tool_call", "tool_result"):
            # A call that was rejected has only its result.
            if not self._called:
                yield from self._whole(states.call_message(self._id, self._calls, data))
            self._called = kind == "tool_call"
            if kind == "tool_result":
                yield from self._whole(states.result_message(self._id, self._calls, data))
                self._calls += 1
        if kind not in ("turn", "reset", *LAST_KINDS):
            yield "custom", "custom", {kind: data}

    def end(self) -> Iterator[Part]:
        state = self.thread.state(self._number)
        values, interrupts = state["values"], state["interrupts"]
        yield from self._end_step(interrupts, is_last=True)
        yield "values", "values", values
        checkpoint = {name: state[name] for name in ("values", "next", "tasks", "metadata")} | {
            "config": {"configurable": state["checkpoint"]},
            "parent_config": {"configurable": state["parent_checkpoint"]},
        }
        yield "checkpoints", "checkpoints", checkpoint
        yield self._debug("checkpoint", checkpoint)
        if interrupts:
            yield "updates", "updates", {INTERRUPT: interrupts}
            yield "values", "values", values | {INTERRUPT: interrupts}
        if self.thread.turns[self._number].result["error"] == "fault":
            yield None, "error", FAULT

    def _end_step(self, interrupts: Collection[Json] = (), *, is_last: bool = False) -> Iterator[Part]:
        if self._reply and (self._node == "respond" or not self._node):
            self._added.append(reply := states.reply_message(self._id, self._reply))
            yield "messages", "messages/complete", [reply]
        update, self._added = {"messages": self._added} if self._added else None, []
        if self._node:
            yield from self._task(
                "task_result", {"error": None, "result": update or {}, "interrupts": list(interrupts)}
            )
        # A run that ends in `human_interrupt` has paused there.
        if self._node and not (is_last and self._node == "human_interrupt"):
            yield "updates", "updates", {self._node: update}

    def _chunk(self, text: str) -> Iterator[Part]:
        is_first, self._reply = not self._reply, self._reply + text
        so_far = states.reply_message(self._id, self._reply)
        chunk = so_far | {"type": "AIMessageChunk", "content": text, "tool_call_chunks": []}
        yield "messages-tuple", "messages", [chunk, self._about()]
        if is_first:
            yield "messages", "messages/metadata", {so_far["id"]: {"metadata": self._about()}}
        yield "messages", "messages/partial", [so_far]

    def _whole(self, message: Json) -> Iterator[Part]:
        self._added.append(message)
        yield "messages-tuple", "messages", [message, self._about()]
        yield "messages", "messages/metadata", {message["id"]: {"metadata": self._about()}}
        yield "messages", "messages/complete", [message]

    def _task(self, kind: str, facts: Json) -> Iterator[Part]:
        task = {"id": f"{self._id}-step-{self._step}", "name": self._node, **facts}
        yield "tasks", "tasks", task
        yield self._debug(kind, task)

    def _debug(self, kind: str, payload: Json) -> Part:
        at = self.thread.turns[self._number].accepted_at.isoformat()
        return "debug", "debug", {"type": kind, "step": self._step, "timestamp": at, "payload": payload}

    def _about(self) -> Json:
        node = self._node or "respond"
        return LABELS | {
            "run_id": self._id,
            "thread_id": self.thread.row.id,
            "langgraph_node": node,
            "langgraph_step": self._step,
            "langgraph_checkpoint_ns": f"{node}:{self._id}",
        }
