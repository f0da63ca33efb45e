"""How workflows reach the business's data: through the gate, as a member of staff."""

from typing import Any, TypeVar

from pydantic import BaseModel

from checkpoints.threads import new_id
from domain.caller import Caller
from domain.calls import Call
from nodes.turn import Services
from workflows.queues import Failure

T = TypeVar("T", bound=BaseModel)

WORKFLOWS = Caller(role="staff", id="(workflows)")


async def call_feedback(services: Services, answer: type[T], tool: str, **args: Any) -> T:
    """For a read, or a write that does nothing the second time."""
    call = Call(server="feedback", tool=tool, args=args)
    outcome = await services.gate.for_staff(call, WORKFLOWS, new_id(), services.clock())
    if outcome.status != "done":
        problem = services.secrets.hide(str(outcome.result.get("error", outcome.status)))
        refused = outcome.result.get("kind") in ("Missing", "Invalid", "Forbidden")
        raise Failure(f"{call.name}: {problem}", final=refused)
    return answer.model_validate(outcome.result)
