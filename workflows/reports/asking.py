"""Reports reach feedback only through the gate, as the owner."""

from typing import Any, TypeVar

from pydantic import BaseModel

from database.faults import Unavailable
from domain.caller import OWNER
from domain.calls import call_to
from domain.errors import Conflict
from nodes.turn import Services

M = TypeVar("M", bound=BaseModel)


async def ask(services: Services, kind: type[M], tool: str, **args: Any) -> M:
    call = await services.gate.fitted(call_to(f"feedback.{tool}", **args))
    outcome = await services.gate.call(call, OWNER)
    if outcome.status == "done":
        return kind.model_validate(outcome.result)
    message = f"A report needs {call.name}, which failed: {outcome.result.get('error', outcome.status)}"
    raise Unavailable(message, message) if outcome.code == "unavailable" else Conflict(message, outcome.code)
