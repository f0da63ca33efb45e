"""One call to any tool: picked by a chat model, or named by staff as `/call server.tool {json}`."""

import json
from collections.abc import Sequence
from typing import Any

from frontdesk.domain.calls import Call, Outcome
from frontdesk.domain.text import storable
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job, Steps, UseTool
from frontdesk.jobs.replay import in_general
from frontdesk.jobs.slots import Slots
from frontdesk.understanding.exact import CALL
from frontdesk.understanding.reader import Hints

_SHOWN_RESULT = 4000


@define_job(
    examples=examples_of("use_tools"),
    slots=Slots,
    on=["tool"],
    for_model=False,
    hints=Hints(verbatim=True),
)
def use_tools(job: Job[Slots]) -> Steps:
    """Work on files, web pages, repositories or other connected tools."""
    progress = job.progress
    if progress.kind == "call":
        return (yield from _named_by_staff(job))
    if "call" not in progress.notes:
        return Finish(job.say("tools.needs_model" if job.caller.is_staff else "tools.none_fits"))
    outcome = yield UseTool(call=Call.model_validate(progress.notes["call"]), chosen_by_model=True)
    # A reason can send the model another way. Silence, or a write in doubt, ends the work.
    if outcome.status == "unknown" or (outcome.status == "rejected" and not outcome.result.get("reason")):
        return in_general(job, outcome)
    is_news = progress.done or outcome.status == "rejected" or "proposed" in progress.notes
    return Finish(
        in_general(job, outcome).text if is_news else "", for_model=_as_told(outcome, progress.notes["call"])
    )


def _as_told(outcome: Outcome, asked: dict[str, Any]) -> str:
    told = {} if outcome.status == "done" else {"status": outcome.status}
    edited = {} if outcome.args == asked["args"] else {"arguments_as_edited_by_the_approver": outcome.args}
    # A server that gives structured content repeats it as text.
    result = {"data": outcome.result["data"]} if _repeats(outcome.result) else outcome.result
    return json.dumps(told | edited | result, ensure_ascii=False, separators=(",", ":"))


def _repeats(result: dict[str, Any]) -> bool:
    try:
        return "data" in result and json.loads(result["text"]) == result["data"]
    except (KeyError, ValueError):
        return False


def _named_by_staff(job: Job[Slots]) -> Steps:
    if not job.caller.is_staff:
        return Finish(job.say(f"desk.forbidden_for_{job.caller.role}"))
    name, brace, rest = job.progress.text[len(CALL) :].partition("{")
    try:
        args = json.loads(brace + rest or "{}")
        json.dumps(args, allow_nan=False)
    except (ValueError, RecursionError) as error:
        return Finish(job.say("tools.bad_json", error=error))
    if "." not in name:
        return Finish(job.say("tools.how_to_call"))
    outcome = yield UseTool(call=_call(name.strip(), storable(args), job.servers))
    return Finish(_shown(job, outcome)) if outcome.status == "done" else in_general(job, outcome)


def _call(name: str, args: dict[str, object], servers: Sequence[str]) -> Call:
    """A server's name may itself hold a dot."""
    known = [server for server in servers if name.startswith(f"{server}.")]
    server = max(known, key=len, default=name.partition(".")[0])
    return Call(server=server, tool=name[len(server) + 1 :], args=args)


def _shown(job: Job[Slots], outcome: Outcome) -> str:
    result = outcome.result
    text = str(result["text"]) if "text" in result else json.dumps(result, ensure_ascii=False)
    if not text:
        return job.say("desk.done")
    more = max(len(text) - _SHOWN_RESULT, 0) + result.get("cut", 0)
    shown = job.say("tools.answered", tool=outcome.name, text=text[:_SHOWN_RESULT])
    return f"{shown}\n{job.say('tools.more', count=more)}" if more else shown
