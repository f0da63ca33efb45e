"""Remembers what a person asks, across threads; lists it; forgets it; and lets it shape a proposal."""

from typing import Any

from pydantic import Field

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.notes import Memories, Memory
from frontdesk.domain.records.rooms import IdleRooms
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Steps, ToolFailed, UseTool, Using
from frontdesk.jobs.notes.matching import clues, meant
from frontdesk.jobs.slots import Slots, Unlisted
from frontdesk.understanding.reader import Hints
from frontdesk.understanding.slots.preferences import preferences

_SHORTEST_FACT = 3


class Note(Slots, frozen=True):
    fact: str | None = Field(None, description="In their words")
    memory_id: int | None = Field(None, description="The one to forget")
    everything: bool | None = None
    choice: Unlisted[int] = None


@define_job(
    examples=examples_of("remember"),
    slots=Note,
    writes=True,
    kinds={"list": "asks what is remembered", "forget": "asks to forget something"},
    tools=["notes.remember", "notes.list_memories", "notes.forget", "notes.forget_everything"],
    hints=Hints(verbatim=True),
)
def remember(job: Job[Note]) -> Steps:
    """Asks the desk to remember something about them for later conversations."""
    say, kind = job.say, job.progress.kind
    if kind:
        kept = (yield from job.read(Memories, "notes.list_memories")).memories
        if not kept:
            return Finish(say("memory.nothing"))
        return (yield from _forget(job, kept)) if kind == "forget" else _list(job, kept)
    fact = job.slots.fact or say.without("around_a_fact", job.progress.text)
    if len(fact) < _SHORTEST_FACT:
        return Ask(say("memory.ask"), "text")
    step = UseTool(
        call=call_to("notes.remember", fact=fact), summary=say("memory.keep", fact=say.quote(fact))
    )
    memory = yield from job.use(Memory, step)
    return Finish(say("memory.kept", fact=say.quote(memory.fact, 300)))


def by_preference(job: Job[Any], idle: IdleRooms) -> Using[IdleRooms]:
    """Narrows the rooms to those that the person likes, or does not dislike. Newer memories count first."""
    try:
        kept = yield from job.read(Memories, "notes.list_memories")
    except ToolFailed:
        return idle
    rooms = idle.rooms
    for memory in reversed(kept.memories):
        for place_id, is_room, liked in preferences(memory.fact, job.business):
            fitting = [
                each for each in rooms if ((each.room_id if is_room else each.location) == place_id) == liked
            ]
            rooms = fitting or rooms
    return idle.model_copy(update={"rooms": rooms})


def _list(job: Job[Note], kept: list[Memory]) -> Finish:
    shown = job.progress.with_notes(shown=[each.memory_id for each in kept])
    return Finish(
        job.say.bullets(job.say("memory.list"), (job.say.quote(each.fact, 300) for each in kept)),
        progress=shown,
    )


def _forget(job: Job[Note], kept: list[Memory]) -> Steps:
    say, facts = job.say, {each.memory_id: each.fact for each in kept}
    vague = not clues(job) and not job.slots.choice and not job.progress.by_model
    said = job.progress.notes.get("said") or job.progress.text
    if job.slots.everything or (vague and say.has_cue("everything", said)):
        step = UseTool(
            call=call_to("notes.forget_everything"), summary=say("memory.forget_all", count=len(kept))
        )
        yield from job.use(Memories, step)
        return Finish(say("memory.forgot_all"))
    memory_id = kept[0].memory_id if vague and len(kept) == 1 else meant(job, facts)
    memory_id = job.slots.memory_id or memory_id
    if memory_id is None or memory_id not in facts:
        listed = _list(job, kept)
        assert listed.progress is not None
        return Ask(
            say("memory.which"),
            "choice",
            listed.text,
            listed.progress.with_slots(choice=None, memory_id=None),
        )
    step = UseTool(
        call=call_to("notes.forget", memory_id=memory_id),
        summary=say("memory.forget", fact=say.quote(facts[memory_id])),
    )
    forgotten = yield from job.use(Memory, step)
    return Finish(say("memory.forgot", fact=say.quote(forgotten.fact, 300)))
