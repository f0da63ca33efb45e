"""What a reader makes of a message. The chat model and the embedded reader give the same few commands."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from frontdesk.domain.calls import Call
from frontdesk.domain.records.documents import Source
from frontdesk.understanding.details import OPINION


class Start(BaseModel, frozen=True):
    """Begin a job."""

    do: Literal["start", "set"] = "start"
    """`set` fills or corrects the slots of the job if it is open, or follows it up if it has just ended."""
    intent: str
    kind: str = ""
    text: str
    """The person's own words for it: the whole message, unless that holds several requests."""
    slots: dict[str, Any] = {}
    call_id: str = ""
    """The chat model's tool call that this came from."""

    @property
    def has_details(self) -> bool:
        """Whether it fills any slot. An opinion does not count, since most words have one."""
        return bool(self.slots.keys() - OPINION)


class Drop(BaseModel, frozen=True):
    """Abandon an open job, or the wait for staff that a job began."""

    do: Literal["drop"] = "drop"
    intent: str


class Clarify(BaseModel, frozen=True):
    """Ask which of these was meant."""

    do: Literal["clarify"] = "clarify"
    options: list[Start]


class CallTool(BaseModel, frozen=True):
    """Use a tool that a chat model picked, and give it the result."""

    do: Literal["call"] = "call"
    call: Call
    call_id: str


class Say(BaseModel, frozen=True):
    """Tell or ask the person this. It has been checked against its evidence."""

    do: Literal["say"] = "say"
    text: str
    sources: list[Source] = []


Command = Annotated[Start | Drop | Clarify | CallTool | Say, Field(discriminator="do")]
