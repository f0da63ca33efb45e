"""A job in one file: its intent, its example sentences and its steps."""

import inspect
import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any

from frontdesk.domain.calls import Call, Outcome
from frontdesk.domain.errors import SetupError
from frontdesk.jobs.job import Ask, Finish, Job, JobType, Steps, ToolFailed, UseTool
from frontdesk.understanding.reader import Intent

_FEWEST_EXAMPLES = 5

StepsOf = Callable[[Job], Steps | Ask | Finish]


@dataclass(frozen=True)
class CustomJob:
    intent: Intent
    type: JobType


def define_job(*, examples: Sequence[str], writes: bool = False) -> Callable[[StepsOf], CustomJob]:
    """Makes a job of a function. Its name is the intent; its docstring tells a chat model when it is meant.

    `writes` makes the embedded understanding surer before it starts the job. It lifts no approval.
    """

    def define(steps: StepsOf) -> CustomJob:
        name, description = steps.__name__, inspect.getdoc(steps)
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise SetupError(f'The job "{name}" needs a name in small letters, such as order_cake.')
        if not description:
            raise SetupError(f"The job {name} needs a docstring that says what people ask of it.")
        if isinstance(examples, str) or len(examples) < _FEWEST_EXAMPLES:
            raise SetupError(f"The job {name} needs a list of {_FEWEST_EXAMPLES} example sentences or more.")
        intent = Intent(
            name, description=" ".join(description.split()), writes=writes, examples={"": list(examples)}
        )
        return CustomJob(intent, JobType(steps))

    return define


def use_tool(name: str, summary: str = "", /, **args: object) -> Generator[UseTool, Outcome, dict[str, Any]]:
    """Calls `server.tool`, with `yield from`. `summary` is what an approver reads, if the call needs one.

    If the call fails or is rejected, the job ends there, and the desk says why.
    """
    server, _, tool = name.partition(".")
    outcome = yield UseTool(call=Call(server=server, tool=tool, args=args), summary=summary)
    if outcome.status != "done":
        raise ToolFailed(outcome)
    return outcome.result
