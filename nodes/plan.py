"""Asks the job under way for its next step, and goes back to the chat model when that has more to do."""

from typing import Any

from frontdesk.access.links import without_link_keys
from frontdesk.jobs.definition import JobType
from frontdesk.jobs.job import Analyze, Ask, Finish, Job, Progress, UseTool
from frontdesk.jobs.replay import Step, next_step
from frontdesk.nodes.agent import ask_model, paused, resumed, told
from frontdesk.nodes.open_jobs import REMINDERS, added, asked, offered
from frontdesk.nodes.relay import relayed
from frontdesk.nodes.state import State, Update
from frontdesk.nodes.turn import Turn, phrasebook
from frontdesk.understanding.reader import Reading, serving


async def plan(state: State, turn: Turn) -> Update:
    if state.verdict is not None:
        return {"step": None}
    before, state = state, state.model_copy(update={"step": None})
    most_steps = turn.services.business.limits.steps
    while state.agenda and state.step is None:
        progress, *state.agenda = state.agenda
        if not progress.outcomes:
            progress = progress.model_copy(update={"known": state.known})
        state.intents = list(dict.fromkeys([*state.intents, progress.intent]))
        step, ran = _next(state, turn, progress)
        if isinstance(step, UseTool) and state.steps_taken >= most_steps:
            _stop(state)
        elif isinstance(step, UseTool | Analyze):
            state.agenda, state.step = [progress, *state.agenda], step
        elif isinstance(step, Ask):
            _ask(state, turn, step.progress or ran, step)
        else:
            _finish(state, turn, step.progress or ran, step)
    if state.step is None and state.work.goes_on and turn.services.agent:
        if state.work.rounds > most_steps:
            _stop(state)
        else:
            await _go_back_to_the_model(state, turn)
    changes = {name: value for name, value in state if value is not getattr(before, name)}
    return changes | {"step": state.step}


def _next(state: State, turn: Turn, progress: Progress) -> tuple[Step, Progress]:
    services, say = turn.services, phrasebook(state.language)
    job_type = services.jobs.get(progress.intent)
    if job_type is None:
        # The owner took the job away while it waited.
        job_type = services.jobs[serving(services.jobs, "tool")]
    if turn.caller.role not in job_type.roles and not progress.outcomes:
        pass_on = progress.turned_to(serving(services.jobs, "pass_on"), "pass_on").with_slots(
            customer_id=None
        )
        offer = "" if turn.caller.is_staff else say("desk.offer_staff")
        return Finish(say(f"desk.forbidden_for_{turn.caller.role}"), progress=pass_on, offer=offer), progress
    today = services.business.local(services.clock()).date()
    servers = list(services.gate.servers.outside)
    job = Job(
        progress,
        _slots(job_type, progress),
        turn.caller,
        services.business,
        say,
        today,
        servers,
        turn.location,
        services.public_url,
    )
    return next_step(job_type, job), job.progress


def _slots(job_type: JobType, progress: Progress) -> Any:
    """While a slot with no default is missing, the job's steps are not run."""
    needed = {name for name, slot in job_type.slots.model_fields.items() if slot.is_required()}
    return (
        job_type.slots.model_validate(progress.slots)
        if needed <= progress.slots.keys()
        else job_type.slots.model_construct()
    )


async def _go_back_to_the_model(state: State, turn: Turn) -> None:
    reading = await turn.journal.once(
        f"commands {state.work.rounds}", Reading, lambda: ask_model(state, turn)
    )
    state.reading, state.language = reading, reading.language


def _stop(state: State) -> None:
    state.agenda, state.work = [], state.work.model_copy(update={"goes_on": False})
    state.draft = state.draft.saying(phrasebook(state.language)("desk.too_many_steps"))


def _ask(state: State, turn: Turn, progress: Progress, ask: Ask) -> None:
    if "call" in progress.notes and state.work.exchange:
        progress = paused(state.work, progress)
    waiting = progress.model_copy(
        update={"asking": ask.asking, "question": ask.question, "reminders": REMINDERS}
    )
    words = phrasebook(state.language).sentences(ask.lead, ask.question)
    if ask.asking == "yes_no":
        waiting = waiting.model_copy(update={"offered_at": turn.services.clock()})
    state.work = told(state.work, progress.call_id, f"The desk asks the person: {words}")
    state.jobs, state.draft = asked(state.jobs, state.draft, waiting, words)
    if state.draft.asker is not waiting:
        state.draft = state.draft.saying(ask.lead)


def _finish(state: State, turn: Turn, progress: Progress, finish: Finish) -> None:
    state.known = state.known.model_copy(update=finish.known)
    draft = state.draft.saying(finish.text)
    marks: Update = {
        "model_asks": draft.model_asks or finish.asks,
        "with_news": draft.with_news or finish.with_news,
    }
    marks["if_no_news"] = draft.if_no_news or finish.if_no_news
    own_words = (finish.text,) if finish.text == progress.notes.get("answer") else ()
    state.draft = draft.model_copy(update={**marks, "by_model": (*draft.by_model, *own_words)})
    state.wants_staff = finish.hand_over or state.wants_staff
    state.sources = [*state.sources, *finish.sources]
    _report(state, turn, progress, finish)
    job_type = turn.services.jobs.get(progress.intent)
    # An answer to staff's reply reaches them anyway.
    if finish.offer and not (job_type and job_type.relays and relayed(turn)):
        made = progress.model_copy(update={"offered_at": turn.services.clock()})
        state.draft = offered(state.draft, made, finish.offer)
    elif job_type and job_type.follow_up:
        state.jobs = added(state.jobs, progress)


def _report(state: State, turn: Turn, progress: Progress, finish: Finish) -> None:
    """Keeps how the job ended, in case the chat model is asked again."""
    work = state.work

    def hide(text: str) -> str:
        return str(without_link_keys(turn.services.secrets.hide(text)))

    if finish.for_model is None:
        state.work = (
            told(work, progress.call_id, f"The desk tells the person: {hide(finish.text)}")
            if work.exchange
            else work
        )
    elif not any(call.id == progress.call_id for each in work.exchange for call in each.tool_calls):
        state.work = resumed(progress, hide(finish.for_model))
    else:
        outcome, result = progress.outcomes[-1], hide(finish.for_model)
        # The documents are the owner's own words.
        read = {
            "results": [*work.results, result] if outcome.status == "done" else work.results,
            "exposed": work.exposed or outcome.server != "docs",
        }
        state.work = told(work, progress.call_id, result, goes_on=True).model_copy(update=read)
