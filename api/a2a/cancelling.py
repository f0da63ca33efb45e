"""Cancels a task: stops its turns, withdraws its approvals, and drops its open question."""

from datetime import datetime

import sqlalchemy as sa

from frontdesk.api.a2a import task_messages, tasks
from frontdesk.api.a2a.task_messages import Story
from frontdesk.api.a2a.tasks import Task
from frontdesk.checkpoints import approvals, events, handover, threads, turns
from frontdesk.checkpoints.records import Decision
from frontdesk.checkpoints.saver import Slot
from frontdesk.database.presence import announce
from frontdesk.database.tables.a2a import a2a_tasks
from frontdesk.database.tables.conversations import checkpoints
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict
from frontdesk.graph.attempt import abandon
from frontdesk.graph.desk import Desk
from frontdesk.graph.runner import CANCELLED


async def cancel(desk: Desk, caller: Caller, task_id: str) -> Story:
    stopped, story = await desk.services.database.write(_cancel, caller, task_id, desk.services.clock())
    for turn_id in stopped:
        desk.runner.hear(CANCELLED + turn_id)
    desk.runner.kick(story.task.thread_id)
    return story


def _cancel(
    connection: sa.Connection, caller: Caller, task_id: str, now: datetime
) -> tuple[list[str], Story]:
    thread_id = tasks.find(connection, caller, task_id).thread_id
    thread = threads.find(connection, caller, thread_id, to_change=True)
    task = tasks.find(connection, caller, task_id)
    if task.state == "canceled":
        return [], task_messages.story_of(connection, task)
    if task.is_over:
        raise Conflict(f"This task is already {task.state}.", "not_cancelable")
    if any(turn.approval_id for turn in task.unfinished):
        raise Conflict("This task is carrying out a decision, so it cannot be cancelled.", "not_cancelable")
    for turn in task.unfinished:
        announce(connection, CANCELLED + turn.id)
        abandon(connection, thread_id, turn.id, turn.number, "cancelled", now)
    if task.turns[-1].number == thread.last_turn:
        handover.stop_waiting(connection, thread_id)
    _drop_questions(connection, task)
    by = threads.acting_as(caller, thread_id)
    for approval_id in tasks.find(connection, caller, task_id).pending:
        # As any decision does, it gets a turn, in which its job ends and the thread is told.
        thread = threads.find(connection, caller, thread_id)
        receipt = turns.enqueue(connection, thread, by, now, approval_id=approval_id)
        approvals.settle(connection, approval_id, Decision(status="withdrawn", by=by), receipt.turn_id, now)
    connection.execute(a2a_tasks.update().where(a2a_tasks.c.id == task_id), {"cancelled_at": now})
    events.append(connection, thread_id, 0, [("task_cancelled", {"task_id": task_id})])
    return [turn.id for turn in task.unfinished], task_messages.read(connection, caller, task_id)


def _drop_questions(connection: sa.Connection, task: Task) -> None:
    """Or the desk would come back to them in the context's next task."""
    its = checkpoints.c.thread_id == task.thread_id
    stored = connection.scalar(sa.select(checkpoints.c.checkpoint).where(its))
    if stored is None or (slot := Slot.load(stored)).checkpoint is None:
        return
    results = [turns.result(connection, turn.id)[1] for turn in task.turns]
    intents = {intent for result in results if result for intent in result.intents}
    state = slot.checkpoint["channel_values"]
    state["jobs"] = [
        job for job in state.get("jobs", []) if job.get("approval_id") or job["intent"] not in intents
    ]
    connection.execute(checkpoints.update().where(its), {"checkpoint": slot.dump()})
