"""Turns the figures that a tool gave into findings."""

from pathlib import Path

from frontdesk.jobs.analysis.findings import Findings
from frontdesk.jobs.analysis.steps import inquiry_of, remembering
from frontdesk.jobs.analysis.wording import Wording
from frontdesk.jobs.job import Analyze, Retelling
from frontdesk.nodes.open_jobs import added
from frontdesk.nodes.state import State, Update
from frontdesk.nodes.turn import Turn, phrasebook

_SUM_UP = (Path(__file__).parent / "prompts" / "sum_up.md").read_text(encoding="utf-8")


async def analyze(state: State, turn: Turn) -> Update:
    step, business = state.step, turn.services.business
    assert isinstance(step, Analyze)
    progress, *rest = state.agenda
    inquiry = inquiry_of(progress, business)
    words = Wording(business, phrasebook(state.language), turn.local_time.date())
    text = Findings(step.figures, words).worded(inquiry)
    worth_summing_up = step.figures.current.count and not inquiry.view
    summary = Retelling(brief=_SUM_UP, facts={"findings": text}, opening=text) if worth_summing_up else None
    draft = state.draft.saying(text, summary)
    return {"agenda": rest, "draft": draft, "jobs": added(state.jobs, remembering(progress, inquiry))}
