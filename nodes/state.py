"""What the graph carries: the thread's memory, and the work of the turn under way."""

from typing import Annotated, Any

from langchain_core.messages import AnyMessage
from langgraph.graph.message import add_messages
from pydantic import BaseModel, Field

from frontdesk.checkpoints.records import Approval, Decision, Status
from frontdesk.domain.calls import Outcome
from frontdesk.domain.records.documents import Source
from frontdesk.domain.usage import Usage
from frontdesk.jobs.job import Analyze, Known, Progress, Retelling, UseTool
from frontdesk.understanding.reader import Reading, Request

WINDOW = 12
"""Messages kept in the state. The whole transcript has a table of its own."""

Update = dict[str, Any]


def _window(earlier: Any, later: Any) -> list[AnyMessage]:
    return add_messages(earlier, later)[-WINDOW:]  # type: ignore[index, return-value]


class Input(BaseModel):
    messages: Annotated[list[AnyMessage], _window] = []


class Part(BaseModel, frozen=True):
    text: str
    retell: Retelling | None = None


class Draft(BaseModel, frozen=True):
    """The reply so far. It asks one question at most, so that a "yes" can mean only one thing."""

    parts: tuple[Part, ...] = ()
    question: str = ""
    asker: Progress | None = None
    """The job that the question belongs to."""
    is_offer: bool = False
    sent_to_staff: str | None = None
    """An approval that this turn opened and the person cannot decide."""

    def saying(self, text: str, retell: Retelling | None = None) -> "Draft":
        return (
            self.model_copy(update={"parts": (*self.parts, Part(text=text, retell=retell))}) if text else self
        )


class Verdict(BaseModel, frozen=True):
    """A decision that was typed, not sent to the approval's route."""

    approval_id: str
    decision: Decision


class ThisTurn(BaseModel):
    """Starts afresh with each turn."""

    turn_id: str = ""
    reading: Reading | None = None
    verdict: Verdict | None = None
    agenda: list[Progress] = []
    """The jobs still to run in this turn. The first is under way."""
    step: UseTool | Analyze | None = None
    approved: str | None = None
    """The approval that `tool_call` is to carry out."""
    steps_taken: int = 0
    draft: Draft = Field(default_factory=Draft)
    intents: list[str] = []
    tool_calls: list[Outcome] = []
    sources: list[Source] = []
    usage: Usage = Field(default_factory=Usage)
    status: Status = "done"
    wants_staff: bool | None = None
    """Set when this turn begins or ends a wait for staff."""


class State(Input, ThisTurn):
    language: str | None = None
    known: Known = Field(default_factory=Known)
    jobs: list[Progress] = []
    """Those that wait for an answer or an approval, and the last one that can take a follow-up."""
    guesses: list[Request] = []
    tainted: bool = False
    """Whether the thread has read a tool's result, and so perhaps instructions that a stranger wrote."""
    showing: Approval | None = None
    """The approval that the last reply put before the person."""


def new_turn(turn_id: str) -> Update:
    return dict(ThisTurn(turn_id=turn_id))
