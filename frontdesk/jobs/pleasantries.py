"""Messages that need words and no tool."""

from frontdesk.jobs.job import Finish, Job, JobType
from frontdesk.understanding.dialogue.ticket_orders import MOST_AT_ONCE


def small_talk(job: Job) -> Finish:
    say, kind, abilities = job.say, job.progress.kind, _abilities(job)
    if kind == "greeting":
        name = job.slots.customer_name
        hello = say("talk.hello_by_name", name=name) if name else say("talk.hello")
        return Finish(say.sentences(hello, _introduction(job), abilities))
    if kind == "abilities":
        return Finish(say.sentences(_introduction(job), abilities))
    if kind in ("thanks", "goodbye"):
        return Finish(say(f"talk.{kind}"))
    if say.has(f"console.{kind}"):
        return Finish(say(f"console.{kind}", most=MOST_AT_ONCE))
    is_cross = job.slots.sentiment == "negative"
    return Finish(say.sentences(say("talk.sorry") if is_cross else _introduction(job), abilities))


def out_of_scope(job: Job) -> Finish:
    return Finish(job.say.sentences(job.say("talk.out_of_scope"), _abilities(job)))


def _abilities(job: Job) -> str:
    has_rooms = job.business.rooms or "rooms" in job.servers
    return job.tell("talk.abilities", rooms=job.tell("talk.rooms") if has_rooms else "")


def _introduction(job: Job) -> str:
    return job.say("talk.sample_desk" if job.business.sample else "talk.desk", business=job.business.name)


SMALL_TALK = JobType(small_talk)
