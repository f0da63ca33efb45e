"""The messages of A2A's tasks: tying each to its turn exactly once, and reading them back."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from frontdesk.api.a2a import tasks
from frontdesk.api.a2a.tasks import Task
from frontdesk.checkpoints import approvals, threads
from frontdesk.checkpoints.records import Approval, Receipt, TurnResult
from frontdesk.database.engine import lock
from frontdesk.database.tables import conversations
from frontdesk.database.tables.a2a import a2a_messages, a2a_tasks
from frontdesk.database.tables.conversations import messages, turns
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict, Invalid


class Raced(Exception):
    """The same message, or the first of the same context, was stored a moment ago. Look again."""


@dataclass(frozen=True)
class Sent:
    caller: Caller
    message_id: str
    key: str
    digest: str
    task_id: str | None
    context_id: str | None


@dataclass(frozen=True)
class Said:
    id: str
    role: str
    text: str = ""
    author: str | None = None
    decision: dict[str, Any] | None = None


@dataclass(frozen=True)
class Story:
    task: Task
    history: list[Said]
    result: TurnResult | None
    """Of the last turn that finished."""
    approvals: list[Approval]


def earlier(connection: sa.Connection, sent: Sent) -> Story | None:
    row = connection.execute(sa.select(a2a_messages).where(a2a_messages.c.key == sent.key)).first()
    if row is not None and row.digest != sent.digest:
        raise Invalid("That messageId was already used for another message.", "key_reused")
    return None if row is None else read(connection, sent.caller, row.task_id)


def refuse_if_over(task: Task) -> None:
    if task.is_over:
        raise Conflict(f"This task is {task.state}. Leave out taskId to start another.", "task_over")


def attach(connection: sa.Connection, sent: Sent, receipt: Receipt, *, in_words: bool) -> Story:
    """For the transaction that stores the turn, which holds its thread's lock."""
    lock(connection, f"a2a message {sent.key}")
    if earlier(connection, sent) is not None:
        raise Raced
    task_id = sent.task_id or _start(connection, sent, receipt.thread_id)
    if sent.task_id and in_words:
        refuse_if_over(task := tasks.find(connection, sent.caller, task_id, before=receipt.number))
        if task.turns[-1].number != receipt.number - 1:
            # The thread has moved on, and a yes here must not approve what another task proposed.
            connection.execute(turns.update().where(turns.c.id == receipt.turn_id), {"showing": task.showing})
    row = {"key": sent.key, "digest": sent.digest, "message_id": sent.message_id, "task_id": task_id}
    connection.execute(
        a2a_messages.insert(), {**row, "thread_id": receipt.thread_id, "turn_id": receipt.turn_id}
    )
    return read(connection, sent.caller, task_id)


def read(connection: sa.Connection, caller: Caller, task_id: str) -> Story:
    return story_of(connection, tasks.find(connection, caller, task_id))


def story_of(connection: sa.Connection, task: Task) -> Story:
    def rows(table: sa.Table, *where: sa.ColumnElement[bool]) -> list[sa.Row[Any]]:
        query = sa.select(table).where(table.c.thread_id == task.thread_id, *where)
        return list(connection.execute(query.order_by(*table.primary_key)))

    names = {row.turn_id: row.message_id for row in rows(a2a_messages, a2a_messages.c.task_id == task.id)}
    written = rows(messages, messages.c.turn_number.in_([turn.number for turn in task.turns]))
    decided = {row.decided_in: row for row in rows(conversations.approvals)}
    history = []
    for turn in task.turns:
        own = [row for row in written if row.turn_number == turn.number]
        if turn.id in names and turn.id in decided and not any(row.role == "user" for row in own):
            history.append(Said(names[turn.id], "user", decision=_decision(decided[turn.id])))
        for row in own:
            name = names.get(turn.id) if row.role == "user" else None
            # A reply that was stored after the turn was read belongs to the next look.
            if row.role != "assistant" or turn.finished_at:
                history.append(Said(name or f"{turn.id}-{row.id}", row.role, row.content, row.author))
    last = next((turn.id for turn in reversed(task.turns) if turn.finished_at), None)
    result = connection.scalar(sa.select(turns.c.result).where(turns.c.id == last)) if last else None
    waiting = [found.public for each in task.pending if (found := approvals.get(connection, each))]
    waiting.sort(key=lambda approval: approval.created_at, reverse=True)
    return Story(task, history, TurnResult.model_validate(result) if result else None, waiting)


def _start(connection: sa.Connection, sent: Sent, thread_id: str) -> str:
    if sent.context_id is not None:
        lock(connection, f"a2a context {sent.caller.scoped(sent.context_id)}")
        if tasks.thread_of_context(connection, sent.caller, sent.context_id) not in (None, thread_id):
            raise Raced
    task_id = threads.new_id()
    row = {"id": task_id, "thread_id": thread_id, "context_id": sent.context_id or thread_id}
    connection.execute(a2a_tasks.insert(), row)
    return task_id


def _decision(approval: sa.Row[Any]) -> dict[str, Any]:
    verb = "edit" if approval.edits else "approve" if approval.status == "approved" else "reject"
    fields = {"approval_id": approval.id, "decision": verb, "args": approval.edits, "reason": approval.reason}
    return {name: value for name, value in fields.items() if value is not None}
