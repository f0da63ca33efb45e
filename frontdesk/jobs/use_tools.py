"""Open-ended work with tools: picked by a chat model, or named by staff as `/call server.tool {json}`."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from frontdesk.domain.calls import Call, Outcome
from frontdesk.domain.text import storable
from frontdesk.jobs.job import Choose, Finish, Job, JobType, Retelling, UseTool
from frontdesk.jobs.replay import in_general
from frontdesk.understanding.chat.chooser import observed
from frontdesk.understanding.phrasebook import Phrasebook

COMMAND = "/call"

_REPORT = (Path(__file__).parent / "prompts" / "report.md").read_text(encoding="utf-8")
_MOST_REJECTIONS = 2
_MOST_REPEATS = 2
_SHOWN_ARGUMENTS = 1000
_SHOWN_RESULT = 4000


def use_tools(job: Job) -> UseTool | Choose | Finish:
    outcomes = job.progress.outcomes
    if job.progress.kind == "call":
        return _report(job) if outcomes else _called_by_hand(job)
    refusals = [each for each in outcomes if each.status == "rejected"]
    # A reason can send the model another way. Silence, or a write in doubt, ends the work.
    stopped = any(each.status == "unknown" for each in outcomes) or len(refusals) >= _MOST_REJECTIONS
    if stopped or (refusals and refusals[-1].code not in ("rejected", "rejected_by_staff")):
        return _report(job)
    return Choose(partial(_take, job), finish=_report(job, by_model=True), unable=_unable(job))


def _take(job: Job, name: str, args: dict[str, object], writes: bool) -> UseTool | Finish:
    call = _call(name, args, job.servers)
    same = [each for each in job.progress.outcomes if (each.name, each.args) == (call.name, call.args)]
    # After an edit, the outcome holds the approver's arguments, so the model's own were noted.
    asked_before = call.model_dump() in job.progress.notes.get("proposed", [])
    if asked_before or len(same) >= (1 if writes else _MOST_REPEATS):
        return _report(job)
    return UseTool(call=call, summary=summary_of(call, job.say), chosen_by_model=True)


def _called_by_hand(job: Job) -> UseTool | Finish:
    if not job.caller.is_staff:
        return Finish(job.say(f"desk.forbidden_for_{job.caller.role}"))
    name, brace, rest = job.progress.text[len(COMMAND) :].partition("{")
    try:
        args = json.loads(brace + rest or "{}")
        json.dumps(args, allow_nan=False)
    except (ValueError, RecursionError) as error:
        return Finish(job.say("tools.bad_json", error=error))
    if "." not in name:
        return Finish(job.say("tools.how_to_call"))
    call = _call(name.strip(), storable(args), job.servers)
    return UseTool(call=call, summary=summary_of(call, job.say))


def _call(name: str, args: dict[str, object], servers: Sequence[str]) -> Call:
    """A server's name may itself hold a dot."""
    known = [server for server in servers if name.startswith(f"{server}.")]
    server = max(known, key=len, default=name.partition(".")[0])
    return Call(server=server, tool=name[len(server) + 1 :], args=args)


def summary_of(call: Call, say: Phrasebook) -> str:
    """For a call that no job has words for. What an approver cannot see, they cannot approve."""
    args = json.dumps(call.args, ensure_ascii=False)
    args = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in args)
    if len(args) > _SHOWN_ARGUMENTS:
        args = say("tools.long_arguments", start=args[:_SHOWN_ARGUMENTS], count=len(args) - _SHOWN_ARGUMENTS)
    return say("tools.run", tool=call.name, args=args)


def _report(job: Job, *, by_model: bool = False) -> Finish:
    """What ran is always stated by code. A model only words what the results say."""
    say, outcomes = job.say, job.progress.outcomes
    if not outcomes:
        return Finish(say("tools.none_fits"))
    ledger = say("tools.ledger", calls=say("words.semicolon").join(_line(job, each) for each in outcomes))
    last = outcomes[-1]
    text = _shown(job, last) if last.status == "done" else in_general(job, last).text
    if job.progress.kind == "call":
        return Finish(text)
    retell = Retelling(
        brief=_REPORT.format(request=job.progress.text), facts={"calls": observed(outcomes)}, closing=ledger
    )
    return Finish(f"{text}\n{ledger}", retell=retell if by_model and last.status == "done" else None)


def _unable(job: Job) -> Finish:
    if job.progress.outcomes:
        return Finish(f"{_report(job).text}\n{job.say('tools.stopped')}")
    return Finish(job.say("tools.needs_model" if job.caller.is_staff else "tools.none_fits"))


def _line(job: Job, outcome: Outcome) -> str:
    return job.say("tools.line", tool=outcome.name, status=job.say(f"tools.{outcome.status}"))


def _shown(job: Job, outcome: Outcome) -> str:
    result = outcome.result
    text = str(result["text"]) if "text" in result else json.dumps(result, ensure_ascii=False)
    more = max(len(text) - _SHOWN_RESULT, 0) + result.get("cut", 0)
    shown = (
        job.say("tools.answered", tool=outcome.name, text=text[:_SHOWN_RESULT])
        if text
        else job.say("desk.done")
    )
    return f"{shown}\n{job.say('tools.more', count=more)}" if more else shown


JOB = JobType(use_tools)
