"""A2A's tasks. A task is some of a thread's turns, and its state is read from them and their approvals."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa

from frontdesk.checkpoints import threads
from frontdesk.database.tables import conversations
from frontdesk.database.tables.a2a import a2a_messages, a2a_tasks
from frontdesk.database.tables.conversations import approvals, messages, turns
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.errors import Missing

State = Literal["submitted", "working", "input_required", "completed", "canceled", "failed"]

LISTED_THREADS = 500
_THREADS = conversations.threads
_OPEN_ENDED = ("needs_input", "with_staff")
_TURNS = sa.select(
    *turns.c[
        "id", "thread_id", "number", "first_event", "approval_id", "attempt", "accepted_at", "finished_at"
    ],
    *(turns.c.result[field].as_string().label(field) for field in ("status", "error", "showing")),
    turns.c.result["intents"].label("intents"),
).order_by(turns.c.number)
_APPROVALS = sa.select(*approvals.c["id", "thread_id", "turn_id", "status", "decided_in"])
_STAFF_REPLIES = sa.select(*messages.c["thread_id", "turn_number", "created_at"]).where(
    messages.c.role == "staff"
)

Rows = Sequence[sa.Row[Any]]


@dataclass(frozen=True)
class Task:
    id: str
    thread_id: str
    context_id: str
    cancelled_at: datetime | None
    turns: Rows
    pending: Sequence[str]
    """The approvals that its turns opened, and that still wait."""
    staff_replies: Rows
    last_event: int
    """The thread's, from just before the rest was read."""

    @property
    def unfinished(self) -> Rows:
        return [turn for turn in self.turns if turn.finished_at is None]

    @property
    def state(self) -> State:
        if self.cancelled_at is not None:
            return "canceled"
        if self.unfinished:
            return "working" if self.turns[0].attempt else "submitted"
        last = self.turns[-1]
        if self.pending or last.status in _OPEN_ENDED:
            return "input_required"
        return "canceled" if last.error == "cancelled" else "failed" if last.error else "completed"

    @property
    def is_over(self) -> bool:
        return self.state in ("completed", "canceled", "failed")

    @property
    def updated_at(self) -> datetime:
        moments = [turn.finished_at or turn.accepted_at for turn in self.turns]
        replies = [] if self.is_over else [reply.created_at for reply in self.staff_replies]
        return self.cancelled_at or max(moments + replies)

    @property
    def showing(self) -> str | None:
        """The approval that a yes on this task means: none, once staff have written after its last reply."""
        last = next((turn for turn in reversed(self.turns) if turn.finished_at), None)
        if last is None or any(reply.turn_number >= last.number for reply in self.staff_replies):
            return None
        shown: str | None = last.showing
        return shown


def find(connection: sa.Connection, caller: Caller, task_id: str, *, before: int | None = None) -> Task:
    """Whoever may see its thread may see it. With `before`, as it stood before the turn of that number."""
    thread_id = connection.scalar(sa.select(a2a_tasks.c.thread_id).where(a2a_tasks.c.id == task_id))
    try:
        threads.find(connection, caller, thread_id or "")
        (task,) = _derived(connection, [thread_id or ""], a2a_tasks.c.id == task_id, before)
    except (Missing, ValueError):
        raise Missing("There is no such task.", "unknown_task") from None
    return task


def listed(connection: sa.Connection, caller: Caller, context_id: str | None) -> list[Task]:
    """Those of the threads that were used last, the latest first."""
    has = a2a_tasks.c.context_id == context_id if context_id else sa.true()
    if caller == ANONYMOUS and not context_id:
        return []
    query = sa.select(_THREADS.c.id).where(_THREADS.c.id.in_(sa.select(a2a_tasks.c.thread_id).where(has)))
    query = query.where(sa.true() if caller.is_staff else _owned_by(caller))
    thread_ids = connection.scalars(query.order_by(_THREADS.c.updated_at.desc()).limit(LISTED_THREADS)).all()
    found = _derived(connection, thread_ids, has, None)
    return sorted(found, key=lambda task: (task.updated_at, task.id), reverse=True)


