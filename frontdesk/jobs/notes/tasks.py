"""Staff's to-do list."""

from pydantic import Field

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.notes import Task, Tasks
from frontdesk.domain.slots import When
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Steps, UseTool
from frontdesk.jobs.notes.matching import clues, meant
from frontdesk.jobs.slots import Slots, Unlisted
from frontdesk.understanding.reader import Hints

_SHORTEST_TITLE = 2


class TaskOrder(Slots, frozen=True):
    title: str | None = None
    when: When | None = Field(None, description="Its day is the due date")
    task_id: int | None = None
    choice: Unlisted[int] = None


@define_job(
    examples=examples_of("manage_tasks"),
    slots=TaskOrder,
    roles=["staff"],
    writes=True,
    kinds={"list": "asks for the tasks", "complete": "marks a task as done"},
    tools=["notes.add_task", "notes.complete_task"],
    hints=Hints(verbatim=True, about={"complete": "task"}),
)
def manage_tasks(job: Job[TaskOrder]) -> Steps:
    """Adds a task or a reminder to the staff's to-do list."""
    say, kind = job.say, job.progress.kind
    if not kind:
        return (yield from _add(job))
    listed = (yield from job.read(Tasks, "notes.list_tasks")).tasks
    if not listed:
        return Finish(say("tasks.none"))
    lines = say.bullets(say("tasks.list", count=len(listed)), (_line(job, each) for each in listed))
    if kind == "list":
        return Finish(lines)
    task = _task_meant(job, listed)
    if task is None:
        again = job.progress.with_notes(shown=[each.task_id for each in listed]).with_slots(
            choice=None, task_id=None
        )
        return Ask(say("tasks.which"), "choice", lines, again)
    step = UseTool(
        call=call_to("notes.complete_task", task_id=task.task_id),
        summary=say("tasks.complete", task=_line(job, task)),
    )
    return Finish(say("tasks.completed", task=_line(job, (yield from job.use(Task, step)))))


def _add(job: Job[TaskOrder]) -> Steps:
    say, due = job.say, job.slots.when and job.slots.when.day
    title = job.slots.title or say.without("around_a_task", job.progress.text).strip('"“”')
    if len(title) < _SHORTEST_TITLE:
        return Ask(say("tasks.ask"), "text")
    step = UseTool(
        call=call_to("notes.add_task", title=title, due_date=due and due.isoformat()),
        summary=say(
            "tasks.add",
            title=say.quote(title, 300),
            due=say("tasks.due", day=say.day(due, job.today)) if due else "",
        ),
    )
    return Finish(say("tasks.added", task=_line(job, (yield from job.use(Task, step)))))


def _task_meant(job: Job[TaskOrder], listed: list[Task]) -> Task | None:
    by_id, found = {each.task_id: each for each in listed}, clues(job)
    if job.slots.task_id:
        return by_id.get(job.slots.task_id)
    # The list shows each task's number, so a bare number is that, and not a place in the list.
    if len(found) == 1 and (number := next(iter(found))).isdecimal():
        return by_id.get(int(number))
    if not found and not job.slots.choice and len(listed) == 1:
        return listed[0]
    return by_id.get(meant(job, {key: _title(job, each) for key, each in by_id.items()}) or 0)


def _line(job: Job[TaskOrder], task: Task) -> str:
    due = job.say("tasks.due", day=job.say.day(task.due_date, job.today)) if task.due_date else ""
    late = (
        job.say("tasks.late") if task.due_date and task.due_date < job.today and task.status == "open" else ""
    )
    return job.say("tasks.line", task_id=task.task_id, title=_title(job, task), due=due, late=late)


def _title(job: Job[TaskOrder], task: Task) -> str:
    """A follow-up is known by what the customer said."""
    return f"{task.title} {job.say.quote(task.about, 100)}" if task.about else job.say.quote(task.title, 300)
