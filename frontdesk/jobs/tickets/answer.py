"""Takes a person's answer to staff's reply back to the ticket or complaint that it was on."""

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.customers import Ticket
from frontdesk.domain.records.feedback import Feedback
from frontdesk.jobs.definition import define_job
from frontdesk.jobs.job import Finish, Job, Progress, Steps, ToolFailed, UseTool
from frontdesk.jobs.slots import Slots


class RepliedOn(Slots, frozen=True):
    ticket_id: int | None = None
    feedback_id: int | None = None


def _on_the_same(finished: Progress, later: Progress) -> Progress:
    return later.with_slots(**finished.slots)


@define_job(
    examples={},
    slots=RepliedOn,
    roles=["visitor", "customer"],
    writes=True,
    tools=["customers.answer_on_ticket", "feedback.answer_on_feedback"],
    for_model=False,
    on=["relay"],
    relays=True,
    follow_up=_on_the_same,
)
def answer_staff(job: Job[RepliedOn]) -> Steps:
    """Answers what staff wrote on their ticket or complaint."""
    say, slots, text = job.say, job.slots, job.progress.text
    summary = say("support.answer", text=say.quote(text))
    try:
        if slots.ticket_id:
            call = call_to("customers.answer_on_ticket", ticket_id=slots.ticket_id, message=text)
            yield from job.use(Ticket, UseTool(call=call, summary=summary))
            return Finish(say("support.answered_ticket", ticket_id=slots.ticket_id))
        call = call_to("feedback.answer_on_feedback", feedback_id=slots.feedback_id, message=text)
        yield from job.use(Feedback, UseTool(call=call, summary=summary))
    except ToolFailed as failure:
        if failure.outcome.status != "failed":
            raise
        # The record has been deleted since.
        message = job.progress.turned_to("support_request", "message").with_slots(ticket_id=None)
        return Finish("", progress=message, offer=say("desk.offer_staff"))
    return Finish(say("support.answered"))
