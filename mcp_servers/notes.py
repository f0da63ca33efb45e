"""The `notes` server: what people ask to have remembered, and staff's tasks."""

from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import Field

from frontdesk.database.engine import lock
from frontdesk.database.tables.feedback import feedback, follow_ups
from frontdesk.database.tables.notes import memories, tasks
from frontdesk.domain.errors import Conflict, Missing
from frontdesk.domain.records.notes import Memories, Memory, Task, Tasks
from frontdesk.mcp_servers.arguments import Count, Day, Number
from frontdesk.mcp_servers.customers import fetch_customer
from frontdesk.mcp_servers.feedback.follow_ups import resolve_feedback
from frontdesk.mcp_servers.server import BuiltIn, Tool
from frontdesk.mcp_servers.work import Work

Note = Annotated[str, Field(min_length=1, max_length=1000)]

_MOST_MEMORIES = 50
_MEMORIES = sa.select(memories).where(memories.c.made_by == sa.bindparam("made_by")).order_by(memories.c.id)
_TASKS = (
    sa.select(tasks, follow_ups.c.feedback_id, sa.func.substr(feedback.c.feedback, 1, 300).label("about"))
    .outerjoin_from(tasks, follow_ups)
    .outerjoin(feedback)
)


def remember(work: Work, fact: Note) -> Memory:
    """Keeps a fact about the caller, across threads."""
    if work.caller.customer_id is not None:
        fetch_customer(work, work.caller.customer_id)
    lock(work.connection, f"memories {work.caller.key}")
    kept = list_memories(work).memories
    if same := next((each for each in kept if each.fact.casefold() == fact.casefold()), None):
        # Said again, it becomes the newest, which is the one that counts.
        forget(work, same.memory_id)
    elif len(kept) >= _MOST_MEMORIES:
        raise Conflict(
            f"A person may keep {_MOST_MEMORIES} memories.", "too_many_memories", limit=_MOST_MEMORIES
        )
    insert = memories.insert().values(fact=fact, made_by=work.caller.key, created_at=work.now)
    return _as_memory(work, work.connection.execute(insert.returning(memories)).one())


def list_memories(work: Work) -> Memories:
    """What is remembered about the caller, oldest first. Nobody sees another's, not even staff."""
    rows = work.connection.execute(_MEMORIES, {"made_by": work.caller.key})
    return Memories(memories=[_as_memory(work, row) for row in rows])


def forget(work: Work, memory_id: Number) -> Memory:
    """Deletes one of the caller's memories."""
    delete = memories.delete().where(memories.c.id == memory_id, memories.c.made_by == work.caller.key)
    row = work.connection.execute(delete.returning(memories)).first()
    if row is None:
        raise Missing(f"You have no memory {memory_id}.", "unknown_memory")
    return _as_memory(work, row)


def forget_everything(work: Work) -> Memories:
    """Deletes all of the caller's memories."""
    forgotten = list_memories(work)
    work.connection.execute(memories.delete().where(memories.c.made_by == work.caller.key))
    return forgotten


def add_task(work: Work, title: Note, due_date: Day | None = None) -> Task:
    """Adds a task to the list that all staff share."""
    work.require_staff()
    row = {
        "title": title,
        "due_date": due_date,
        "status": "open",
        "made_by": work.caller.key,
        "created_at": work.now,
    }
    return _as_task(work, work.connection.execute(tasks.insert().values(row).returning(tasks)).one())


def list_tasks(work: Work, max_results: Count = 100) -> Tasks:
    """The open tasks, the soonest due first."""
    work.require_staff()
    query = _TASKS.where(tasks.c.status == "open").order_by(tasks.c.due_date.nulls_last(), tasks.c.id)
    return Tasks(tasks=[_as_task(work, row) for row in work.connection.execute(query.limit(max_results))])


def complete_task(work: Work, task_id: Number) -> Task:
    """Marks a task as done. If it follows up a complaint, that is resolved."""
    work.require_staff()
    lock(work.connection, f"task {task_id}")
    row = work.connection.execute(_TASKS.where(tasks.c.id == task_id, tasks.c.status == "open")).first()
    if row is None:
        raise Missing(f"There is no open task {task_id}.", "unknown_task")
    if row.feedback_id is not None:
        resolve_feedback(work, row.feedback_id)
    work.connection.execute(tasks.update().where(tasks.c.id == task_id).values(status="done"))
    return _as_task(work, row).model_copy(update={"status": "done"})


def _as_memory(work: Work, row: sa.Row[Any]) -> Memory:
    return Memory(memory_id=row.id, fact=row.fact, created_at=work.written(row.created_at))


def _as_task(work: Work, row: sa.Row[Any]) -> Task:
    return Task.model_validate(
        {**row._mapping, "task_id": row.id, "created_at": work.written(row.created_at)}
    )


SERVER = BuiltIn(
    "notes",
    [
        Tool(remember, writes=True),
        Tool(list_memories, quick=True),
        Tool(forget, writes=True),
        Tool(forget_everything, writes=True),
        Tool(add_task, writes=True),
        Tool(list_tasks),
        Tool(complete_task, writes=True),
    ],
)
