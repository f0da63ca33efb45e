"""Approvals. The row is the truth: it says what may run, for whom, and on whose word."""

from datetime import datetime
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from frontdesk.checkpoints import threads, turns
from frontdesk.checkpoints.paging import Page, page
from frontdesk.checkpoints.records import Approval, ApprovalRow, Approver, AuditEntry, Decision, Receipt
from frontdesk.database.engine import lock
from frontdesk.database.outbox import alert_staff, dismiss_alerts, publish
from frontdesk.database.tables.conversations import EXPIRY, approvals, audit
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Call
from frontdesk.domain.errors import Conflict, Forbidden, Missing

_VERBS = {
    "approved": "approve",
    "rejected": "reject",
    "expired": "expire",
    "replaced": "replace",
    "withdrawn": "withdraw",
}
_IS_PENDING = approvals.c.status == "pending"
_ONE = sa.select(approvals).where(approvals.c.id == sa.bindparam("approval"))
_PENDING = (
    sa.select(approvals)
    .where(approvals.c.thread_id == sa.bindparam("thread"), _IS_PENDING)
    .where(sa.bindparam("now") < EXPIRY)
)
_NEW_APPROVAL, _NEW_ENTRY = approvals.insert(), audit.insert()
_END = approvals.update().where(approvals.c.id == sa.bindparam("approval"), _IS_PENDING).returning(approvals)
_END_IN_TIME = _END.where(sa.bindparam("now") < EXPIRY)


def get(connection: sa.Connection, approval_id: str) -> ApprovalRow | None:
    row = connection.execute(_ONE, {"approval": approval_id}).first()
    return None if row is None else _as_row(row)


def pending(connection: sa.Connection, thread_id: str, now: datetime) -> list[Approval]:
    """Newest first. Asked to sort them, SQLite would walk every thread's approvals in that order."""
    rows = connection.execute(_PENDING, {"thread": thread_id, "now": now})
    return [_as_approval(row) for row in sorted(rows, key=attrgetter("created_at", "id"), reverse=True)]


def add(connection: sa.Connection, approval: ApprovalRow, turn_id: str) -> ApprovalRow:
    """A replay finds the row that its first attempt made. Asking twice for one thing leaves one approval."""
    if (earlier := get(connection, approval.id)) is not None:
        return earlier
    for other in pending(connection, approval.thread_id, approval.created_at):
        if (other.server, other.tool, other.args) == (approval.server, approval.tool, approval.args):
            settle(connection, other.id, Decision(status="replaced"), turn_id, approval.created_at)
    connection.execute(_NEW_APPROVAL, {**approval.model_dump(), "turn_id": turn_id})
    _tell_of(connection, approval)
    return approval


def settle(
    connection: sa.Connection, approval_id: str, decision: Decision, turn_id: str, now: datetime
) -> ApprovalRow | None:
    """The one conditional update that ends an approval. Returns the row as it then is, whoever won."""
    decided_by = decision.by.key if decision.by else None
    change = decision.model_dump(exclude={"by"} if decision.summary else {"by", "summary"})
    change |= {"decided_by": decided_by, "decided_in": turn_id}
    end, in_time = (_END, {}) if decision.status == "expired" else (_END_IN_TIME, {"now": now})
    row = connection.execute(end, {"approval": approval_id, **in_time, **change}).first()
    if row is None:
        return get(connection, approval_id)
    entry = {name: row._mapping[name] for name in ("thread_id", "server", "tool", "requester", "reason")}
    verb = "edit" if decision.edits else _VERBS[decision.status]
    connection.execute(
        _NEW_ENTRY,
        {**entry, "approval_id": row.id, "decision": verb, "decided_by": decided_by, "decided_at": now},
    )
    if decision.status == "approved":
        turns.carry(connection, turn_id, approval_id)
    if row.approver == "staff":
        dismiss_alerts(connection, now, once=f"approval {row.id}")
    decided = _as_row(row)
    told = decided.model_dump(mode="json", exclude={"job", "decided_in"})
    publish(connection, "approval.decided", told, thread_id=row.thread_id, now=now)
    return decided


def find(connection: sa.Connection, caller: Caller, thread_id: str, approval_id: str) -> ApprovalRow:
    return _of_thread(connection, threads.find(connection, caller, thread_id), approval_id)


def to_decide(
    connection: sa.Connection, caller: Caller, thread_id: str, approval_id: str, *, to_change: bool = False
) -> tuple[sa.Row[Any], ApprovalRow]:
    """The thread and its approval, if the caller may decide it."""
    thread = threads.find(connection, caller, thread_id, to_change=to_change)
    approval = _of_thread(connection, thread, approval_id)
    if not approval.may_be_decided_by(threads.acting_as(caller, thread_id)):
        raise Forbidden("Only staff may decide this approval.", "staff_approval")
    return thread, approval


