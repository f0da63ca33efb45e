"""Turns the figures that a tool gave into findings."""

from frontdesk.jobs.analysis.findings import Findings
from frontdesk.jobs.analysis.steps import inquiry_of, remembering
from frontdesk.jobs.analysis.wording import Wording
from frontdesk.jobs.job import Analyze
from frontdesk.nodes.agent import told
from frontdesk.nodes.open_jobs import added
from frontdesk.nodes.state import State, Update
from frontdesk.nodes.turn import Turn, phrasebook


async def analyze(state: State, turn: Turn) -> Update:
    step, business = state.step, turn.services.business
    assert isinstance(step, Analyze)
    progress, *rest = state.agenda
    inquiry = inquiry_of(progress, business)
    words = Wording(business, phrasebook(state.language), turn.local_time.date())
    text = Findings(step.figures, words).worded(inquiry)
    draft = state.draft.saying(text)
    work = told(state.work, progress.call_id, f"The desk tells the person: {text}")
    return {
        "agenda": rest,
        "draft": draft,
        "work": work,
        "jobs": added(state.jobs, remembering(progress, inquiry)),
    }
