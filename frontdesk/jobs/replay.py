"""Finds a job's next step, by running it from the top with the outcomes so far."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from frontdesk.domain.calls import Outcome
from frontdesk.jobs import elicitation
from frontdesk.jobs.definition import JobType
from frontdesk.jobs.job import Analyze, Ask, Finish, Job, ToolFailed, UseTool
from frontdesk.jobs.wording import label, labelled

Step = UseTool | Analyze | Ask | Finish


def next_step(job_type: JobType, job: Job[Any]) -> Step:
    """Leaves `job` with the slots as approvers have edited them."""
    if question := _missing_slot(job_type, job) or elicitation.open_question(job):
        return question
    answered = elicitation.resume(job)
    step, edits = _run(job_type, job, answered)
    if not edits:
        return step
    notice = job.say("desk.edited", changes=labelled(job.say, edits, job.business, {}))
    if isinstance(step, Finish):
        return replace(step, text=job.say.sentences(notice, step.text))
    if isinstance(step, Ask):
        return replace(step, lead=job.say.sentences(notice, step.lead))
    if isinstance(step, UseTool):
        return step.model_copy(update={"lead": job.say.sentences(notice, step.lead)})
    return step


def _missing_slot(job_type: JobType, job: Job[Any]) -> Ask | None:
    for name, slot in job_type.slots.model_fields.items():
        if slot.is_required() and name not in job.progress.slots:
            return Ask(job.say("desk.ask_slot", slot=slot.title or label(job.say, "arguments", name)), name)
    return None


def _run(
    job_type: JobType, job: Job[Any], answered: elicitation.Answered | None
) -> tuple[Step, dict[str, Any]]:
    """The step, and the arguments that approvers changed which the job may not mention."""
    steps, outcomes, taken = job_type.steps(job), job.progress.outcomes, 0
    edits: dict[str, Any] = {}
    if not isinstance(steps, Generator):
        return steps, edits
    try:
        step = next(steps)
        for outcome in outcomes:
            if step.call.name != outcome.name:
                break
            if question := elicitation.first_question(job, step, outcome, answered):
                return question, edits
            if outcome.status == "done" and not step.states_edits:
                edits |= _take_edits(job, step, outcome)
            taken += 1
            step = steps.send(outcome)
        else:
            return elicitation.with_answers(step, taken, answered), edits
    except StopIteration as end:
        if taken == len(outcomes):
            return end.value, edits
    except ToolFailed:
        pass
    except ValidationError:
        # A replacement server answered in a shape of its own. A write that it made is made all the same.
        if not taken:
            raise
        if not step.summary:
            return Finish(job.tell("desk.bad_answer", tool=step.call.name)), edits
    # Also reached when the job's code or the settings changed while it waited: the last outcome still holds.
    return in_general(job, outcomes[-1]), edits


def _take_edits(job: Job[Any], step: UseTool, outcome: Outcome) -> dict[str, Any]:
    """A slot that is named as an edited argument takes its new value, for the steps that follow."""
    edits = {name: value for name, value in outcome.args.items() if step.call.args.get(name) != value}
    slots = type(job.slots)
    if own := {name: value for name, value in edits.items() if name in slots.model_fields}:
        edited = job.progress.with_slots(**own)
        with suppress(ValidationError):
            job.slots, job.progress = slots.model_validate(edited.slots), edited
    return edits


def in_general(job: Job[Any], outcome: Outcome) -> Finish:
    """What became of the last call, and of the changes before it."""
    say, done = job.say, job.progress.done
    stated = [say("desk.did", summary=each) for each in done]
    if outcome.status == "done":
        return Finish(say.sentences(*stated) or say("desk.done"))
    return Finish(say.sentences(*stated, _trouble(job, outcome)))


def _trouble(job: Job[Any], outcome: Outcome) -> str:
    say = job.say
    if outcome.status == "unknown":
        return job.tell("desk.unknown", tool=outcome.name)
    if outcome.status == "rejected":
        text, reason = job.tell(f"desk.{outcome.code}", **outcome.result), outcome.result.get("reason")
        return say.sentences(text, say("desk.reason", reason=say.quote(reason, 500)) if reason else "")
    if outcome.code == "forbidden":
        return say(f"desk.forbidden_for_{job.caller.role}")
    # A replacement server may give a code without the facts that go with it.
    with suppress(KeyError):
        return job.tell(f"failures.{outcome.code}", **outcome.result)
    is_ours = outcome.server not in job.servers and job.progress.kind != "call"
    if is_ours and (field := outcome.result.get("field")):
        facts = {
            "field": label(say, "arguments", field.rpartition(".")[2]),
            "limit": outcome.result.get("limit"),
        }
        return say(
            "desk.too_long" if outcome.result.get("rule") == "string_too_long" else "desk.bad_field", **facts
        )
    error = str(outcome.result.get("error", ""))
    is_for_engineers = outcome.tool in error or "{" in error
    return (
        say("desk.not_possible")
        if is_for_engineers and not job.caller.is_staff
        else say("desk.failed", error=error)
    )