def decide(
    connection: sa.Connection,
    caller: Caller,
    thread_id: str,
    approval_id: str,
    decision: Decision,
    now: datetime,
) -> Receipt:
    """Records the decision, and queues the turn that carries it out. A repeat finds that turn."""
    thread, approval = to_decide(connection, caller, thread_id, approval_id, to_change=True)
    if approval.waits(now):
        decider = threads.acting_as(caller, thread_id)
        receipt = turns.enqueue(connection, thread, decider, now, approval_id=approval_id)
        settle(connection, approval_id, decision.model_copy(update={"by": decider}), receipt.turn_id, now)
        return receipt
    same = (approval.status, approval.edits) == (decision.status, decision.edits)
    if same and (first := turns.receipt(connection, approval.decided_in)):
        return first
    raise too_late(approval)


def too_late(approval: ApprovalRow) -> Conflict:
    if approval.status in ("pending", "expired"):
        return Conflict("This approval has expired. Ask again for a new one.", "expired")
    return Conflict(f"This approval was already {approval.status}.", approval.status)


def overdue(connection: sa.Connection, now: datetime) -> list[tuple[str, str]]:
    query = sa.select(approvals.c.thread_id, approvals.c.id).where(_IS_PENDING, approvals.c.expires_at <= now)
    return [(row.thread_id, row.id) for row in connection.execute(query.limit(100))]


def expire(connection: sa.Connection, thread_id: str, approval_id: str, now: datetime) -> None:
    """Ends it, and queues a turn that tells the thread."""
    thread = threads.locked(connection, thread_id)
    approval = get(connection, approval_id)
    if thread is not None and approval is not None and approval.status == "pending":
        receipt = turns.enqueue(
            connection, thread, Caller.from_key(thread.owner), now, approval_id=approval_id
        )
        settle(connection, approval_id, Decision(status="expired"), receipt.turn_id, now)


def withdraw_opened_in(connection: sa.Connection, thread_id: str, turn_id: str, now: datetime) -> None:
    """A turn that gave no reply must leave nothing waiting that the person never saw."""
    opened = approvals.c.thread_id == thread_id, _IS_PENDING, approvals.c.turn_id == turn_id
    for approval_id in connection.scalars(sa.select(approvals.c.id).where(*opened)).all():
        settle(connection, approval_id, Decision(status="withdrawn"), turn_id, now)


def listed(
    connection: sa.Connection,
    caller: Caller,
    approver: Approver | None,
    now: datetime,
    after: str | None,
    limit: int,
) -> Page[Approval]:
    own = sa.true() if caller.is_staff else approvals.c.requester == caller.key
    query = sa.select(approvals).where(own, _IS_PENDING, now < EXPIRY)
    query = query.where(approvals.c.approver == approver) if approver else query
    return page(connection, query, (approvals.c.created_at, approvals.c.id), _as_approval, after, limit)


def put_to_staff(connection: sa.Connection, requester: Caller, since: datetime, limit: int) -> list[Approval]:
    """What they have asked staff to approve, in any thread, newest first."""
    stands = approvals.c.status.in_(["pending", "approved", "rejected", "expired"])
    query = sa.select(approvals).filter_by(requester=requester.key).where(stands)
    rows = connection.execute(query.where(approvals.c.created_at >= since))
    theirs = sorted((row for row in rows if row.approver == "staff"), key=attrgetter("created_at", "id"))
    return [_as_approval(row) for row in theirs[::-1][:limit]]


def audit_direct(connection: sa.Connection, call: Call, staff: Caller, key: str, now: datetime) -> None:
    """A retry with the same key is the same decision."""
    lock(connection, f"audit {key}")
    earlier = audit.c.approval_id == key, audit.c.server == call.server, audit.c.tool == call.tool
    if connection.scalar(sa.select(sa.exists().where(*earlier))):
        return
    entry = {
        "approval_id": key,
        "thread_id": "",
        "server": call.server,
        "tool": call.tool,
        "decision": "approve",
    }
    connection.execute(
        _NEW_ENTRY, {**entry, "requester": staff.key, "decided_by": staff.key, "decided_at": now}
    )


def audit_log(connection: sa.Connection, after: str | None, limit: int) -> Page[AuditEntry]:
    def as_entry(row: sa.Row[Any]) -> AuditEntry:
        return AuditEntry.model_validate(row._asdict())

    return page(connection, sa.select(audit), (audit.c.decided_at, audit.c.id), as_entry, after, limit)


def _of_thread(connection: sa.Connection, thread: sa.Row[Any], approval_id: str) -> ApprovalRow:
    approval = get(connection, approval_id)
    if approval is None or approval.thread_id != thread.id:
        raise Missing("This thread has no such approval.", "unknown_approval")
    return approval


def _tell_of(connection: sa.Connection, approval: ApprovalRow) -> None:
    thread_id, now = approval.thread_id, approval.created_at
    publish(
        connection,
        "approval.requested",
        approval.public.model_dump(mode="json"),
        thread_id=thread_id,
        now=now,
    )
    if not approval.may_be_decided_by(Caller.from_key(approval.requester)):
        facts = {"approval_id": approval.id, "summary": approval.summary, "once": f"approval {approval.id}"}
        alert_staff(connection, "approval", made_by=approval.requester, now=now, thread_id=thread_id, **facts)


def _as_row(row: sa.Row[Any]) -> ApprovalRow:
    return ApprovalRow.model_validate(row._asdict())


def _as_approval(row: sa.Row[Any]) -> Approval:
    return Approval.model_validate(row._asdict())
