"""Tracks a complaint from its action plan, through staff's reply, to its resolution."""

from collections.abc import Sequence
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import Field

from frontdesk.database.outbox import alert_staff, queue_mail, queue_run
from frontdesk.database.tables.conversations import messages, threads
from frontdesk.database.tables.customers import customers
from frontdesk.database.tables.feedback import feedback, feedback_answers, feedback_topics, follow_ups
from frontdesk.database.tables.imports import deleted_feedback, imported_feedback
from frontdesk.database.tables.notes import tasks
from frontdesk.database.tables.workflows import alerts, mails, runs
from frontdesk.domain.errors import Conflict, Missing
from frontdesk.domain.harm import mentions_harm
from frontdesk.domain.records.feedback import (
    NEGATIVE_FEEDBACK_ALERT,
    SEND_REPLY,
    Answer,
    DeletedFeedback,
    Feedback,
    FeedbackDetail,
    FollowUp,
    FollowUps,
    Plan,
    Severity,
)
from frontdesk.domain.text.addresses import address_in
from frontdesk.mcp_servers.arguments import Count, Day, Number, Reply, Words
from frontdesk.mcp_servers.feedback.entries import ANONYMOUS, QUOTED, Contact, as_feedback
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

Line = Annotated[str, Field(min_length=1, max_length=1000)]

WITH_ACCOUNTS = (
    sa.select(feedback, follow_ups.c.mail_subject, customers.c.email.label("account_email"))
    .join_from(follow_ups, feedback)
    .outerjoin(customers, customers.c.id == feedback.c.customer_id)
)
_OWN = ("severity", "plan", "draft", "task_id", "replied_by", "resolved_by")
_POSTED = messages.c.thread_id == feedback.c.thread_id, messages.c.content == feedback.c.reply
_IN_THREAD = sa.case(
    (feedback.c.thread_id.is_(None), None),
    (~sa.exists().where(threads.c.id == feedback.c.thread_id), "deleted"),
    (sa.exists().where(*_POSTED, messages.c.role == "staff"), "done"),
    (feedback.c.reply.is_not(None), "waiting"),
).label("in_thread")
_FOLLOW_UPS = WITH_ACCOUNTS.add_columns(
    *(follow_ups.c[name] for name in _OWN), tasks.c.due_date, _IN_THREAD
).outerjoin(tasks, tasks.c.id == follow_ups.c.task_id)


def fetch_feedback(work: Work, feedback_id: Number) -> FeedbackDetail:
    """One piece of feedback, with the topics that it speaks ill of."""
    work.require_staff()
    (entry,) = as_feedback(work, [_entry(work, feedback_id)])
    faulted = sa.select(feedback_topics.c.topic).filter_by(feedback_id=feedback_id, sentiment="negative")
    return FeedbackDetail(**dict(entry), faulted=sorted(work.connection.scalars(faulted)))


def open_follow_up(
    work: Work,
    feedback_id: Number,
    severity: Severity,
    plan: Plan,
    draft: Reply,
    mail_subject: Line,
    task: Line,
    due_date: Day,
) -> FollowUp:
    """Gives a complaint its action plan, a drafted reply and a task, and alerts staff.

    The desk does this by itself for new negative feedback. A complaint that has a follow-up keeps it.
    """
    work.require_staff()
    entry = _entry(work, feedback_id, hold=True)
    if found := _find(work, feedback.c.id == feedback_id, 1):
        return found[0]
    # The task is about whoever complained, and is erased with them.
    new_task = tasks.insert().values(
        title=task, due_date=due_date, status="open", made_by=entry.made_by, created_at=work.now
    )
    row = {
        "feedback_id": feedback_id,
        "severity": severity,
        "plan": plan.model_dump(),
        "draft": draft,
        "mail_subject": mail_subject,
        "task_id": work.connection.scalar(new_task.returning(tasks.c.id)),
        "created_at": work.now,
    }
    work.connection.execute(follow_ups.insert(), row)
    _change_entry(work, feedback_id, status="following_up")
    alert_staff(
        work.connection,
        "negative_feedback",
        made_by=entry.made_by,
        now=work.now,
        location=entry.location,
        feedback_id=feedback_id,
        words=entry.feedback[:QUOTED],
        name=None if entry.customer_name == ANONYMOUS else entry.customer_name,
        rating=entry.rating,
        severity=severity,
        plan=plan.model_dump(),
    )
    return fetch_follow_up(work, feedback_id)


