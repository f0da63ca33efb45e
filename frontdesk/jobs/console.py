"""Tells staff where to do what the embedded reader cannot do in chat. A chat model has tools instead."""

from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job
from frontdesk.jobs.slots import Slots
from frontdesk.understanding.reader import Hints

MOST_TICKETS = 8
"""As many as a thread keeps open, so that each is asked about in its turn."""


@define_job(
    examples=examples_of("use_console"),
    slots=Slots,
    roles=["staff"],
    for_model=False,
    kinds={
        "blocks": "block or unblock a room",
        "approvals": "see what waits for approval",
        "settings": "change hours or prices",
        "replies": "reply to feedback",
        "erasure": "delete a customer",
        "many_tickets": "change many tickets at once",
    },
    hints=Hints(needs="staff"),
)
def use_console(job: Job[Slots]) -> Finish:
    """Asks for something that is done in the staff console."""
    return Finish(job.say(f"console.{job.progress.kind or 'other'}", most=MOST_TICKETS))
