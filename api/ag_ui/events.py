"""The desk's messages, calls and approvals as AG-UI's events."""

from collections.abc import Collection, Iterator
from typing import Any, Literal

from ag_ui import core

from frontdesk.checkpoints.records import Approval, ApprovalRow, Event, Message
from frontdesk.domain.text import json_line

ANSWER = {
    "approved": {"type": "boolean"},
    "editedArgs": {"type": "object", "description": "All of the call's arguments, as they are to be."},
    "reason": {"type": "string", "description": "Why it is not approved."},
}

Written = Iterator[core.BaseEvent]


def interrupt_of(approval: ApprovalRow) -> core.Interrupt:
    return core.Interrupt(
        id=approval.id,
        reason="tool_call",
        message=approval.summary,
        tool_call_id=approval.id,
        response_schema={"type": "object", "properties": ANSWER, "required": ["approved"]},
        expires_at=approval.expires_at.isoformat(),
        metadata={"approval": approval.public.model_dump(mode="json")},
    )


class Events:
    """Ids are the same on every run, and nothing is sent that the client has. So a retry doubles nothing."""

    def __init__(self, history: list[core.Message], answered: Approval | None) -> None:
        calls = (call for each in history if each.role == "assistant" for call in each.tool_calls or ())
        self._has = {each.id for each in history} | {call.id for call in calls}
        self._answered = answered
        self._results = 0

    def missed(self, transcript: list[Message], this_run: Collection[str]) -> Written:
        """What was said since the last reply that the client has, as by staff. With no history, all of it."""
        said = {_id_of(each): each for each in transcript}
        had = [at for at, message_id in enumerate(said, 1) if message_id in self._has]
        is_new = not self._has
        for message_id, each in list(said.items())[had[-1] if had else 0 if is_new else len(said) :]:
            if each.role == "user" and is_new:
                yield from self.text(message_id, each.content, "user")
            elif each.role != "user" and each.turn_id not in this_run:
                yield from self.text(message_id, each.content, name=each.author)

    def of(self, event: Event, turn_id: str) -> Written:
        """The reply is not made of the `token`s, since a crash takes those back and AG-UI cannot."""
        if event.kind in ("turn", "reset"):
            self._results = 0
        elif event.kind in ("tool_call", "tool_result"):
            call, answered = event.data, self._answered
            is_answered = answered and (answered.server, answered.tool) == (call["server"], call["tool"])
            is_first = self._results == 0
            call_id = answered.id if answered and is_answered and is_first else f"{turn_id}-{self._results}"
            yield from self._call(call_id, call["tool"], call["args"])
            if event.kind == "tool_result":
                self._results += 1
                yield from self._result(call_id, call["status"], call["result"])

    def text(
        self,
        message_id: str,
        text: str,
        role: Literal["user", "assistant"] = "assistant",
        name: str | None = None,
    ) -> Written:
        if text and self._is_news(message_id):
            yield core.TextMessageStartEvent(message_id=message_id, role=role, name=name)
            yield core.TextMessageContentEvent(message_id=message_id, delta=text)
            yield core.TextMessageEndEvent(message_id=message_id)

    def proposed(self, approval: Approval | None) -> Written:
        if approval is not None:
            yield from self._call(approval.id, approval.tool, approval.args)

    def ended(self, approval: Approval | None) -> Written:
        """A proposal that was replaced, or ended outside this run, would look busy for ever."""
        if approval is not None and approval.status != "pending" and approval.id in self._has:
            yield from self._result(approval.id, approval.status, {})

    def _call(self, call_id: str, tool: str, args: dict[str, Any]) -> Written:
        if self._is_news(call_id):
            yield core.ToolCallStartEvent(tool_call_id=call_id, tool_call_name=tool)
            yield core.ToolCallArgsEvent(tool_call_id=call_id, delta=json_line(args))
            yield core.ToolCallEndEvent(tool_call_id=call_id)

    def _result(self, call_id: str, status: str, result: dict[str, Any]) -> Written:
        if self._is_news(message_id := f"{call_id}-result"):
            content = json_line({"status": status, "result": result})
            yield core.ToolCallResultEvent(message_id=message_id, tool_call_id=call_id, content=content)

    def _is_news(self, name: str) -> bool:
        is_news = name not in self._has
        self._has.add(name)
        return is_news


def _id_of(message: Message) -> str:
    """A reply is known by its turn."""
    if message.role == "assistant" and message.turn_id and not message.author:
        return message.turn_id
    return f"{message.role}-{message.turn_id or ''}-{message.created_at.isoformat()}"
