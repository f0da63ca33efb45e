"""Asks a visitor, once in a thread and with no need to answer, how staff can reach them."""

from typing import Any

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.customers import Ticket
from frontdesk.domain.records.feedback import Feedback
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job, Progress, Steps, UseTool
from frontdesk.jobs.slots import Contact
from frontdesk.understanding.reader import Hints

_LONGEST = 200
_MOST_MATTERS = 3


def details(job: Job[Any]) -> str | None:
    """Their name, address and number as one text; None while there is no way to reach them."""
    slots, known = Contact.of(job.progress), job.known
    ways = list(filter(None, [slots.email or known.email, slots.phone or known.phone]))
    named = ", ".join(filter(None, [slots.customer_name or known.customer_name, *ways]))
    return (named if len(named) <= _LONGEST else ", ".join(ways)[:_LONGEST]) if ways else None


def invite(job: Job[Any]) -> tuple[str, dict[str, Any]]:
    """The sentence, if it is due, and what the thread then knows."""
    if job.caller.role != "visitor" or job.known.contact_asked or details(job):
        return "", {}
    return job.say("contact.invite"), {"contact_asked": True, "just_invited": True}


def with_latest(earlier: list[int], latest: int) -> list[int]:
    return list(dict.fromkeys([*earlier, latest]))[-_MOST_MATTERS:]


@define_job(
    examples=examples_of("add_contact"),
    slots=Contact,
    roles=["visitor"],
    writes=True,
    tools=["feedback.add_contact", "customers.add_ticket_contact"],
    on=["contact"],
    hints=Hints(needs="contact"),
)
def add_contact(job: Job[Contact]) -> Steps:
    """Gives their own e-mail address or phone number, for a complaint or ticket that is already stored."""
    say, known, matters = job.say, job.known, []
    if not (job.slots.email or job.slots.phone):
        return Finish(say("contact.not_valid"))
    summary = say("contact.add", contact=details(job))
    for feedback_id in known.own_complaints:
        call = call_to("feedback.add_contact", feedback_id=feedback_id, contact=details(job))
        yield from job.use(Feedback, UseTool(call=call, summary=summary))
        matters = [say("contact.feedback")]
    for ticket_id in known.own_tickets:
        call = call_to("customers.add_ticket_contact", ticket_id=ticket_id, contact=details(job))
        yield from job.use(Ticket, UseTool(call=call, summary=summary))
        matters.append(say("contact.ticket", ticket_id=ticket_id))
    if not matters:
        return Finish(say("contact.noted", contact=details(job)))
    return Finish(
        say("contact.added", contact=details(job), matters=say.series(matters)), progress=_complaint(job)
    )


def _complaint(job: Job[Any]) -> Progress | None:
    """A rating or "I want a refund" that comes next still leans on the complaint."""
    before, complaints = job.progress.notes.get("after", {}), job.known.own_complaints
    if before.get("intent") != "give_feedback" or before["sentiment"] != "negative" or not complaints:
        return None
    complaint = job.progress.model_copy(update={"intent": before["intent"], "text": before["text"]})
    return complaint.with_slots(sentiment="negative").with_notes(feedback_id=complaints[-1])
