"""Tells people what became of their own feedback and tickets."""

from datetime import datetime

from frontdesk.domain.records.customers import Tickets
from frontdesk.domain.records.feedback import Feedback, FeedbackList
from frontdesk.jobs.customers.accounts import in_view, ticket_lines
from frontdesk.jobs.customers.lookup import show_customer
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job, Steps
from frontdesk.jobs.slots import Slots, Unlisted
from frontdesk.jobs.tickets.lists import show_ticket, ticket_in_full
from frontdesk.jobs.tickets.matters import ticket_on
from frontdesk.understanding.reader import Hints

_SHOWN = 5
_LONGEST_REPLY = 2000


class WhichTicket(Slots, frozen=True):
    ticket_id: int | None = None
    customer_id: Unlisted[int] = None
    choice: Unlisted[int] = None


@define_job(
    examples=examples_of("check_status"),
    slots=WhichTicket,
    tools=["feedback.list_feedback"],
    hints=Hints(about="ticket", shows=["ticket_id"]),
)
def check_status(job: Job[WhichTicket]) -> Steps:
    """Shows what became of their own feedback, tickets and requests for approval, or of one ticket."""
    say, slots = job.say, job.slots
    picked = job.picked("tickets", list(map(str, job.known.listed_tickets)))
    if ticket_id := slots.ticket_id or int(picked or 0):
        return (yield from show_ticket(job, ticket_id))
    if slots.customer_id and slots.customer_id != job.caller.customer_id:
        return (yield from show_customer(job))
    given = yield from job.read(FeedbackList, "feedback.list_feedback", max_results=_SHOWN)
    wanted = {"status": "open"} if job.caller.is_staff else {}
    opened = yield from job.read(Tickets, "customers.list_tickets", max_results=_SHOWN, **wanted)
    if not job.caller.is_staff and (one := ticket_on(job.progress.text, opened.tickets, loosely=True)):
        return ticket_in_full(job, one)
    parts = []
    if given.feedback:
        parts.append(say.bullets(say("status.feedback"), (_line(job, each) for each in given.feedback)))
    if opened.tickets:
        heading = say("status.open_tickets" if job.caller.is_staff else "status.tickets")
        parts.append(say.bullets(heading, ticket_lines(job, opened.tickets)))
    nothing = "" if parts else say(f"status.nothing_for_{job.caller.role}")
    return Finish("\n".join(parts), in_view(opened.tickets), with_news=True, if_no_news=nothing)


def _line(job: Job[WhichTicket], entry: Feedback) -> str:
    line = job.say(
        "status.feedback_line",
        text=job.say.quote(entry.feedback),
        date=job.say.date(datetime.fromisoformat(entry.created_at).date()),
        status=job.say.word("statuses", entry.status),
    )
    return (
        line + job.say("status.reply", text=job.say.quote(entry.reply, _LONGEST_REPLY))
        if entry.reply
        else line
    )
