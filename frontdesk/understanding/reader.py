"""The one interface through which the desk hears a message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Protocol

from pydantic import BaseModel

from frontdesk.domain.business import Business
from frontdesk.domain.caller import Role
from frontdesk.domain.slots import Opinion, Slots
from frontdesk.domain.usage import Usage

Answer = Literal["yes", "no", "never_mind"]


@dataclass(frozen=True)
class Intent:
    """Something that people ask of the desk."""

    name: str
    description: str
    writes: bool = False
    """Whether its job changes anything, and so must never start on a guess."""
    kinds: Mapping[str, str] = field(default_factory=dict)
    """Variants that its job treats differently, each with a description."""
    examples: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Sentences in any language, by kind. The plain kind is the empty string."""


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
    history: Sequence[tuple[Literal["user", "assistant"], str]] = ()
    """The latest messages before this one, oldest first."""
    kind: str = ""
    """That of `job`."""
    ticket_id: int | None = None
    """The ticket that "it" would mean."""


class Request(BaseModel, frozen=True):
    """One thing that a message asks for."""

    intent: str
    kind: str = ""
    text: str
    """The person's own words for it: the whole message, unless that holds several requests."""
    slots: Slots = Slots()
    continues: bool = False
    """True when it answers or corrects `Situation.job`, and does not start a job afresh."""

    @property
    def has_details(self) -> bool:
        """Whether it fills any slot. An opinion does not count, since most words have one."""
        opinion = {"sentiment", "topics", "topic_sentiments"}
        return bool(self.slots.model_dump(exclude_none=True, exclude=opinion))


class Reading(BaseModel, frozen=True):
    """What a message means."""

    language: str
    """A language code. The desk replies in English when it has no replies in that language."""
    requests: list[Request] = []
    """In the order asked. Empty when the message is only an answer, or the desk is unsure."""
    slots: Slots = Slots()
    """All that the whole message gives, whatever its intents."""
    answer: Answer | None = None
    """`yes` only when nothing is changed or doubted: "yes, but at 4" is a correction instead."""
    guesses: list[Request] = []
    """When the desk is unsure: its two best guesses, the likelier first."""
    unheard: list[str] = []
    """Words beside the requests that ask for something more, which the desk could not make out."""
    warmth: str = ""
    """A checked sentence from a chat model, to open the reply with."""
    by: Literal["embedded", "model"] = "embedded"
    usage: Usage = Usage()


class Understanding(Protocol):
    async def read(self, text: str, situation: Situation) -> Reading: ...

    async def opinion(self, text: str) -> Opinion:
        """The sentiment and topics of a piece of feedback."""
        ...
