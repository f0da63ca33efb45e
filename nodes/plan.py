"""Asks the job under way for its next step, and moves on when it has asked or finished."""

from frontdesk.jobs.job import Analyze, Ask, Choose, Finish, Job, Progress, UseTool
from frontdesk.jobs.replay import next_step
from frontdesk.nodes.choosing import chosen
from frontdesk.nodes.open_jobs import REMINDERS, added, asked
from frontdesk.nodes.state import State, Update
from frontdesk.nodes.turn import Turn, phrasebook


async def plan(state: State, turn: Turn) -> Update:
    if state.verdict is not None:
        return {"step": None}
    services, say = turn.services, phrasebook(state.language)
    before, state = state, state.model_copy(update={"step": None})
    while state.agenda:
        progress, *rest = state.agenda
        if not progress.outcomes:
            progress = progress.model_copy(update={"known": state.known})
        state.intents = list(dict.fromkeys([*state.intents, progress.intent]))
        today = services.business.local(services.clock()).date()
        servers = list(services.gate.servers.outside)
        job = Job(
            progress, turn.caller, services.business, say, today, servers, turn.location, services.public_url
        )
        step = next_step(services.jobs[progress.intent], job)
        if isinstance(step, Choose):
            step = await chosen(state, turn, progress, step)
        if isinstance(step, UseTool) and state.steps_taken >= services.business.limits.steps:
            state.agenda, state.draft = [], state.draft.saying(say("desk.too_many_steps"))
        elif isinstance(step, UseTool | Analyze):
            state.agenda, state.step = [progress, *rest], step
            break
        elif isinstance(step, Ask):
            state.agenda = rest
            _ask(state, step.progress or progress, step)
        else:
            state.agenda = rest
            _finish(state, turn, step.progress or progress, step)
    changes = {name: value for name, value in state if value is not getattr(before, name)}
    return changes | {"step": state.step}


def _ask(state: State, progress: Progress, ask: Ask) -> None:
    waiting = progress.model_copy(
        update={"asking": ask.asking, "question": ask.question, "reminders": REMINDERS}
    )
    words = phrasebook(state.language).sentences(ask.lead, ask.question)
    state.jobs, state.draft = asked(state.jobs, state.draft, waiting, words)
    if state.draft.asker is not waiting:
        state.draft = state.draft.saying(ask.lead)


def _finish(state: State, turn: Turn, progress: Progress, finish: Finish) -> None:
    state.known = state.known.model_copy(update=finish.known)
    state.draft = state.draft.saying(finish.text, finish.retell)
    state.wants_staff = finish.hand_over or state.wants_staff
    state.sources = [*state.sources, *finish.sources]
    if finish.offer and state.draft.asker is None:
        offer = progress.model_copy(update={"asking": "yes_no", "question": finish.offer, "reminders": 0})
        state.draft = state.draft.model_copy(
            update={"question": finish.offer, "asker": offer, "is_offer": True}
        )
    elif not finish.offer and turn.services.jobs[progress.intent].follow_up:
        state.jobs = added(state.jobs, progress)
