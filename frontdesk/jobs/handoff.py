"""Asks staff to join the conversation, and takes a message when nobody comes."""

import math

from frontdesk.jobs import contact
from frontdesk.jobs.job import Ask, Finish, Job, JobType


def human_handoff(job: Job) -> Ask | Finish:
    say = job.say
    if job.progress.kind == "emergency":
        return Finish(job.tell("handoff.emergency"), hand_over=not job.caller.is_staff)
    if job.caller.is_staff:
        return Finish(say("handoff.you_are_staff"))
    if job.progress.kind == "unanswered":
        message = job.progress.turned_to("support_request", "message")
        return Ask(say("support.ask_message"), "text", say("handoff.nobody_came"), message)
    invitation, known = contact.invite(job)
    asked = say("handoff.asked", count=math.ceil(job.business.handover_minutes))
    return Finish(say.sentences(asked, invitation), known, hand_over=True)


JOB = JobType(human_handoff)
