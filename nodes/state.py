"""What the graph carries: the thread's memory, and the work of the turn under way."""

from typing import Annotated, Any

from langchain_core.messages import AnyMessage
from langgraph.graph.message import add_messages
from pydantic import BaseModel, Field

from frontdesk.checkpoints.records import Approval, Decision, Status
from frontdesk.domain.calls import Call, Outcome
from frontdesk.domain.records.documents import Source
from frontdesk.domain.usage import Usage
from frontdesk.jobs.job import Analyze, Progress, UseTool
from frontdesk.understanding.commands import Start
from frontdesk.understanding.messages import Message
from frontdesk.understanding.reader import Known, Reading

WINDOW = 12
"""Messages kept in the state. The whole transcript has a table of its own."""

Update = dict[str, Any]


def _window(earlier: Any, later: Any) -> list[AnyMessage]:
    return add_messages(earlier, later)[-WINDOW:]  # type: ignore[index, return-value]


class Input(BaseModel):
    messages: Annotated[list[AnyMessage], _window] = []


class Draft(BaseModel, frozen=True):
    """The reply so far. It asks one question at most, so that a "yes" can mean only one thing."""

    parts: tuple[str, ...] = ()
    by_model: tuple[str, ...] = ()
    """Those of the parts that a chat model wrote."""
    approved: tuple[str, ...] = ()
    """The summary of each approval that this turn carried out."""
    question: str = ""
    asker: Progress | None = None
    """The job that the question belongs to."""
    is_offer: bool = False
    model_asks: bool = False
    with_news: bool = False
    if_no_news: str = ""
    sent_to_staff: str | None = None
    """An approval that this turn opened and the person cannot decide."""

    def saying(self, text: str) -> "Draft":
        return self.model_copy(update={"parts": (*self.parts, text)}) if text else self


class Verdict(BaseModel, frozen=True):
    """A decision that was typed, not sent to the approval's route."""

    approval_id: str
    decision: Decision


class Work(BaseModel, frozen=True):
    """A chat model's work on one request."""

    request: str = ""
    exchange: list[Message] = []
    """Its answers in this turn, and what it was told of each call."""
    results: list[str] = []
    """What tools have answered, here or before an approval."""
    proposed: list[Call] = []
    """The calls that it has put up for approval. It may not propose one twice."""
    rounds: int = 0
    goes_on: bool = False
    """Whether it is to be asked again once the agenda is done."""
    exposed: bool = False
    """Whether it has read what a stranger may have written."""


class ThisTurn(BaseModel):
    """Starts afresh with each turn."""

    turn_id: str = ""
    reading: Reading | None = None
    """Until `extract` has applied it."""
    verdict: Verdict | None = None
    agenda: list[Progress] = []
    """The jobs still to run in this turn. The first is under way."""
    step: UseTool | Analyze | None = None
    approved: str | None = None
    """The approval that `tool_call` is to carry out."""
    steps_taken: int = 0
    work: Work = Field(default_factory=Work)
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
    guesses: list[Start] = []
    model_asked: bool = False
    """The last reply's question was a chat model's own, so no job takes the answer."""
    cited: list[Source] = []
    """The last reply's sources, which a follow-up may lean on."""
    tainted: bool = False
    """Whether the thread has read a tool's result, and so perhaps instructions that a stranger wrote."""
    showing: Approval | None = None
    """The approval that the last reply put before the person."""


def new_turn(turn_id: str) -> Update:
    return dict(ThisTurn(turn_id=turn_id))
