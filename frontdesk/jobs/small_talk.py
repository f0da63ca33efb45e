"""Messages that need words and no tool."""

from typing import Any

from frontdesk.domain.slots import Sentiment
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job
from frontdesk.jobs.slots import Contact


class Pleasantry(Contact, frozen=True):
    sentiment: Sentiment | None = None


@define_job(
    examples=examples_of("small_talk"),
    slots=Pleasantry,
    kinds={
        "greeting": "says hello",
        "thanks": "thanks the desk",
        "goodbye": "says goodbye",
        "abilities": "asks who the desk is or what it can do",
    },
    on=["chatter"],
    for_model=False,
)
def small_talk(job: Job[Pleasantry]) -> Finish:
    """A pleasantry with no request in it."""
    say, kind, abilities = job.say, job.progress.kind, _abilities(job)
    if kind == "greeting":
        name = job.slots.customer_name
        hello = say("talk.hello_by_name", name=name) if name else say("talk.hello")
        return Finish(say.sentences(hello, _introduction(job), abilities))
    if kind == "abilities":
        return Finish(say.sentences(_introduction(job), abilities))
    if kind in ("thanks", "goodbye", "off_record", "left_alone"):
        return Finish(say(f"talk.{kind}"))
    is_cross = job.slots.sentiment == "negative"
    return Finish(say.sentences(say("talk.sorry") if is_cross else _introduction(job), abilities))


def cannot_help(job: Job[Any]) -> Finish:
    return Finish(job.say.sentences(job.say("talk.out_of_scope"), _abilities(job)))


def _abilities(job: Job[Any]) -> str:
    has_rooms = job.business.rooms or "rooms" in job.servers
    return job.tell("talk.abilities", rooms=job.tell("talk.rooms") if has_rooms else "")


def _introduction(job: Job[Any]) -> str:
    return job.say("talk.sample_desk" if job.business.sample else "talk.desk", business=job.business.name)
