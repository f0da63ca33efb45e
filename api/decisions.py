"""A decision on an approval, as HTTP, WebSocket, MCP and A2A all take it."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from frontdesk.nodes.interrupts import LONGEST_REASON


class Deciding(BaseModel):
    decision: Literal["approve", "edit", "reject"]
    args: dict[str, Any] | None = Field(None, description="For `edit`: laid over the proposed arguments.")
    reason: str | None = Field(
        None, max_length=LONGEST_REASON, description="Audited, and told to the thread on `reject`."
    )


class Edit(BaseModel):
    args: dict[str, Any] = Field({}, description="Laid over the proposed arguments.")
