"""Asks staff to join the conversation, and takes a message when nobody comes."""

import math

from frontdesk.jobs import contact
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job
from frontdesk.jobs.slots import Contact
from frontdesk.understanding.reader import Hints


@define_job(
    examples=examples_of("human_handoff"),
    slots=Contact,
    writes=True,
    kinds={"emergency": "someone is in danger now"},
    on=["emergency", "nobody_came"],
    hints=Hints(verbatim=True, suggested_by=["email", "phone"]),
)
def human_handoff(job: Job[Contact]) -> Ask | Finish:
    """Wants a person to join this chat now."""
    say = job.say
    if job.progress.kind == "emergency":
        return Finish(job.tell("handoff.emergency"), hand_over=not job.caller.is_staff)
    if job.caller.is_staff:
        return Finish(say("handoff.you_are_staff"))
    if job.progress.kind == "nobody_came":
        message = job.progress.turned_to("support_request", "message")
        return Ask(say("support.ask_message"), "text", say("handoff.nobody_came"), message)
    invitation, known = contact.invite(job)
    asked = say("handoff.asked", count=math.ceil(job.business.handover_minutes))
    return Finish(say.sentences(asked, invitation), known, hand_over=True)
