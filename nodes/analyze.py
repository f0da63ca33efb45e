"""Turns the figures that a tool gave into findings."""

from pathlib import Path

from jobs.analysis import Findings
from jobs.job import Analyze, Retelling
from nodes.open_jobs import added
from nodes.state import State, Update
from nodes.turn import Turn, phrasebook

_SUM_UP = (Path(__file__).parent / "prompts" / "sum_up.md").read_text(encoding="utf-8")


async def analyze(state: State, turn: Turn) -> Update:
    step = state.step
    assert isinstance(step, Analyze)
    progress, *rest = state.agenda
    text = Findings(step.figures, turn.services.business, phrasebook(state.language)).worded(progress.kind)
    worth_summing_up = step.figures.current.count and not progress.kind
    summary = Retelling(brief=_SUM_UP, facts={"findings": text}, opening=text) if worth_summing_up else None
    draft = state.draft.saying(text, summary)
    return {"agenda": rest, "draft": draft, "jobs": added(state.jobs, progress)}
