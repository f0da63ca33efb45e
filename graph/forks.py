"""Goes on from an earlier checkpoint, in the same thread or in a copy of it.

Only the desk's memory goes back. No node runs, so nothing is undone and nothing is done again.
"""

from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.checkpoints import approvals, history, threads, turns
from frontdesk.checkpoints.events import Happening
from frontdesk.checkpoints.records import Approval, Decision, Receipt, TurnResult
from frontdesk.checkpoints.saver import Slot
from frontdesk.database.tables import conversations as tables
from frontdesk.database.tables.langgraph import langgraph_runs, langgraph_threads
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.errors import Conflict
from frontdesk.nodes.turn import phrasebook
from frontdesk.services import Services

_COPIED = (tables.messages, tables.history, tables.checkpoints, langgraph_threads, langgraph_runs)


def rewind(
    connection: sa.Connection, services: Services, receipt: Receipt, after: int
) -> tuple[Approval | None, str | None]:
    """Has a turn that this transaction stored begin where turn `after` ended.

    Returns the approval that was showing there, as it is now asked afresh, and the thread's language.
    """
    thread_id, now = receipt.thread_id, services.clock()
    thread, head = threads.locked(connection, thread_id), turns.head(connection, thread_id)
    assert thread is not None and head is not None
    if head.id != receipt.turn_id:
        raise Conflict("A turn is running on this thread. Fork it once that has finished.", "busy")
    if thread.taken_by:
        raise Conflict("Staff have this thread, so it cannot be forked now.", "with_staff")
    if after == receipt.number - 1:
        stored = turns.checkpoint(connection, thread_id)
    else:
        stored = history.checkpoint_after(connection, thread_id, after)
    result = connection.scalar(sa.select(tables.turns.c.result).filter_by(thread_id=thread_id, number=after))
    then = TurnResult.model_validate(result) if result else None
    fresh = {
        each.id: _asked_afresh(connection, services, each, thread, receipt.turn_id)
        for each in reversed(then.approvals if then else [])
    }
    owner, inherited = Caller.from_key(thread.owner), {each.id for each in fresh.values() if each}
    for each in approvals.pending(connection, thread_id, now):
        # The question was on the branch that they left. What they sent to staff is still staff's to decide.
        if each.id not in inherited and (each.approver == "requester" or owner.is_staff):
            by = Caller.from_key(head.sender)
            approvals.settle(connection, each.id, Decision(status="withdrawn", by=by), receipt.turn_id, now)
    connection.execute(tables.checkpoints.delete().filter_by(thread_id=thread_id))
    slot = Slot.load(stored) if stored else Slot()
    if stored:
        slot.interrupts = []
        slot.values.pop("showing", None)
        for job in slot.values.get("jobs", []):
            if renewed := fresh.get(job.get("approval_id")):
                job["approval_id"] = renewed.id
        restored = {"thread_id": thread_id, "encoding": "json", "checkpoint": slot.dump()}
        connection.execute(tables.checkpoints.insert(), restored)
    # Nobody has seen the new question yet, so a "yes" in this turn approves nothing.
    connection.execute(tables.threads.update().filter_by(id=thread_id).values(showing=None))
    connection.execute(tables.turns.update().filter_by(id=head.id).values(forked_from=after, showing=None))
    return fresh.get(then.showing or "") if then else None, slot.values.get("language")


def fork(
    connection: sa.Connection,
    services: Services,
    caller: Caller,
    thread_id: str,
    after: int,
    *,
    ask: bool = True,
) -> Receipt:
    """A turn with no message, finished at once. With `ask`, its reply puts the inherited approval again."""
    thread, now = threads.find(connection, caller, thread_id, to_change=True), services.clock()
    receipt = turns.enqueue(connection, thread, threads.acting_as(caller, thread_id), now)
    showing, language = rewind(connection, services, receipt, after)
    pending = approvals.pending(connection, thread_id, now)
    result = TurnResult(
        thread_id=thread_id, turn_id=receipt.turn_id, status="done", reply="", approvals=pending
    )
    said: list[Happening] = []
    if showing and ask:
        theirs = showing.approver == "requester" or Caller.from_key(thread.owner).is_staff
        reply = phrasebook(language)(
            "desk.confirm" if theirs else "desk.sent_to_staff", summary=showing.summary
        )
        result = result.model_copy(update={"status": "needs_approval", "reply": reply, "showing": showing.id})
        said = [("approval", showing.model_dump(mode="json")), ("token", {"text": reply})]
    turns.finish(connection, receipt.number, result, said, None, now)
    return receipt


def copy(connection: sa.Connection, services: Services, caller: Caller, thread_id: str, new_id: str) -> None:
    """The copy belongs to the original's owner, since staff who make one lend no role."""
    thread, now = threads.find(connection, caller, thread_id, to_change=True), services.clock()
    if turns.head(connection, thread_id) is not None:
        raise Conflict("A turn is running on this thread. Copy it once that has finished.", "busy")
    has_no_token = thread.owner == threads.acting_as(ANONYMOUS, thread_id).key
    owner = ANONYMOUS if has_no_token else Caller.from_key(thread.owner)
    threads.create(connection, new_id, owner, thread.title, now, thread.location)
    carried = {"last_turn": thread.last_turn, "network": thread.network}
    connection.execute(tables.threads.update().filter_by(id=new_id).values(carried))
    for table in _COPIED:
        columns = [each for each in table.c if each.name not in ("id", "thread_id")]
        rows = sa.select(sa.literal(new_id), *columns).where(table.c.thread_id == thread_id)
        names = ["thread_id", *(each.name for each in columns)]
        connection.execute(table.insert().from_select(names, rows.order_by(*table.primary_key)))
    originals = connection.execute(sa.select(tables.turns).filter_by(thread_id=thread_id)).all()
    if copies := [_copied(each, new_id) for each in originals]:
        connection.execute(tables.turns.insert(), copies)
    if approvals.pending(connection, thread_id, now):
        fork(connection, services, caller, new_id, thread.last_turn)


def _copied(turn: sa.Row[Any], thread_id: str) -> dict[str, Any]:
    """It did not run here, so it has no events, trace or retry key."""
    ids = {"thread_id": thread_id, "turn_id": threads.new_id()}
    return turn._asdict() | {
        **dict.fromkeys(("trace", "retry_key", "retry_digest")),
        "id": ids["turn_id"],
        "thread_id": thread_id,
        "first_event": 0,
        "result": turn.result | ids,
    }


def _asked_afresh(
    connection: sa.Connection, services: Services, asked: Approval, thread: sa.Row[Any], turn_id: str
) -> Approval | None:
    """The same call, waiting under a new id. The gate checks it again when it is approved."""
    if (row := approvals.get(connection, asked.id)) is None:
        return None
    now, waits = services.clock(), services.business.approvals
    if not row.may_be_decided_by(Caller.from_key(row.requester)):
        # Staff could not tell a second request from the first, and might allow both.
        if row.status == "approved":
            return None
        if row.waits(now) and row.thread_id == thread.id:
            return row.public
    minutes = waits.staff_minutes if row.approver == "staff" else waits.requester_minutes
    again = {
        **dict.fromkeys(("edits", "reason", "decided_by", "decided_in")),
        "id": threads.new_id(),
        "thread_id": thread.id,
        "requester": thread.owner,
        "summary": asked.summary,
        "status": "pending",
        "created_at": now,
        "expires_at": now + timedelta(minutes=minutes),
    }
    return approvals.add(connection, row.model_copy(update=again), turn_id).public
