"""The one interface through which the desk hears a message, with a chat model or without."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from frontdesk.domain.business import Business
from frontdesk.domain.caller import Role
from frontdesk.domain.slots import Opinion
from frontdesk.domain.usage import Usage
from frontdesk.understanding.commands import Command, Start
from frontdesk.understanding.details import Details
from frontdesk.understanding.messages import Message

Answer = Literal["yes", "no", "never_mind"]

Event = Literal[
    "answer",
    "chatter",
    "contact",
    "emergency",
    "lesson",
    "nobody_came",
    "off_topic",
    "opinion",
    "pass_on",
    "relay",
    "tool",
]
"""What the desk itself may need a job for. A job says which it serves, so nothing else has to name it."""

Thing = Literal[
    "booking", "change", "contact", "day", "feedback", "link", "note", "room", "staff", "task", "ticket"
]
"""What a message may speak of or point at, or who sends it.

A `booking` is one that the person has, and a `change` is a new value for an account.
"""

FOR_STAFF = "x-for-staff"
"""In a slot's JSON schema: only staff's chat model is offered it."""
QUOTED = "x-quoted"
"""In a slot's JSON schema: it must be the person's own words."""


@dataclass(frozen=True, kw_only=True)
class Hints:
    """What helps the embedded reader with a job, beyond its examples and slots."""

    verbatim: bool = False
    """It keeps the person's own words, so none of them is another request."""
    kin: Sequence[str] = ()
    """The jobs that are one matter with it when they are asked for together."""
    revises: Sequence[str] = ()
    """Its kinds that change what it has just proposed or done."""
    needs: Thing | Mapping[str, Thing] | None = None
    """It is not considered unless the message has this. A mapping goes by kind."""
    about: Thing | Mapping[str, Thing] | None = None
    """It is likelier when the message points at this."""
    shows: Sequence[str] = ()
    """The details that together start it, when the words are unclear. Only for a job that changes nothing."""
    suggested_by: Sequence[str] = ()
    """The details that, sent by themselves, make it one of the desk's two guesses."""
    claims: Callable[[str, "Situation"], Literal["start", "set"] | None] | None = None
    """Knows some of its requests by their form, whatever the classifier thinks."""
    read: Callable[[Start, "Situation"], list[Start]] | None = None
    """Fills slots that are no common detail, and may make several requests of one."""


@dataclass(frozen=True, kw_only=True)
class Intent:
    """All that a reader knows of a job."""

    name: str
    description: str
    slots: type[BaseModel] = Details
    roles: Sequence[Role] = ("visitor", "customer", "staff")
    writes: bool = False
    kinds: Mapping[str, str] = field(default_factory=dict)
    examples: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Sentences in any language, by kind. The plain kind is the empty string."""
    tools: Sequence[str] = ()
    on: Sequence[Event] = ()
    for_model: bool = True
    hints: Hints = Hints()

    def needs(self, kind: str) -> Thing | None:
        needs = self.hints.needs
        return needs.get(kind) if isinstance(needs, Mapping) else needs

    def about(self, kind: str) -> Thing | None:
        about = self.hints.about or self.hints.needs
        return about.get(kind) if isinstance(about, Mapping) else about

    def is_kin(self, other: "Intent") -> bool:
        return other.name in self.hints.kin or self.name in other.hints.kin


def serving(intents: Mapping[str, Intent], event: Event) -> str:
    return next(name for name, intent in intents.items() if event in intent.on)


class Asked(BaseModel, frozen=True):
    """A question that the desk has answered."""

    text: str
    kind: str = ""
    slots: dict[str, Any] = {}
    passage: str = ""
    """The one that answered it."""


class Known(BaseModel, frozen=True):
    """What the thread has settled: who is speaking, and what "it" or "their" would mean."""

    customer_name: str | None = None
    email: str | None = None
    phone: str | None = None
    customer_id: int | None = None
    booking_id: str | None = None
    ticket_id: int | None = None
    feedback_id: int | None = None
    listed_tickets: list[int] = []
    contact_asked: bool = False
    just_invited: bool = False
    """Whether the last reply asked how to reach them."""
    passed_on: str = ""
    """Their last message that is on a ticket. No later request leans on it, or on what came before."""
    own_complaints: list[int] = []
    own_tickets: list[int] = []
    """A visitor's latest, to which a way to reach them is added when they give one."""
    question: Asked | None = None
    """Until the talk turns to something else."""

    @property
    def has_a_matter(self) -> bool:
        """Whether staff could use a way to reach them."""
        return bool(self.contact_asked or self.own_complaints or self.own_tickets)


class LookUp(Protocol):
    def __call__(self, tool: str, /, **args: Any) -> Awaitable[dict[str, Any]]:
        """What `server.tool` reads for this caller. Empty if it cannot."""
        ...


async def _nothing(tool: str, /, **args: Any) -> dict[str, Any]:
    return {}


@dataclass(frozen=True)
class Situation:
    """What is known when a message arrives."""

    now: datetime
    """The business's wall clock, with no zone attached."""
    business: Business
    role: Role = "visitor"
    language: str | None = None
    """The thread's language so far. It stays when a message shows none, as "2pm" or "ok" do."""
    job: str | None = None
    """The intent of the job under way, or of the one that has just finished."""
    asking: str | None = None
    """What that job waits for.

    A slot's name, or `start`, `end`, `contact` (a name, and a phone or e-mail), `text` (the feedback or
    the problem, in the person's own words), `yes_no`, or `approval`. None once the job has finished.
    """
    kind: str = ""
    """That of `job`."""
    question: str = ""
    """The one that `job` waits on. For an approval, it opens with what would be done."""
    history: Sequence[tuple[Literal["user", "assistant"], str]] = ()
    """The latest messages before this one, oldest first."""
    known: Known = field(default_factory=Known)
    options: Sequence[Start] = ()
    """What the last reply asked them to pick from."""
    intents: Mapping[str, Intent] = field(default_factory=dict)
    look_up: LookUp = _nothing


class Reading(BaseModel, frozen=True):
    """What a message means."""

    language: str
    commands: list[Command] = []
    """In the order asked."""
    answer: Answer | None = None
    """From the exact grammar, never from a model. "Yes, but at 4" is a correction instead."""
    details: Details = Details()
    """All that the grammar finds in the whole message."""
    unheard: list[str] = []
    """Words beside the commands that ask for something more, which the reader could not make out."""
    exchange: list[Message] = []
    """What a chat model said, and what it was told in return."""
    again: bool = False
    """The chat model has more to do once these commands are carried out."""
    failed: bool = False
    """The chat model gave no answer that could be used."""
    usage: Usage = Usage()

    @property
    def starts(self) -> list[Start]:
        return [each for each in self.commands if isinstance(each, Start)]


class Understanding(Protocol):
    async def read(self, text: str, situation: Situation) -> Reading: ...

    async def opinion(self, text: str) -> Opinion:
        """The sentiment and topics of a piece of feedback."""
        ...