def list_follow_ups(
    work: Work, resolved: bool = False, before: Number | None = None, max_results: Count = 50
) -> FollowUps:
    """The complaints that are being followed up, or those resolved, newest first.

    For the next page, give the last one's `feedback_id` as `before`.
    """
    work.require_staff()
    wanted: sa.ColumnElement[bool] = follow_ups.c.resolved_at.is_(None)
    wanted = ~wanted if resolved else wanted
    if before is not None:
        wanted &= follow_ups.c.feedback_id < before
    return FollowUps(follow_ups=_find(work, wanted, max_results))


def fetch_follow_up(work: Work, feedback_id: Number) -> FollowUp:
    """A complaint with its action plan, drafted reply and task."""
    work.require_staff()
    if found := _find(work, feedback.c.id == feedback_id, 1):
        return found[0]
    raise Missing(f"Feedback {feedback_id} has no follow-up.", "unknown_follow_up")


def reply_to_feedback(work: Work, feedback_id: Number, reply: Reply) -> FollowUp:
    """Sends the one reply to a complaint: to its thread, and by e-mail now or when an address is given."""
    work.require_staff()
    entry = _entry(work, feedback_id, hold=True)
    follow_up = fetch_follow_up(work, feedback_id)
    if follow_up.replied_by is not None:
        if follow_up.reply == reply:
            return follow_up
        raise Conflict(f"{follow_up.replied_by} has already replied. Nothing was sent.", "already_replied")
    _change_entry(work, feedback_id, reply=reply, status="resolved" if follow_up.resolved_by else "replied")
    _change_follow_up(work, feedback_id, replied_by=work.caller.id, replied_at=work.now)
    mail_reply(work, feedback_id)
    if entry.thread_id is not None:
        queue_run(work.connection, SEND_REPLY, str(feedback_id), now=work.now, feedback_id=feedback_id)
    return fetch_follow_up(work, feedback_id)


def resolve_feedback(work: Work, feedback_id: Number) -> FollowUp:
    """Marks a complaint as resolved, completes its task and dismisses its alerts."""
    work.require_staff()
    _entry(work, feedback_id, hold=True)
    follow_up = fetch_follow_up(work, feedback_id)
    if follow_up.resolved_by is not None:
        return follow_up
    _change_entry(work, feedback_id, status="resolved")
    _change_follow_up(work, feedback_id, resolved_by=work.caller.id, resolved_at=work.now)
    work.connection.execute(tasks.update().where(tasks.c.id == follow_up.task_id).values(status="done"))
    showing = alerts.update().filter_by(feedback_id=feedback_id, dismissed_at=None)
    work.connection.execute(showing.values(dismissed_at=work.now))
    return fetch_follow_up(work, feedback_id)


def delete_feedback(work: Work, feedback_id: Number) -> DeletedFeedback:
    """Deletes a piece of feedback for good, with its follow-up, task, alerts and unsent reply."""
    work.require_staff()
    return _delete(work, feedback_id)


def withdraw_feedback(work: Work, feedback_id: Number) -> DeletedFeedback:
    """Deletes a piece of feedback that the caller gave."""
    own = sa.select(feedback.c.id).where(feedback.c.id == feedback_id, work.own(feedback))
    if work.connection.scalar(own) is None:
        raise Missing(f"You gave no feedback numbered {feedback_id}.")
    return _delete(work, feedback_id)


def _delete(work: Work, feedback_id: int) -> DeletedFeedback:
    _entry(work, feedback_id, hold=True)
    run = work.connection.execute
    receipt = sa.select(*(imported_feedback.c[each.name] for each in deleted_feedback.c))
    run(
        deleted_feedback.insert().from_select(
            deleted_feedback.c.keys(), receipt.filter_by(record_id=feedback_id)
        )
    )
    run(
        tasks.delete().where(
            tasks.c.id.in_(sa.select(follow_ups.c.task_id).filter_by(feedback_id=feedback_id))
        )
    )
    workflows = runs.c.workflow.in_((NEGATIVE_FEEDBACK_ALERT, SEND_REPLY))
    run(runs.delete().where(workflows, runs.c.subject == str(feedback_id)))
    run(feedback.delete().where(feedback.c.id == feedback_id))
    return DeletedFeedback(feedback_id=feedback_id)


def add_contact(work: Work, feedback_id: Number, contact: Contact) -> Feedback:
    """Says how to reach whoever gave the feedback: an e-mail address, a phone number, or both.

    It must be the caller's own, unless the caller is staff. A reply that staff have sent is now mailed.
    """
    change = feedback.update().where(feedback.c.id == feedback_id, work.visible(feedback))
    row = work.connection.execute(change.values(contact=contact).returning(feedback)).first()
    if row is None:
        raise Missing(f"You gave no feedback numbered {feedback_id}.")
    mail_reply(work, feedback_id)
    return as_feedback(work, [row])[0]


