"""Turns the figures that a tool gave into findings."""

from jobs.analysis import Findings
from jobs.job import Analyze
from nodes.open_jobs import added
from nodes.state import State, Update
from nodes.turn import Turn, phrasebook


async def analyze(state: State, turn: Turn) -> Update:
    step = state.step
    assert isinstance(step, Analyze)
    progress, *rest = state.agenda
    text = Findings(step.figures, turn.services.business, phrasebook(state.language)).worded(progress.kind)
    draft = state.draft.saying(text)
    if step.figures.current.count and not progress.kind:
        draft = draft.model_copy(update={"findings": text})
    return {"agenda": rest, "draft": draft, "jobs": added(state.jobs, progress)}
