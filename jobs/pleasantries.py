"""Messages that need words and no tool."""

from jobs.job import Finish, Job, JobType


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
    return Finish(say.sentences(say("talk.chat"), abilities))


def out_of_scope(job: Job) -> Finish:
    return Finish(job.say.sentences(job.say("talk.out_of_scope"), _abilities(job)))


def _abilities(job: Job) -> str:
    return job.say("talk.staff_abilities" if job.caller.is_staff else "talk.abilities")


def _introduction(job: Job) -> str:
    return job.say("talk.sample_desk" if job.business.sample else "talk.desk", business=job.business.name)


SMALL_TALK = JobType(small_talk)
