"""Pauses for a person, and takes up their decision however it arrives, or their absence."""

import sqlalchemy as sa
from langgraph.types import interrupt

from frontdesk.checkpoints import approvals
from frontdesk.checkpoints.records import Approval, ApprovalRow, Decision
from frontdesk.domain.calls import Outcome
from frontdesk.domain.errors import Invalid
from frontdesk.jobs.job import Progress, UseTool
from frontdesk.nodes.edits import rehearse_edit
from frontdesk.nodes.interrupts import interrupt_value, parse_resume
from frontdesk.nodes.state import State, Update, Verdict, new_turn
from frontdesk.nodes.tool_call import with_outcome
from frontdesk.nodes.turn import Turn, phrasebook
from frontdesk.toolbox.preview import naming
from frontdesk.understanding.reader import serving


async def human_interrupt(state: State, turn: Turn) -> Update:
    if state.verdict is not None:
        return {"verdict": None} | _go_on(state, turn, await _record(turn, state.verdict))
    if turn.nobody_came and state.turn_id != turn.id:
        intent = serving(turn.services.jobs, "nobody_came")
        unanswered = Progress(intent=intent, kind="nobody_came", text="", now=turn.local_time)
        return {**new_turn(turn.id), "guesses": [], "agenda": [unanswered]}
    if turn.decided is not None and state.turn_id != turn.id:
        approval = await turn.services.database.quick_read(approvals.get, turn.decided)
    else:
        assert state.showing is not None
        approval = await _record(turn, await _resumed(turn, state.showing, state.language))
    fresh: Update = {**new_turn(turn.id), "guesses": []}
    return fresh | _go_on(state.model_copy(update=fresh), turn, approval)


async def _resumed(turn: Turn, showing: Approval, language: str | None) -> Verdict:
    """A resume runs this again from the top, so nothing before `interrupt` may change anything."""
    problem = ""
    while True:
        answer, summary = interrupt(interrupt_value(showing, problem)), None
        try:
            word, edits, reason = parse_resume(answer, showing)
            row = await turn.services.database.quick_read(approvals.get, showing.id)
            if edits and row is not None and not turn.inherits(row):
                summary = (await rehearse_edit(turn.services, row, edits, language)).summary
        except Invalid as error:
            problem = str(error)
        else:
            decision = Decision(
                status="rejected" if word == "reject" else "approved",
                by=turn.sender,
                edits=edits,
                summary=summary,
                reason=reason and turn.services.secrets.hide(reason),
            )
            return Verdict(approval_id=showing.id, decision=decision)


async def _record(turn: Turn, verdict: Verdict) -> ApprovalRow | None:
    def record(connection: sa.Connection) -> ApprovalRow | None:
        approval, decision = approvals.get(connection, verdict.approval_id), verdict.decision
        if approval is None:
            return None
        if turn.inherits(approval):
            # The row stays as its own branch left it. Here a no ends the job, and a yes only reopens it.
            status = "pending" if decision.status == "approved" else decision.status
            here = {"status": status, "reason": decision.reason, "decided_by": approval.requester}
            return approval.model_copy(update=here | {"decided_in": turn.id})
        if not approval.may_be_decided_by(turn.sender):
            if decision.status == "approved" or turn.sender.key != approval.requester:
                return approval
            # Whoever asked may always take the request back.
            decision = Decision(status="withdrawn", by=turn.sender)
        return approvals.settle(connection, approval.id, decision, turn.id, turn.services.clock())

    return await turn.journal.commit(record)


def _go_on(state: State, turn: Turn, approval: ApprovalRow | None) -> Update:
    """Only the turn that the row names acts on it."""
    if approval is None or approval.decided_in != turn.id:
        waits = approval and approval.status == "pending" and not approval.may_be_decided_by(turn.sender)
        draft = state.draft.saying(
            phrasebook(state.language)("desk.still_with_staff" if waits else "desk.not_waiting")
        )
        return {
            "draft": draft.model_copy(update={"sent_to_staff": approval.id if approval and waits else None})
        }
    # An edit was priced as it was approved.
    paused = Progress.model_validate(approval.job | ({"quoted": None} if approval.edits else {}))
    state = state.model_copy(update={"agenda": [paused, *state.agenda]})
    update = {"agenda": state.agenda, "jobs": [job for job in state.jobs if job.approval_id != approval.id]}
    if approval.status == "pending":
        return update | {"draft": state.draft.saying(phrasebook(state.language)("desk.asked_afresh"))}
    if approval.status == "approved":
        return update | {
            "approved": approval.id,
            "step": UseTool(call=approval.call, summary=approval.summary),
        }
    by_another = approval.status == "rejected" and approval.decided_by != approval.requester
    cause = {"code": "rejected_by_staff" if by_another else approval.status, "summary": approval.summary}
    outcome = Outcome.of(approval.call, "rejected", cause | {"reason": approval.reason})
    named = naming(turn.services.gate, outcome).model_dump(exclude_defaults=True)
    turn.emit("tool_result", outcome.model_dump(mode="json") | named)
    return update | with_outcome(state, outcome) | {"tool_calls": [*state.tool_calls, outcome]}
