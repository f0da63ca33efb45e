"""The settings that staff change in the console, and leaving the sample business."""

from datetime import date
from typing import Annotated, Any, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field

from frontdesk.domain.business import BuiltInTopic
from frontdesk.domain.knowledge import Documents, Teaching
from frontdesk.locales import Language

Short = Annotated[str, Field(max_length=200)]
Filled = Annotated[Short, Field(min_length=1)]
Long = Annotated[str, Field(max_length=4000)]
Week = Annotated[
    str | dict[str, str],
    Field(description='"08:00-22:00", or by day: {"mon-fri": "09:00-12:00, 13:00-18:00", "sun": "closed"}.'),
]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


class Place(_Strict):
    id: Filled
    name: Filled
    names: dict[Short, Short] = {}
    address: Long = ""
    hours: Week | None = Field(None, description="Null: the business's.")
    closed: list[date] = []


class MeetingRoom(_Strict):
    id: Filled
    name: Filled
    names: dict[Short, Short] = {}
    location: Short = ""
    seats: int = Field(le=100_000)
    price_per_hour: float | None = Field(None, le=1_000_000)
    features: list[Filled] = []


class Values(_Strict):
    """As `frontdesk.toml` names them."""

    name: Filled | None = None
    phone: Short | None = None
    email: Short | None = None
    instructions: Long | None = None
    language: Language | None = None
    greeting: dict[Short, Long] | None = None
    timezone: Short | None = None
    date_order: Literal["day_first", "month_first"] | None = None
    currency: Short | None = None
    handover_minutes: float | None = None
    allowed_sites: list[Short] | None = None
    hours: Week | None = None
    locations: list[Place] | None = None
    rooms: list[MeetingRoom] | None = None
    replies: dict[Short, dict[Short, Long]] | None = None
    built_in_topics: list[BuiltInTopic] | None = None
    topics: dict[Filled, list[Long]] | None = None
    topic_names: dict[Filled, dict[Short, Short]] | None = None
    bookings: dict[str, Any] | None = None
    workflows: dict[str, Any] | None = None
    alerts: dict[str, Any] | None = None


class Change(Values):
    """A setting that is left out stays. One that is given is replaced whole; null restores its default."""

    version: Short | None = Field(None, description="The one that you read. If it is no longer so: 409.")
    strand_bookings: bool = Field(False, description="Save even if bookings to come no longer fit.")


class Current(Values):
    version: str
    sample: bool
    timezone_is_fixed: bool = Field(description="Whether FRONTDESK_TIMEZONE sets it.")
    problem: str | None = Field(description="Why the file is not in force. The values shown are in force.")


class Departure(_Strict):
    confirmation: Short = Field(description="The sample business's name, to show that this is meant.")
    name: Filled = Field(description="Your own business's.")
    remove_own: bool = Field(False, description="Also remove the records that the sample did not bring.")


class Clearance(BaseModel):
    """What leaving the sample removes and keeps."""

    records: dict[str, int] = Field(description="The sample's, by kind, which are removed.")
    own_records: dict[str, int] = Field(description="Added since, and so kept.")
    documents: list[str] = Field(description="The sample's, which are removed.")
    own_documents: list[str] = Field(description="Added or changed since, and so kept.")
    backup: str | None = Field(None, description="The file that holds everything as it was.")


class Setup(Protocol):
    @property
    def documents(self) -> Documents: ...

    @property
    def teaching(self) -> Teaching: ...

    @property
    def problem(self) -> str | None:
        """Why `frontdesk.toml`, as it now stands, is not in force."""
        ...

    async def current(self) -> Current: ...

    async def change(self, change: Change) -> Current:
        """Returns once the change is in force."""
        ...

    async def take_effect(self) -> None:
        """Returns once `frontdesk.toml`, as it now stands, is in force."""
        ...

    async def recheck_bookings(self) -> None:
        """Tells staff of any that these settings strand, and that they have not been told of."""
        ...

    async def clearance(self) -> Clearance: ...

    async def leave_sample(self, departure: Departure) -> Clearance: ...
