"""Words the reply in the person's language, ending with the one question that is open."""

from langchain_core.messages import AIMessage

from frontdesk.checkpoints import approvals
from frontdesk.checkpoints.records import Approval, Status
from frontdesk.jobs.job import Progress
from frontdesk.nodes.open_jobs import added, without
from frontdesk.nodes.reply import Reply
from frontdesk.nodes.state import Draft, Part, State, Update
from frontdesk.nodes.turn import Turn, phrasebook
from frontdesk.understanding.phrasebook import Phrasebook


async def respond(state: State, turn: Turn) -> Update:
    say = phrasebook(state.language)
    if turn.wants_staff:
        state = _while_waiting(state, say)
    draft = state.draft
    pending = await _pending(state, turn)
    # An offer, or a question that was ignored too often, lapses. An approval waits until it is decided.
    jobs = [
        job for job in state.jobs if (job.approval_id in pending if job.approval_id else _still_open(job))
    ]
    if draft.asker and draft.asker.approval_id and draft.asker.approval_id not in pending:
        draft = Draft(parts=draft.parts).saying(say("desk.not_waiting"))
    draft = _with_news(state, draft, pending, say)
    if len(state.guesses) == 2:
        first, second = (_guess(guess.intent, say) for guess in state.guesses)
        draft = draft.model_copy(update={"question": say("desk.guesses", first=first, second=second)})
    elif (draft.asker is None or draft.is_offer) and not state.wants_staff:
        jobs, draft = _remind(jobs, draft, say)
    if draft.asker is not None:
        jobs = added(jobs, draft.asker)
    warmth = state.reading.warmth if state.reading and state.intents else ""
    reply = Reply(turn, say, state.usage)
    reply.add(warmth)
    for number, part in enumerate(_distinct(draft.parts)):
        await reply.add_part(part, own_line=number > 0)
    reply.add(draft.question or ("" if reply.text else say("desk.unsure")))
    shown = draft.asker.approval_id if draft.asker else None if draft.question else draft.sent_to_staff
    status, waits = (
        _status(draft, pending),
        turn.wants_staff if state.wants_staff is None else state.wants_staff,
    )
    return {
        "messages": [AIMessage(reply.text)],
        "jobs": jobs,
        "guesses": state.guesses,
        "showing": pending.get(shown or ""),
        "status": "with_staff" if waits and status == "done" else status,
        "wants_staff": state.wants_staff,
        "usage": reply.usage,
        "reading": None,
        "draft": Draft(),
    }


def _while_waiting(state: State, say: Phrasebook) -> State:
    """Words that the desk has no use for were meant for the person who is to come."""
    reading = state.reading
    if reading is None or state.tool_calls or any(job.question for job in state.jobs):
        return state
    if reading.answer == "never_mind":
        called_off = Draft().saying(say("handoff.called_off"))
        return state.model_copy(update={"wants_staff": False, "draft": called_off})
    if set(state.intents) <= {"out_of_scope", "small_talk"} and not reading.answer:
        passed_on = Draft().saying(say("handoff.passed_on"))
        return state.model_copy(update={"wants_staff": True, "draft": passed_on, "guesses": []})
    return state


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


def _with_news(state: State, draft: Draft, pending: dict[str, Approval], say: Phrasebook) -> Draft:
    """What became of earlier requests, which no job of this turn would mention."""
    for job in state.jobs:
        waiting = pending.get(job.approval_id or "")
        if waiting and not job.question and "check_status" in state.intents:
            draft = draft.saying(say("desk.with_staff", summary=waiting.summary))
        elif not (job.approval_id or _still_open(job) or job.asking == "yes_no"):
            draft = draft.saying(say("desk.set_aside", question=say.quote(job.question, 200)))
    return draft


def _distinct(parts: tuple[Part, ...]) -> list[Part]:
    return [part for number, part in enumerate(parts) if part not in parts[:number]]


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
    return "needs_input" if (draft.question and not draft.is_offer) or not draft.parts else "done"
