"""Words the reply in the person's language, ending with the one question that is open."""

import re
from datetime import timedelta

from langchain_core.messages import AIMessage

from frontdesk.checkpoints import approvals
from frontdesk.checkpoints.records import Approval, Status
from frontdesk.domain.usage import Usage
from frontdesk.jobs.job import Progress
from frontdesk.locales import LANGUAGES
from frontdesk.nodes.open_jobs import added, without
from frontdesk.nodes.state import Draft, State, Update, Work
from frontdesk.nodes.turn import Turn, phrasebook
from frontdesk.understanding.messages import Budget
from frontdesk.understanding.phrasebook import Phrasebook
from frontdesk.understanding.reader import serving

_NEWS_FOR, _MOST_NEWS = timedelta(days=30), 3
_SENTENCE_END = re.compile(r"(?<=\n)|(?<=[.!?] )|(?<=[。！？])")


async def respond(state: State, turn: Turn) -> Update:
    say = phrasebook(state.language)
    if turn.wants_staff:
        state = _while_waiting(state, turn, say)
    draft = state.draft
    pending = await _pending(state, turn)
    # An offer, or a question that was ignored too often, lapses. An approval waits until it is decided.
    jobs = [
        job for job in state.jobs if (job.approval_id in pending if job.approval_id else _still_open(job))
    ]
    if draft.asker and draft.asker.approval_id and draft.asker.approval_id not in pending:
        draft = Draft(parts=draft.parts).saying(say("desk.not_waiting"))
    draft = await _with_news(state, turn, draft, say)
    if len(state.guesses) == 2:
        first, second = (_guess(guess.intent, say) for guess in state.guesses)
        draft = draft.model_copy(update={"question": say("desk.guesses", first=first, second=second)})
    elif (draft.asker is None or draft.is_offer) and not (state.wants_staff or draft.model_asks):
        jobs, draft = _remind(jobs, draft, say)
    if draft.asker is not None:
        jobs = added(jobs, draft.asker)
    text, usage = await _worded(state, turn, draft, say)
    for piece in filter(None, _SENTENCE_END.split(text)):
        turn.emit("token", {"text": piece})
    shown = draft.asker.approval_id if draft.asker else None if draft.question else draft.sent_to_staff
    status, waits = (
        _status(draft, pending),
        turn.wants_staff if state.wants_staff is None else state.wants_staff,
    )
    return {
        "messages": [AIMessage(text)],
        "jobs": jobs,
        "guesses": state.guesses,
        "showing": pending.get(shown or ""),
        "status": "with_staff" if waits and status == "done" else status,
        "wants_staff": state.wants_staff,
        "usage": usage,
        "model_asked": draft.model_asks and not draft.question,
        "cited": state.sources,
        "work": Work(),
        "draft": Draft(),
    }


async def _worded(state: State, turn: Turn, draft: Draft, say: Phrasebook) -> tuple[str, Usage]:
    """The desk's sentences are translated for someone whose language it has no replies in."""
    parts, services = list(dict.fromkeys(draft.parts)), turn.services
    text = say.sentences("\n".join(parts), draft.question or ("" if parts else say("desk.unsure")))
    is_all_the_models = parts and not draft.question and set(parts) <= set(draft.by_model)
    if state.language in (None, *LANGUAGES) or services.writer is None or is_all_the_models:
        return text, state.usage
    budget = Budget(services.business.limits.model_tokens - state.usage.total)
    if translated := await services.writer.translate(text, str(state.language), budget):
        # What was changed is also stated in words that no model has touched.
        text = "\n".join([translated, *(f"✓ {each}" for each in draft.approved)])
    return text, state.usage + budget.usage


def _while_waiting(state: State, turn: Turn, say: Phrasebook) -> State:
    """Words that the desk has no use for were meant for the person who is to come."""
    jobs = turn.services.jobs
    has_no_use = set(state.intents) <= {serving(jobs, "off_topic"), serving(jobs, "chatter")}
    was_answered = state.tool_calls or (state.draft.parts and not state.intents)
    if not has_no_use or was_answered or any(job.question for job in state.jobs):
        return state
    passed_on = Draft().saying(say("handoff.passed_on"))
    return state.model_copy(update={"wants_staff": True, "draft": passed_on, "guesses": []})


async def _pending(state: State, turn: Turn) -> dict[str, Approval]:
    if not any(job and job.approval_id for job in [*state.jobs, state.draft.asker]):
        return {}
    services = turn.services
    return {
        each.id: each
        for each in await services.database.quick_read(approvals.pending, turn.thread_id, services.clock())
    }


def _guess(intent: str, say: Phrasebook) -> str:
    """A job from outside the package has no phrase of ours."""
    return say(f"guesses.{intent}") if say.has(f"guesses.{intent}") else intent.replace("_", " ")


def _still_open(job: Progress) -> bool:
    return job.asking is None or job.reminders > 0


async def _with_news(state: State, turn: Turn, draft: Draft, say: Phrasebook) -> Draft:
    """What became of earlier requests, which no job of this turn would mention."""
    if draft.with_news:
        services, asked = turn.services, []
        if not turn.caller.is_staff:
            since = services.clock() - _NEWS_FOR
            asked = await services.database.read(approvals.put_to_staff, turn.caller, since, _MOST_NEWS)
        news = [say(f"desk.news_{each.status}", summary=each.summary) for each in asked]
        draft = draft.saying("\n".join(news) or draft.if_no_news)
    for job in state.jobs:
        if not (job.approval_id or _still_open(job) or job.asking == "yes_no"):
            draft = draft.saying(say("desk.set_aside", question=say.quote(job.question, 200)))
    return draft


def _remind(jobs: list[Progress], draft: Draft, say: Phrasebook) -> tuple[list[Progress], Draft]:
    """Returns to the job that a side question interrupted."""
    job = next((each for each in reversed(jobs) if each.question and each.reminders), None)
    if job is None:
        return jobs, draft
    if draft.parts:
        question = say("desk.still_open" if job.approval_id else "desk.back_to") + job.question
    else:
        question = say.sentences(say("desk.not_followed"), job.question)
    asker = job.model_copy(update={"reminders": job.reminders - 1})
    return without(jobs, job), draft.model_copy(
        update={"question": question, "asker": asker, "is_offer": False}
    )


def _status(draft: Draft, pending: dict[str, Approval]) -> Status:
    if draft.sent_to_staff in pending or (draft.asker and draft.asker.approval_id in pending):
        return "needs_approval"
    return (
        "needs_input"
        if (draft.question and not draft.is_offer) or draft.model_asks or not draft.parts
        else "done"
    )
