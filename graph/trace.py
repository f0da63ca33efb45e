"""A thread's turns as a log of messages between the parts, made from the spans that they recorded."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, Field

from frontdesk.checkpoints.traces import Run
from frontdesk.domain.spans import Span
from frontdesk.graph.parts import MODEL, ORCHESTRATOR, PLAYED_BY, server_part

MessageType = Literal["request", "response", "error", "step"]


class TraceMessage(BaseModel):
    message_id: str
    conversation_id: str
    turn_id: str
    msg_type: MessageType = Field(description="`step` is a node's work within the orchestrator.")
    sender: str
    receiver: str
    content: dict[str, Any]
    timestamp: datetime
    reply_to: str | None
    duration_ms: float | None = Field(description="How long the sender worked on it. Null for a request.")


class TurnPath(BaseModel):
    turn_id: str
    nodes: list[str]


class Tally(BaseModel):
    count: int
    total_ms: float


class Statistics(BaseModel):
    messages: int
    by_sender: dict[str, Tally]
    by_type: dict[str, Tally]


class Trace(BaseModel):
    thread_id: str
    messages: list[TraceMessage]
    path: list[TurnPath]
    statistics: Statistics


def trace_of(thread_id: str, runs: Sequence[Run]) -> Trace:
    messages = [message for run in runs for message in _Log(run).written()]
    return Trace(
        thread_id=thread_id,
        messages=messages,
        path=[
            TurnPath(turn_id=run.result.turn_id, nodes=[node.name for node, _ in _nodes(run.spans)])
            for run in runs
        ],
        statistics=Statistics(
            messages=len(messages),
            by_sender=_tallies(messages, lambda message: message.sender),
            by_type=_tallies(messages, lambda message: message.msg_type),
        ),
    )


class _Log:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._messages: list[TraceMessage] = []

    def written(self) -> list[TraceMessage]:
        run, result = self._run, self._run.result
        cause = {"approval_id": run.approval_id} if run.message is None else {"message": run.message}
        asked = self._add("request", run.sender.partition(":")[0], ORCHESTRATOR, cause, run.accepted_at)
        for node, calls in _nodes(run.spans):
            self._node(node, calls, asked)
        ended = result.model_dump(include={"status", "reply", "error"}, exclude_none=True)
        finished_at = max(run.finished_at, self._messages[-1].timestamp)
        self._answer(asked, ended, finished_at, (finished_at - run.accepted_at).total_seconds())
        return self._messages

    def _node(self, node: Span, calls: list[Span], turn: TraceMessage) -> None:
        part, named = PLAYED_BY[node.name], {"node": node.name}
        asked = None if part == ORCHESTRATOR else self._ask(ORCHESTRATOR, part, named, node)
        for call in calls:
            self._call(part, call, node)
        found = named | {name: fact for name, fact in node.facts.items() if name != "outcome"}
        if asked is None:
            self._add("step", part, part, found, self._end(node), turn.message_id, node.seconds)
        else:
            self._answer(asked, found, self._end(node), node.seconds)

    def _call(self, part: str, call: Span, node: Span) -> None:
        sent: dict[str, Any] = {"model": call.name}
        receiver, answered = MODEL, dict(call.facts)
        if call.kind == "tool":
            server, _, tool = call.name.partition(".")
            receiver, sent = server_part(server), {"tool": tool}
            if answered.pop("rehearsal", False):
                sent["rehearsal"] = True
            elif "outcome" in node.facts:
                outcome = self._run.result.tool_calls[node.facts["outcome"]]
                sent["args"], answered["result"] = outcome.args, outcome.result
        self._answer(self._ask(part, receiver, sent, call), answered, self._end(call), call.seconds)

    def _ask(self, sender: str, receiver: str, content: dict[str, Any], span: Span) -> TraceMessage:
        return self._add("request", sender, receiver, content, self._at(span.start))

    def _answer(self, asked: TraceMessage, content: dict[str, Any], at: datetime, seconds: float) -> None:
        kind: MessageType = "error" if "error" in content else "response"
        self._add(kind, asked.receiver, asked.sender, content, at, asked.message_id, seconds)

    def _add(
        self,
        kind: MessageType,
        sender: str,
        receiver: str,
        content: dict[str, Any],
        at: datetime,
        reply_to: str | None = None,
        seconds: float | None = None,
    ) -> TraceMessage:
        result = self._run.result
        message = TraceMessage(
            message_id=f"{result.turn_id}-{len(self._messages) + 1}",
            conversation_id=result.thread_id,
            turn_id=result.turn_id,
            msg_type=kind,
            sender=sender,
            receiver=receiver,
            content=content,
            timestamp=at,
            reply_to=reply_to,
            duration_ms=None if seconds is None else round(seconds * 1000, 2),
        )
        self._messages.append(message)
        return message

    def _end(self, span: Span) -> datetime:
        return self._at(span.start + span.seconds)

    def _at(self, seconds: float) -> datetime:
        return self._run.started_at + timedelta(seconds=seconds)


def _nodes(spans: Sequence[Span]) -> Iterator[tuple[Span, list[Span]]]:
    starts = [index for index, span in enumerate(spans) if span.kind == "node"]
    for start, end in zip(starts, [*starts[1:], len(spans)], strict=False):
        yield spans[start], list(spans[start + 1 : end])


def _tallies(messages: Sequence[TraceMessage], key: Callable[[TraceMessage], str]) -> dict[str, Tally]:
    times: dict[str, list[float]] = defaultdict(list)
    for message in messages:
        times[key(message)].append(message.duration_ms or 0)
    return {name: Tally(count=len(each), total_ms=round(sum(each), 2)) for name, each in times.items()}
