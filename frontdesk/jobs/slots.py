"""The slots that several jobs share, and how a later message is laid over a job's slots."""

from collections.abc import Sequence
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationInfo
from pydantic.json_schema import SkipJsonSchema

from frontdesk.domain.business import Named
from frontdesk.domain.slots import When
from frontdesk.jobs.job import Progress
from frontdesk.understanding.reader import FOR_STAFF
from frontdesk.understanding.times import merge

T = TypeVar("T")

Unlisted = Annotated[T | None, SkipJsonSchema()]
"""A slot that only the embedded reader fills. A chat model says the same through the others."""

ForStaff = Annotated[T | None, Field(json_schema_extra={FOR_STAFF: True})]
"""A slot that a chat model is offered only when staff are speaking."""


def _id_among(things: Sequence[Named], said: str) -> str:
    for thing in things:
        if said.casefold() in (each.casefold() for each in (thing.id, thing.name, *thing.names.values())):
            return thing.id
    if things:
        raise ValueError(f"there is none of that name; use one of {', '.join(each.id for each in things)}")
    return said


def _location(said: str, info: ValidationInfo) -> str:
    return _id_among(info.context["locations"], said) if info.context else said


def _room(said: str, info: ValidationInfo) -> str:
    return _id_among(info.context["rooms"], said) if info.context else said


LocationId = Annotated[str, AfterValidator(_location)]
RoomId = Annotated[str, AfterValidator(_room)]


class Slots(BaseModel, frozen=True):
    """Each is None until somebody gives it."""

    @classmethod
    def of(cls, progress: Progress) -> Self:
        return cls.model_validate(progress.slots)


class Contact(Slots, frozen=True):
    """Who the request is from or for. What a visitor gives here is kept for the rest of the thread."""

    customer_name: str | None = None
    email: str | None = None
    phone: str | None = None


def amended(earlier: Progress, later: Progress) -> Progress:
    """`later` is what the newest message says by itself."""
    slots: dict[str, Any] = dict(later.slots)
    if "when" in earlier.slots and "when" in slots:
        parts = merge(When.model_validate(earlier.slots["when"]), When.model_validate(slots["when"]))
        slots = {"start_time": None, "end_time": None} | slots | {"when": parts}
    if "updates" in earlier.slots and "updates" in slots:
        slots["updates"] = earlier.slots["updates"] | slots["updates"]
    if slots.keys() & {"room_id", "location", "booking_id", "customer_id"}:
        slots.setdefault("choice", None)
    job = earlier.with_slots(**slots)
    if earlier.asking == "text":
        return job.model_copy(update={"text": later.text, "kind": ""})
    return job.with_notes(said=later.text)