def thread_of_context(connection: sa.Connection, caller: Caller, context_id: str) -> str | None:
    """A context is a thread's id, or a name that the thread's owner chose for it."""
    try:
        return str(threads.find(connection, caller, context_id).id)
    except Missing:
        named = sa.select(_THREADS.c.id).join_from(a2a_tasks, _THREADS).order_by(_THREADS.c.created_at)
        found: str | None = connection.scalar(
            named.where(a2a_tasks.c.context_id == context_id, _owned_by(caller))
        )
        return found


def _owned_by(caller: Caller) -> sa.ColumnElement[bool]:
    return _THREADS.c.owner == (sa.literal(caller.key) + _THREADS.c.id if caller == ANONYMOUS else caller.key)


def _derived(
    connection: sa.Connection, thread_ids: Collection[str], wanted: sa.ColumnElement[bool], before: int | None
) -> list[Task]:
    def by_thread(query: sa.Select[Any]) -> dict[str, list[sa.Row[Any]]]:
        grouped = defaultdict(list)
        for row in connection.execute(query.where(query.selected_columns.thread_id.in_(thread_ids))):
            grouped[row.thread_id].append(row)
        return grouped

    # PostgreSQL shows each statement what has been committed by then. So everything is read again if the
    # threads moved on meanwhile, or a task could seem finished between an approval and its turn.
    positions = sa.select(_THREADS.c.id.label("thread_id"), _THREADS.c.last_event)
    for _ in range(20 if len(thread_ids) == 1 else 2):
        reached = by_thread(positions)
        rows, sent = by_thread(sa.select(a2a_tasks).where(wanted)), by_thread(sa.select(a2a_messages))
        asked, replies = by_thread(_APPROVALS), by_thread(_STAFF_REPLIES)
        taken = by_thread(_TURNS if before is None else _TURNS.where(turns.c.number < before))
        if by_thread(positions) == reached:
            break
    found = []
    for thread_id, (position,) in reached.items():
        for row in rows[thread_id]:
            if own := _turns_of(row, taken[thread_id], sent[thread_id], asked[thread_id]):
                ids, numbers = {turn.id for turn in own}, {turn.number for turn in own}
                pending = [it.id for it in asked[thread_id] if it.turn_id in ids and it.status == "pending"]
                written = [it for it in replies[thread_id] if it.turn_number in numbers]
                found.append(
                    Task(
                        **row._mapping,
                        turns=own,
                        pending=pending,
                        staff_replies=written,
                        last_event=position.last_event,
                    )
                )
    return found


def _turns_of(task: sa.Row[Any], taken: Iterable[sa.Row[Any]], sent: Rows, asked: Rows) -> Rows:
    """Those sent to it, those that decide its approvals, and an answer that did not name it."""
    members = {message.turn_id for message in sent if message.task_id == task.id}
    over_a2a = {message.turn_id for message in sent}
    own: list[sa.Row[Any]] = []
    for turn in taken:
        follows = own and own[-1].number == turn.number - 1 and own[-1].status in _OPEN_ENDED
        comes_another_way = follows and turn.id not in over_a2a and turn.approval_id is None
        is_in_time = task.cancelled_at is None or turn.accepted_at < task.cancelled_at
        if turn.id in members or comes_another_way or (own and is_in_time and _answers(turn, own[-1])):
            own.append(turn)
            members |= {approval.decided_in for approval in asked if approval.turn_id == turn.id}
    return own


def _answers(turn: sa.Row[Any], asking: sa.Row[Any]) -> bool:
    """Whether it goes on with the job that asked, or leaves the thread with no question open."""
    is_same_job = not set(turn.intents or ()).isdisjoint(asking.intents or ())
    return asking.status == "needs_input" and (is_same_job or turn.status == "done")
