"""Tells people what became of their own feedback and tickets."""

from datetime import datetime

from domain.feedback import Feedback, FeedbackList
from domain.records import Tickets
from jobs.accounts import ticket_lines
from jobs.customer_lookup import look_up
from jobs.job import Finish, Job, JobType, Steps

_SHOWN = 5


def check_status(job: Job) -> Steps:
    say, slots = job.say, job.slots
    if slots.ticket_id:
        found = yield from job.read(Tickets, "customers.list_tickets", ticket_id=slots.ticket_id)
        if not found.tickets:
            return Finish(say("status.no_such_ticket", ticket_id=slots.ticket_id))
        return Finish(say.bullets(say("status.ticket"), ticket_lines(job, found.tickets)))
    if slots.customer_id and slots.customer_id != job.caller.customer_id:
        return (yield from look_up(job))
    given = yield from job.read(FeedbackList, "feedback.list_feedback", max_results=_SHOWN)
    wanted = {"status": "open"} if job.caller.is_staff else {}
    opened = yield from job.read(Tickets, "customers.list_tickets", max_results=_SHOWN, **wanted)
    parts = []
    if given.feedback:
        parts.append(say.bullets(say("status.feedback"), (_line(job, each) for each in given.feedback)))
    if opened.tickets:
        heading = say("status.open_tickets" if job.caller.is_staff else "status.tickets")
        parts.append(say.bullets(heading, ticket_lines(job, opened.tickets)))
    return Finish("\n".join(parts) or say(f"status.nothing_for_{job.caller.role}"))


def _line(job: Job, entry: Feedback) -> str:
    return job.say(
        "status.feedback_line",
        text=job.say.quote(entry.feedback),
        date=job.say.date(datetime.fromisoformat(entry.created_at).date()),
        status=job.say.word("statuses", entry.status),
    )


JOB = JobType(check_status)
