"""The only place where a conversation runs a tool. A call that needs approval is only proposed."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta

from frontdesk.checkpoints import approvals, threads
from frontdesk.checkpoints.records import ApprovalRow, Approver, Decision
from frontdesk.domain.calls import Call, Outcome
from frontdesk.domain.errors import Refusal
from frontdesk.jobs.job import UseTool
from frontdesk.nodes.agent import paused, told
from frontdesk.nodes.edits import describe
from frontdesk.nodes.open_jobs import REMINDERS, added, asked
from frontdesk.nodes.state import State, Update
from frontdesk.nodes.turn import Turn, phrasebook
from frontdesk.toolbox.exposure import Exposure
from frontdesk.toolbox.preview import naming


async def tool_call(state: State, turn: Turn) -> Update:
    step = state.step
    assert isinstance(step, UseTool)
    gate, call, taken = turn.services.gate, step.call, {"steps_taken": state.steps_taken + 1}
    if (approval_id := state.approved) is not None:
        return taken | await _run(state, turn, step, lambda: _carry_out(state, turn, call, approval_id))
    step = step.model_copy(update={"call": (call := await gate.fitted(call))})
    exposure = _exposure(state) if step.chosen_by_model or state.agenda[0].exposed else None
    approver = None
    # The gate refuses again when it is called, and that refusal is the job's outcome.
    with suppress(Refusal):
        approver = gate.approver(call, turn.caller, exposure)
    if approver is not None:
        return taken | await _propose(state, turn, step, approver)

    async def send() -> Outcome:
        if not gate.writes(call):
            return await gate.call(call, turn.caller, None, exposure, turn.thread_id)
        await turn.journal.save()
        return await gate.call(call, turn.caller, turn.key(state.steps_taken), exposure, turn.thread_id)

    return taken | await _run(state, turn, step, send)


async def _carry_out(state: State, turn: Turn, call: Call, approval_id: str) -> Outcome:
    """Unless the owner has changed the price that the approver was shown."""
    services, quoted = turn.services, state.agenda[0].quoted
    if quoted is not None:
        price = _price(await services.gate.rehearse(call, turn.caller))
        if price is not None and price != quoted:
            cause = {
                "code": "price_changed",
                "error": "The price has changed.",
                "price": services.business.money(price),
            }
            return Outcome.of(call, "failed", cause)
    return await services.gate.carry_out(approval_id)


def _price(rehearsal: Outcome) -> float | None:
    return (
        rehearsal.result.get("total_price", rehearsal.result.get("price"))
        if rehearsal.status == "done"
        else None
    )


def with_outcome(state: State, outcome: Outcome) -> Update:
    progress, *rest = state.agenda
    return {"agenda": [progress.model_copy(update={"outcomes": [*progress.outcomes, outcome]}), *rest]}


def _exposure(state: State) -> Exposure:
    typed = [state.agenda[0].text, *(each.text for each in state.messages if each.type == "human")]
    return Exposure.of(state.tainted, typed)


async def _run(state: State, turn: Turn, step: UseTool, send: Callable[[], Awaitable[Outcome]]) -> Update:
    named = naming(turn.services.gate, step.call).model_dump(exclude_defaults=True)
    turn.emit("tool_call", step.call.model_dump(mode="json") | named)
    outcome = await turn.journal.once(f"call {state.steps_taken}", Outcome, send)
    turn.emit("tool_result", outcome.model_dump(mode="json") | named)
    # Any result may quote what strangers wrote, and a model later reads it, at least in the history.
    seen: Update = {"tool_calls": [*state.tool_calls, outcome], "approved": None, "tainted": True}
    if outcome.status != "done" or not turn.services.gate.writes(outcome):
        return with_outcome(state, outcome) | seen
    summary, (progress, *rest) = _summary(state, turn, step), with_outcome(state, outcome)["agenda"]
    if state.approved:
        seen["draft"] = state.draft.model_copy(update={"approved": (*state.draft.approved, summary)})
    return seen | {"agenda": [progress.model_copy(update={"done": [*progress.done, summary]}), *rest]}


def _summary(state: State, turn: Turn, step: UseTool) -> str:
    return step.summary or describe(turn.services, step.call, state.language).summary


async def _propose(state: State, turn: Turn, step: UseTool, approver: Approver) -> Update:
    services, (progress, *rest), say = turn.services, state.agenda, phrasebook(state.language)
    rehearsal = await turn.journal.once(
        f"rehearsal {state.steps_taken}", Outcome, lambda: services.gate.rehearse(step.call, turn.caller)
    )
    if rehearsal.status != "done":
        return with_outcome(state, rehearsal)
    work = state.work
    if step.chosen_by_model and work.exchange:
        work = work.model_copy(update={"proposed": [*work.proposed, step.call]})
        progress = paused(work, progress)
    progress = progress.model_copy(
        update={"fixed": list(services.jobs[progress.intent].fixed), "quoted": _price(rehearsal)}
    )
    work = told(work, progress.call_id, "It waits for approval. The desk tells the person.")
    now, waits = services.clock(), services.business.approvals
    approval = ApprovalRow(
        **step.call.model_dump(),
        id=threads.new_id() if turn.may_be_fork else turn.key(state.steps_taken),
        thread_id=turn.thread_id,
        summary=_summary(state, turn, step),
        approver=approver,
        status="pending",
        requester=turn.caller.key,
        job=progress.model_dump(mode="json", exclude_defaults=True),
        created_at=now,
        expires_at=now
        + timedelta(minutes=waits.staff_minutes if approver == "staff" else waits.requester_minutes),
    )
    approval = await turn.journal.commit(lambda connection: approvals.add(connection, approval, turn.id))
    turn.emit("approval", approval.public.model_dump(mode="json"))
    # A run that is replayed from a checkpoint would repeat the yes, and so asks.
    if progress.agreed and approver == "requester" and not (progress.done or turn.may_be_fork):
        yes = Decision(status="approved", by=turn.sender)
        row = await turn.journal.commit(lambda db: approvals.settle(db, approval.id, yes, turn.id, now))
        if row and row.status == "approved" and row.decided_in == turn.id:
            approved = state.model_copy(update={"approved": approval.id})
            return await _run(approved, turn, step, lambda: services.gate.carry_out(approval.id))
    waiting = progress.model_copy(update={"asking": "approval", "approval_id": approval.id})
    if not approval.may_be_decided_by(turn.caller):
        draft = state.draft.saying(say("desk.sent_to_staff", summary=approval.summary))
        draft = draft.model_copy(update={"sent_to_staff": approval.id})
        return {"agenda": rest, "jobs": added(state.jobs, waiting), "draft": draft, "work": work}
    confirm = say("desk.confirm", summary=approval.summary)
    waiting = waiting.model_copy(update={"question": confirm, "reminders": REMINDERS})
    jobs, draft = asked(state.jobs, state.draft, waiting, say.sentences(step.lead, step.question or confirm))
    if draft.asker is not waiting:
        draft = draft.saying(say("desk.also_waiting", summary=approval.summary))
    return {
        "agenda": rest,
        "jobs": jobs,
        "draft": draft,
        "work": work,
        "known": state.known.model_copy(update=step.known),
    }
