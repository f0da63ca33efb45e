"""Hands another agent's message to the desk, as words or as a decision."""

import hashlib
import json
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from a2a import types
from a2a.utils.errors import ContentTypeNotSupportedError
from google.protobuf.json_format import MessageToDict

from frontdesk.api.a2a import task_messages, tasks
from frontdesk.api.a2a.shapes import with_whole_numbers
from frontdesk.api.a2a.task_messages import Raced, Sent, Story
from frontdesk.api.a2a.tasks import Task
from frontdesk.api.decisions import Deciding
from frontdesk.checkpoints import threads
from frontdesk.checkpoints.records import Receipt
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.errors import Conflict, Invalid, Refusal
from frontdesk.graph.desk import Desk
from frontdesk.protocols.strict_json import checked

_UNGUESSABLE, _LONGEST_ID = 16, 255


class _Decision(Deciding, extra="forbid"):
    approval_id: str | None = None


async def accept(desk: Desk, caller: Caller, message: types.Message, network: str | None) -> Story:
    """The task as it stood when the message was stored; for a repeat, as it stands now."""
    text, decision = _content(message)
    location = MessageToDict(message.metadata).get("location")
    sent = _identified(caller, message, [text, decision and decision.model_dump()])
    read = desk.services.database.read
    while (story := await read(task_messages.earlier, sent)) is None:
        try:
            with suppress(Raced):
                return await _deliver(
                    desk, sent, text, decision, None if location is None else str(location), network
                )
        except Refusal:
            # Its own twin may have got there first, and finished the task.
            if await read(task_messages.earlier, sent) is None:
                raise
    if caller == ANONYMOUS and not (sent.task_id or sent.context_id):
        await read(threads.refuse_strangers_retry, story.task.thread_id, sent.message_id, network)
    return story


async def _deliver(
    desk: Desk, sent: Sent, text: str, decision: _Decision | None, location: str | None, network: str | None
) -> Story:
    task, thread_id = await desk.services.database.read(_addressed, sent)
    stored: list[Story] = []

    def attach(connection: sa.Connection, receipt: Receipt) -> None:
        stored.append(task_messages.attach(connection, sent, receipt, in_words=decision is None))

    if decision is None:
        await desk.say(sent.caller, text, thread_id, None, location, network=network, also=attach)
    elif task is None:
        raise Invalid("A decision needs the taskId of the task that waits for it.", "no_task")
    else:
        made = decision.decision, decision.args, decision.reason or text[:1000]
        await desk.decide(sent.caller, task.thread_id, _approval(task, decision), *made, also=attach)
    return stored[-1]


def _addressed(connection: sa.Connection, sent: Sent) -> tuple[Task | None, str | None]:
    if sent.task_id is not None:
        task = tasks.find(connection, sent.caller, sent.task_id)
        if sent.context_id not in (None, task.context_id):
            raise Invalid("That contextId is not the task's.", "other_context")
        task_messages.refuse_if_over(task)
        return task, task.thread_id
    if sent.context_id is None:
        return None, None
    if sent.caller == ANONYMOUS and len(sent.context_id) < _UNGUESSABLE:
        raise Invalid(
            "With no credential, the contextId is one: send a random one such as a UUID, or leave it out.",
            "guessable_context",
        )
    return None, tasks.thread_of_context(connection, sent.caller, sent.context_id)


def _approval(task: Task, decision: _Decision) -> str:
    if decision.approval_id in task.pending or (decision.approval_id is None and len(task.pending) == 1):
        return decision.approval_id or task.pending[0]
    if not task.pending:
        raise Conflict("No approval is waiting on this task.", "unknown_approval")
    raise Invalid(f"approval_id: this task waits for {', '.join(task.pending)}.", "unknown_approval")


def _identified(caller: Caller, message: types.Message, content: Any) -> Sent:
    ids = [message.message_id, message.task_id, message.context_id]
    if max(map(len, ids)) > _LONGEST_ID:
        raise Invalid(f"An id has {_LONGEST_ID} characters at most.")
    # Visitors with no credential share one scope, where an id such as "1" would fetch a stranger's task.
    is_own = caller != ANONYMOUS or max(map(len, ids)) >= _UNGUESSABLE
    scope = [message.message_id, message.task_id or message.context_id]
    return Sent(
        caller=caller,
        message_id=message.message_id,
        key=caller.scoped(json.dumps(scope)) if is_own else threads.new_id(),
        digest=hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest(),
        task_id=message.task_id or None,
        context_id=message.context_id or None,
    )


def _content(message: types.Message) -> tuple[str, _Decision | None]:
    if message.role != types.Role.ROLE_USER:
        raise Invalid("role: a client's message has the user's role.")
    texts, decisions = [], []
    for part in message.parts:
        data = MessageToDict(part.data) if part.HasField("data") else None
        if part.HasField("text"):
            texts.append(part.text)
        elif isinstance(data, dict) and "decision" in data:
            decisions.append(checked(_Decision, with_whole_numbers(data)))
        else:
            raise ContentTypeNotSupportedError('Send text, or data such as {"decision": "approve"}.')
    if len(decisions) > 1:
        raise Invalid("Send one decision in a message.")
    return "\n".join(texts), next(iter(decisions), None)
