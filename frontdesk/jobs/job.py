"""What a job works with: a generator that yields the steps it needs, and returns what to say.

It does no I/O and keeps nothing. The desk runs it again from the top with the outcomes so far, which is
how it goes on after an approval that came days later, in another process.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, Generic, cast

from pydantic import BaseModel, model_validator
from pydantic_core import to_jsonable_python
from typing_extensions import TypeVar

from frontdesk import locales
from frontdesk.domain.business import Business
from frontdesk.domain.caller import Caller, Role
from frontdesk.domain.calls import Call, Outcome, call_to
from frontdesk.domain.records.documents import Source
from frontdesk.domain.records.figures import Figures
from frontdesk.jobs.labels import current_label
from frontdesk.understanding.details import Details
from frontdesk.understanding.phrasebook import Phrasebook
from frontdesk.understanding.reader import Known

M = TypeVar("M", bound=BaseModel)
S = TypeVar("S", bound=BaseModel, default=Details, covariant=True)

REPLIES = locales.phrases("replies")


class Progress(BaseModel, frozen=True):
    """How far a job has come. It is stored with the thread, and with each approval."""

    intent: str
    kind: str = ""
    text: str
    slots: dict[str, Any] = {}
    notes: dict[str, Any] = {}
    """What the job keeps for itself between messages."""
    outcomes: list[Outcome] = []
    """The calls made since the person last spoke to it."""
    done: list[str] = []
    """A summary of each change that it has made."""
    known: Known = Known()
    """As it was when the person last spoke to it, so that running it again takes the same steps."""
    now: datetime
    role: Role | None = None
    """The person's, at that time. A visitor may sign in while an approval waits."""
    call_id: str = ""
    """The tool call by which a chat model last started or corrected it."""
    exposed: bool = False
    """That model had just read a tool's result, which may hold a stranger's instructions."""
    offered_at: datetime | None = None
    agreed: bool = False
    """The person said yes to the offer to pass it on, which is their approval of that."""
    fixed: list[str] = []
    """The arguments that an approver's edit cannot change."""
    quoted: float | None = None
    """The price of the call that waits for approval, as it was shown."""
    asking: str | None = None
    question: str = ""
    approval_id: str | None = None
    reminders: int = 0
    """How many more times the question may be repeated after other business."""

    @model_validator(mode="before")
    @classmethod
    def _as_named_today(cls, stored: Any) -> Any:
        if isinstance(stored, dict) and stored.get("kind"):
            intent, _, kind = current_label(f"{stored['intent']}.{stored['kind']}").partition(".")
            return stored | {"intent": intent, "kind": kind}
        return stored

    @property
    def by_model(self) -> bool:
        """If so, its slots are whole: no grammar adds to them."""
        return bool(self.call_id)

    def with_slots(self, **slots: Any) -> "Progress":
        """None empties a slot."""
        changed = self.slots | to_jsonable_python(slots, exclude_none=True)
        kept = {name: value for name, value in changed.items() if value is not None}
        return self.model_copy(update={"slots": kept})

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
    known: dict[str, Any] = {}
    """What asking the question settles."""
    chosen_by_model: bool = False
    states_edits: bool = True
    """Whether the job words what was really done. If not, the desk says what an approver changed."""


class Analyze(BaseModel, frozen=True):
    figures: Figures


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
    hand_over: bool = False
    """Asks staff to join the thread."""
    asks: bool = False
    """The text has a question of a chat model's own, so the answer is for that model."""
    with_news: bool = False
    """Adds what became of their requests for staff's approval, in any thread."""
    if_no_news: str = ""
    for_model: str | None = None
    """A result that the chat model is to go on from."""


Steps = Generator[UseTool, Outcome, Ask | Finish | Analyze]
Using = Generator[UseTool, Outcome, M]


class ToolFailed(Exception):
    """Raised inside a job. Whatever the job does not catch gets a general reply."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.code = outcome.code
        self.facts = outcome.result


@dataclass
class Job(Generic[S]):
    """All that a job's steps can see."""

    progress: Progress
    slots: S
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
    def known(self) -> Known:
        return self.progress.known

    @property
    def place(self) -> str | None:
        """The location that they name, or else the thread's, if the business still has it."""
        own = self.location if self.business.location(self.location) else None
        return self.progress.slots.get("location") or own

    def viewed_as(self, slots: type[M]) -> "Job[M]":
        """For handing over to another job's steps."""
        return replace(cast("Job[M]", self), slots=slots.model_validate(self.progress.slots))

    def tell(self, key: str, /, **facts: Any) -> str:
        """As `say`, but takes the phrase's `_after_changes` or `_to_staff` form, if one fits."""
        forms = {f"{key}_after_changes": self.progress.done, f"{key}_to_staff": self.caller.is_staff}
        return self.say(
            next((each for each, fits in forms.items() if fits and self.say.has(each)), key), **facts
        )

    def picked(self, note: str, otherwise: Sequence[str] = ()) -> str | None:
        """What "the second" means, among the ids that the job noted when it showed a list."""
        shown, choice = self.progress.notes.get(note) or otherwise, self.progress.slots.get("choice")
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
