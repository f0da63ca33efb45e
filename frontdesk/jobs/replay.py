"""Finds a job's next step, by running it from the top with the outcomes so far."""

from collections.abc import Generator
from contextlib import suppress

from pydantic import ValidationError

from frontdesk.domain.calls import Outcome
from frontdesk.jobs.job import Analyze, Ask, Choose, Finish, Job, JobType, ToolFailed, UseTool


def next_step(job_type: JobType, job: Job) -> UseTool | Choose | Analyze | Ask | Finish:
    steps = job_type.steps(job)
    outcomes = job.progress.outcomes
    if not isinstance(steps, Generator):
        return steps
    answered = 0
    try:
        step = next(steps)
        for outcome in outcomes:
            if step.call.name != outcome.name:
                break
            answered += 1
            step = steps.send(outcome)
        else:
            return step
    except StopIteration as end:
        if answered == len(outcomes):
            return end.value  # type: ignore[no-any-return]
    except ToolFailed:
        pass
    except ValidationError:
        # A replacement server answered in a shape of its own. A write that it made is made all the same.
        if not answered:
            raise
        if not step.summary:
            return Finish(job.tell("desk.bad_answer", tool=step.call.name))
    # Also reached when the job's code or the settings changed while it waited: the last outcome still holds.
    return in_general(job, outcomes[-1])


def in_general(job: Job, outcome: Outcome) -> Finish:
    say = job.say
    if outcome.status == "done":
        return Finish(say("desk.done"))
    if outcome.status == "unknown":
        return Finish(say("desk.unknown", tool=outcome.name))
    if outcome.status == "rejected":
        text = say(f"desk.{outcome.code}", summary=outcome.result["summary"])
        reason = outcome.result.get("reason")
        return Finish(
            say.sentences(text, say("desk.reason", reason=say.quote(reason, 500)) if reason else "")
        )
    if outcome.code == "forbidden":
        return Finish(say(f"desk.forbidden_for_{job.caller.role}"))
    # A replacement server may give a code without the facts that go with it.
    with suppress(KeyError):
        return Finish(job.tell(f"failures.{outcome.code}", **outcome.result))
    return Finish(say("desk.failed", error=outcome.result.get("error", "")))
