"""A job is declared once. The tool that a chat model sees and the classifier's label follow from that."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from frontdesk import locales
from frontdesk.domain.caller import Role
from frontdesk.domain.calls import Call, Outcome
from frontdesk.domain.errors import SetupError
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, ToolFailed, UseTool
from frontdesk.jobs.slots import amended
from frontdesk.understanding.details import Details
from frontdesk.understanding.reader import Event, Hints, Intent

_FEWEST_EXAMPLES = 5
_RESERVED_SLOTS = ("kind", "continues")

StepsOf = Callable[[Job[Any]], Steps | Ask | Finish]
Amend = Callable[[Progress, Progress], Progress]
FollowUp = Callable[[Progress, Progress], Progress | None]
Corrects = Callable[[Progress, Progress], bool]


@dataclass(frozen=True, kw_only=True)
class JobType(Intent):
    steps: StepsOf
    fixed: Sequence[str]
    relays: bool
    amend: Amend
    follow_up: FollowUp | None
    corrects: Corrects | None


def define_job(
    *,
    examples: Sequence[str] | Mapping[str, Sequence[str]],
    slots: type[BaseModel] = Details,
    roles: Sequence[Role] = get_args(Role),
    writes: bool = False,
    fixed: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    tools: Sequence[str] = (),
    for_model: bool = True,
    on: Sequence[Event] = (),
    relays: bool = False,
    hints: Hints | None = None,
    amend: Amend = amended,
    follow_up: FollowUp | None = None,
    corrects: Corrects | None = None,
) -> Callable[[StepsOf], JobType]:
    """Makes a job of a function. Its name is the intent; its docstring tells a chat model when it is meant.

    examples   sentences for the embedded reader: a list, or lists by kind
    slots      a pydantic model. The desk asks for any field that has no default.
    roles      who may start it. Each tool still checks the caller for itself.
    writes     makes the embedded reader surer before it starts the job. It lifts no approval.
    fixed      the arguments of its calls that an approver's edit cannot change
    kinds      variants that the job treats differently, each with a description
    tools      the `server.tool`s that it stands in for, so that a chat model is not offered them too
    for_model  false if a chat model does better in its own words
    on         the events for which the desk itself starts it
    relays     it only takes the person's words to staff, so it is not started by an answer to staff's reply
    hints      what helps the embedded reader with it, beyond its examples and slots
    amend      lays a later request over the job while it waits, or returns that request to let it stand alone
    follow_up  makes the job that a later request starts once this one has finished
    corrects   whether a fresh request amends this one, which waits for a yes, and does not stand beside it
    """

    def define(steps: StepsOf) -> JobType:
        name, description = steps.__name__, inspect.getdoc(steps)
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name):
            raise SetupError(f'The job "{name}" needs a name in small letters, such as order_cake.')
        if not description:
            raise SetupError(f"The job {name} needs a docstring that says what people ask of it.")
        if isinstance(examples, str) or (isinstance(examples, Sequence) and len(examples) < _FEWEST_EXAMPLES):
            raise SetupError(f"The job {name} needs a list of {_FEWEST_EXAMPLES} example sentences or more.")
        if taken := next((each for each in _RESERVED_SLOTS if each in slots.model_fields), None):
            raise SetupError(f'The job {name} has a slot named "{taken}", which the desk uses. Rename it.')
        if isinstance(roles, str) or not set(roles) <= set(get_args(Role)):
            raise SetupError(f"The job {name} needs its roles as a list of {', '.join(get_args(Role))}.")
        return JobType(
            name=name,
            description=" ".join(description.split()),
            slots=slots,
            roles=roles,
            writes=writes,
            kinds=kinds or {},
            examples=examples if isinstance(examples, Mapping) else {"": list(examples)},
            tools=tools,
            on=on,
            for_model=for_model,
            hints=hints or Hints(),
            steps=steps,
            fixed=[fixed] if isinstance(fixed, str) else fixed,
            relays=relays,
            amend=amend,
            follow_up=follow_up,
            corrects=corrects,
        )

    return define


def examples_of(intent: str) -> dict[str, list[str]]:
    """By kind, from each language's `examples/<intent>[.<kind>].txt`."""
    examples: dict[str, list[str]] = defaultdict(list)
    for file in locales.files(f"examples/{intent}.*txt"):
        lines = file.read_text(encoding="utf-8").splitlines()
        examples[file.stem.partition(".")[2]] += [line for line in lines if line and not line.startswith("#")]
    return dict(examples)


class Result(dict[str, Any]):
    """What a tool answered."""

    args: dict[str, Any]
    """The arguments that it ran with, which an approver may have edited."""


def use_tool(name: str, summary: str = "", /, **args: object) -> Generator[UseTool, Outcome, Result]:
    """Calls `server.tool`, with `yield from`. `summary` is what an approver reads, if the call needs one.

    If the call fails or is rejected, the job ends there, and the desk says why.
    """
    server, _, tool = name.partition(".")
    call = Call(server=server, tool=tool, args=to_jsonable_python(args))
    outcome = yield UseTool(call=call, summary=summary, states_edits=False)
    if outcome.status != "done":
        raise ToolFailed(outcome)
    result = Result(outcome.result)
    result.args = outcome.args
    return result