def answer_on_feedback(work: Work, feedback_id: Number, message: Words) -> Feedback:
    """Adds the caller's answer to staff's reply to their own complaint, and alerts staff."""
    own = sa.select(feedback).where(feedback.c.id == feedback_id, work.own(feedback))
    row = work.connection.execute(own.with_for_update(key_share=True)).first()
    if row is None or row.reply is None:
        raise Missing(f"Staff have replied to no feedback of yours numbered {feedback_id}.", "no_reply")
    answer = {"feedback_id": feedback_id, "message": message, "made_by": work.caller.key}
    work.connection.execute(feedback_answers.insert().values(**answer, created_at=work.now))
    alert_staff(
        work.connection,
        "safety" if mentions_harm(message) else "feedback_answer",
        made_by=work.caller.key,
        now=work.now,
        location=row.location,
        thread_id=work.thread_id,
        feedback_id=feedback_id,
        words=message[:QUOTED],
    )
    return as_feedback(work, [row])[0]


def address_of(row: sa.Row[Any]) -> str | None:
    """The one that came with the complaint, else the account's."""
    return address_in(row.contact) or address_in(row.account_email)


def mail_reply(work: Work, feedback_id: int) -> None:
    """Once, unless that mail failed and the address has been corrected. The caller holds the entry's row."""
    row = work.connection.execute(WITH_ACCOUNTS.where(feedback.c.id == feedback_id)).first()
    if row is None or row.reply is None or (address := address_of(row)) is None:
        return
    earlier = sa.exists().where(
        mails.c.feedback_id == feedback_id, sa.or_(mails.c.status != "failed", mails.c.email == address)
    )
    if not work.connection.scalar(sa.select(earlier)):
        about: dict[str, Any] = {"made_by": row.made_by, "now": work.now, "feedback_id": feedback_id}
        queue_mail(work.connection, address, row.mail_subject, row.reply, **about)


def _entry(work: Work, feedback_id: int, *, hold: bool = False) -> sa.Row[Any]:
    query = sa.select(feedback).where(feedback.c.id == feedback_id)
    row = work.connection.execute(query.with_for_update(key_share=True) if hold else query).first()
    if row is None:
        raise Missing(f"There is no feedback numbered {feedback_id}.", "unknown_feedback")
    return row


def _change_entry(work: Work, feedback_id: int, **values: Any) -> None:
    work.connection.execute(feedback.update().where(feedback.c.id == feedback_id).values(values))


def _change_follow_up(work: Work, feedback_id: int, **values: Any) -> None:
    work.connection.execute(follow_ups.update().filter_by(feedback_id=feedback_id).values(values))


def _find(work: Work, wanted: sa.ColumnElement[bool], count: int) -> list[FollowUp]:
    query = _FOLLOW_UPS.where(wanted).order_by(follow_ups.c.feedback_id.desc()).limit(count)
    rows = work.connection.execute(query).all()
    mailed, answers = _newest_mails(work, ids := [row.id for row in rows]), _answers(work, ids)
    return [
        FollowUp.model_validate(
            {**row._mapping, **dict(entry), "email": address_of(row), "mail": None, "mail_problem": None}
            | mailed.get(row.id, {})
            | {"answers": answers[row.id]}
        )
        for row, entry in zip(rows, as_feedback(work, rows), strict=True)
    ]


def _answers(work: Work, feedback_ids: Sequence[int]) -> dict[int, list[Answer]]:
    found: dict[int, list[Answer]] = {each: [] for each in feedback_ids}
    query = sa.select(feedback_answers).where(feedback_answers.c.feedback_id.in_(feedback_ids))
    for row in work.connection.execute(query.order_by(feedback_answers.c.id)):
        found[row.feedback_id].append(Answer(message=row.message, created_at=work.written(row.created_at)))
    return found


def _newest_mails(work: Work, feedback_ids: Sequence[int]) -> dict[int, dict[str, Any]]:
    query = sa.select(mails).where(mails.c.feedback_id.in_(feedback_ids)).order_by(mails.c.id)
    return {
        row.feedback_id: {"mail": row.status, "mail_problem": row.problem}
        for row in work.connection.execute(query)
    }


TOOLS = [
    Tool(add_contact, writes=True),
    Tool(answer_on_feedback, writes=True),
    Tool(fetch_feedback, quick=True),
    Tool(open_follow_up, writes=True),
    Tool(list_follow_ups),
    Tool(fetch_follow_up, quick=True),
    Tool(reply_to_feedback, writes=True),
    Tool(resolve_feedback, writes=True),
    Tool(delete_feedback, writes=True),
    Tool(withdraw_feedback, writes=True),
]
