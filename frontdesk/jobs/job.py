"""What a job is: a generator that yields the steps it needs, and returns what to say.

It does no I/O and keeps nothing. The desk runs it again from the top with the outcomes so far, which is
how it goes on after an approval that came days later, in another process.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, TypeVar

from pydantic import BaseModel

from frontdesk import locales
from frontdesk.domain.business import Business
from frontdesk.domain.caller import Caller, Role
from frontdesk.domain.calls import Call, Outcome, call_to
from frontdesk.domain.records.documents import Source
from frontdesk.domain.records.figures import Figures
from frontdesk.domain.slots import Slots
from frontdesk.understanding.phrasebook import Phrasebook
from frontdesk.understanding.reader import Request

M = TypeVar("M", bound=BaseModel)

REPLIES = locales.phrases("replies")


class Known(BaseModel, frozen=True):
    """What the thread has settled: who is speaking, and what "it" or "their" would mean."""

    customer_name: str | None = None
    email: str | None = None
    phone: str | None = None
    customer_id: int | None = None
    booking_id: str | None = None
    ticket_id: int | None = None
    listed_tickets: list[int] = []
    contact_asked: bool = False
    own_complaints: list[int] = []
    own_tickets: list[int] = []
    """A visitor's latest, to which a way to reach them is added when they give one."""


class Progress(BaseModel, frozen=True):
    """How far a job has come. It is stored with the thread, and with each approval."""

    intent: str
    kind: str = ""
    text: str
    slots: Slots = Slots()
    notes: dict[str, Any] = {}
    """What the job keeps for itself between messages."""
    outcomes: list[Outcome] = []
    """The calls made since the person last spoke to it."""
    known: Known = Known()
    """As it was when the person last spoke to it, so that running it again takes the same steps."""
    now: datetime
    role: Role | None = None
    """The person's, at that time. A visitor may sign in while an approval waits."""
    asking: str | None = None
    question: str = ""
    approval_id: str | None = None
    reminders: int = 0
    """How many more times the question may be repeated after other business."""

    def with_slots(self, **slots: Any) -> "Progress":
        return self.model_copy(update={"slots": self.slots.model_copy(update=slots)})

    def with_notes(self, **notes: Any) -> "Progress":
        return self.model_copy(update={"notes": self.notes | notes})

    def turned_to(self, intent: str, kind: str = "") -> "Progress":
        return self.model_copy(update={"intent": intent, "kind": kind})


class UseTool(BaseModel, frozen=True):
    call: Call
    summary: str = ""
    """What an approver reads: an order, such as "Book Room 1 …"."""
    lead: str = ""
    """Said before the question, if the call needs approval."""
    question: str = ""
    chosen_by_model: bool = False
    known: dict[str, Any] = {}
    """What asking the question settles."""


class Analyze(BaseModel, frozen=True):
    figures: Figures


class Retelling(BaseModel, frozen=True):
    """For a chat model to put in its own words. Each sentence is checked against `facts`."""

    brief: str
    facts: dict[str, Any]
    opening: str = ""
    closing: str = ""


@dataclass(frozen=True)
class Ask:
    question: str
    asking: str
    """What the answer should give; see `Situation.asking`."""
    lead: str = ""
    progress: Progress | None = None
    """The job that the answer goes to, if that is not this one as it stands."""


@dataclass(frozen=True)
class Finish:
    text: str
    known: dict[str, Any] = field(default_factory=dict)
    progress: Progress | None = None
    """The job that a follow-up goes to, if that is not this one as it stands."""
    offer: str = ""
    """A yes-or-no question that nobody has to answer. A yes starts `progress`."""
    sources: Sequence[Source] = ()
    retell: Retelling | None = None
    """Takes the place of `text`, unless the model fails."""
    hand_over: bool = False
    """Asks staff to join the thread."""


@dataclass(frozen=True)
class Choose:
    """Leaves the next step to the chat model."""

    take: Callable[[str, dict[str, Any], bool], UseTool | Finish]
    """Given the tool that it names, the arguments, and whether that tool writes."""
    finish: Finish
    unable: Finish
    """For when there is no model, or it fails."""


Steps = Generator[UseTool, Outcome, Ask | Finish | Analyze]
Using = Generator[UseTool, Outcome, M]


class ToolFailed(Exception):
    """Raised inside a job. Whatever the job does not catch gets a general reply."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.code = outcome.code
        self.facts = outcome.result


@dataclass(frozen=True)
class Job:
    """All that a job's steps can see."""

    progress: Progress
    caller: Caller
    business: Business
    say: Phrasebook
    today: date
    """For wording only. Times are read against `progress.now`."""
    servers: Sequence[str] = ()
    location: str | None = None
    """Where the thread was started, as by that location's QR code."""
    public_url: str = ""

    @property
    def slots(self) -> Slots:
        return self.progress.slots

    @property
    def known(self) -> Known:
        return self.progress.known

    @property
    def place(self) -> str | None:
        """The location that they name, or else the thread's, if the business still has it."""
        return self.slots.location or (self.location if self.business.location(self.location) else None)

    def tell(self, key: str, /, **facts: Any) -> str:
        """As `say`, but staff get the phrase's `_to_staff` form, if it has one."""
        theirs = f"{key}_to_staff"
        return self.say(theirs if self.caller.is_staff and self.say.has(theirs) else key, **facts)

    def picked(self, note: str, otherwise: Sequence[str] = ()) -> str | None:
        """What "the second" means, among the ids that the job noted when it showed a list."""
        shown, choice = self.progress.notes.get(note) or otherwise, self.slots.choice
        if not choice or abs(choice) > len(shown):
            return None
        return str(shown[choice - 1 if choice > 0 else choice])

    def read(self, kind: type[M], name: str, **args: Any) -> Using[M]:
        """Calls `server.tool`, leaving out the arguments that are None."""
        return self.use(kind, UseTool(call=call_to(name, **args)))

    def use(self, kind: type[M], step: UseTool) -> Using[M]:
        outcome = yield step
        if outcome.status != "done":
            raise ToolFailed(outcome)
        return kind.model_validate(outcome.result)


@dataclass(frozen=True)
class JobType:
    steps: Callable[[Job], Steps | UseTool | Choose | Ask | Finish]
    follow_up: Callable[[Progress, Request], Progress | None] | None = None
    """Makes the job that a follow-up to a finished one starts. None: it takes no follow-ups."""
    corrects: Callable[[Progress, Request], bool] | None = None
    """Whether a fresh request amends this one, which waits for a yes, and does not stand beside it."""
