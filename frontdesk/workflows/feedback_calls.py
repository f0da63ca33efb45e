"""How workflows reach the business's data: through the gate, as a member of staff."""

from typing import Any, TypeVar

from pydantic import BaseModel

from frontdesk.checkpoints.threads import new_id
from frontdesk.database.faults import Unavailable
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import call_to
from frontdesk.domain.errors import Conflict
from frontdesk.services import Services

T = TypeVar("T", bound=BaseModel)

WORKFLOWS = Caller(role="staff", id="(workflows)")


async def call_feedback(services: Services, answer: type[T], tool: str, **args: Any) -> T:
    """For a read, or a write that does nothing the second time."""
    call = await services.gate.fitted(call_to(f"feedback.{tool}", **args))
    outcome = await services.gate.for_staff(call, WORKFLOWS, new_id(), services.clock())
    if outcome.status == "done":
        return answer.model_validate(outcome.result)
    problem = services.secrets.hide(f"{call.name} failed: {outcome.result.get('error', outcome.status)}")
    if outcome.code == "unavailable":
        raise Unavailable(problem, problem)
    raise Conflict(
        problem, outcome.code, final=outcome.result.get("kind") in ("Missing", "Invalid", "Forbidden")
    )
