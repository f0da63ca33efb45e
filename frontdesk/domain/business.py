"""What `frontdesk.toml` says about the business."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, TypeVar, get_args
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from frontdesk.domain.errors import Invalid
from frontdesk.domain.hours import USUAL_HOURS, Hours
from frontdesk.domain.text.addresses import plain_address
from frontdesk.domain.zones import writes_day_first
from frontdesk.locales import Language, table


class Section(BaseModel):
    # A misspelt key is a mistake to report, not a setting to ignore.
    model_config = ConfigDict(extra="forbid", frozen=True)


Notice = Literal[
    "approval",
    "handover",
    "unknown_write",
    "urgent_ticket",
    "ticket_opened",
    "ticket_message",
    "feedback_answer",
    "safety",
    "booking_made",
    "booking_moved",
    "booking_cancelled",
    "booking_late",
]
AlertKind = (
    Notice
    | Literal[
        "booking_stranded",
        "negative_feedback",
        "negative_share",
        "weekly_report",
        "workflow_failed",
        "mail_failed",
    ]
)

BuiltInTopic = Literal["food", "service", "waiting", "price", "ambience", "cleanliness", "delivery", "rooms"]
TOPICS: tuple[BuiltInTopic, ...] = get_args(BuiltInTopic)

Feeling = TypeVar("Feeling")

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


def _time_of_day(value: Any) -> time:
    if isinstance(value, time) and value.tzinfo is None:
        return value
    if not (found := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", str(value).strip())):
        raise ValueError(f'"{value}" is not a time of day; write it as "09:00"')
    return time(int(found[1]), int(found[2]))


def _weekday(value: Any) -> Weekday:
    written = str(value).strip().lower()
    if day := next((day for day in WEEKDAYS if written in (day, day[:3])), None):
        return day
    raise ValueError(f'"{value}" is not a weekday; write it as "monday"')


TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]


class DailyAnalysis(Section):
    enabled: bool = True
    time: TimeOfDay = _time_of_day("09:00")
    threshold: float = Field(0.3, ge=0, le=1)
    """Staff are alerted when more than this share of the day's feedback is negative."""
    fewest_answers: PositiveInt = 5
    """A day with less feedback than this alerts nobody."""


class WeeklyReport(Section):
    enabled: bool = True
    weekday: Annotated[Weekday, BeforeValidator(_weekday)] = "monday"
    time: TimeOfDay = _time_of_day("09:00")


class NegativeFeedbackAlert(Section):
    enabled: bool = True


class Workflows(Section):
    daily_analysis: DailyAnalysis = DailyAnalysis()
    weekly_report: WeeklyReport = WeeklyReport()
    negative_feedback_alert: NegativeFeedbackAlert = NegativeFeedbackAlert()


class Alerts(Section):
    muted: tuple[Notice, ...] = ()
    """Notices that show in the console and go to no target."""
    gather_seconds: float = Field(10, ge=0, le=3600)
    """After a message to a target, further alerts wait this long and then go as one."""


Policy = Literal["none", "requester", "staff", "never"]
"""Whose approval a tool needs. `never` switches the tool off."""

Identifier = Annotated[str, Field(pattern=r"^[\w-]+$", max_length=64)]
Feature = Annotated[str, Field(min_length=1, max_length=60)]
Origin = Annotated[str, Field(pattern=r"^https?://[A-Za-z0-9.-]+(:[0-9]{1,5})?$")]


class Named(Section):
    id: Identifier
    name: str = Field(min_length=1)
    names: dict[str, str] = {}
    """The name in other languages, by language code."""

    def name_in(self, language: str) -> str:
        return self.names.get(language, self.name)


class Location(Named):
    address: str = ""
    hours: Hours = USUAL_HOURS
    closed: frozenset[date] = frozenset()

    def is_open(self, start: datetime, end: datetime) -> bool:
        """Whether it is open for the whole of that local time."""
        reached = start
        for offset in range(-1, (end.date() - start.date()).days + 1):
            day = start.date() + timedelta(days=offset)
            for opens, closes in [] if day in self.closed else self.hours.on(day):
                if opens <= reached < closes:
                    reached = closes
        return reached >= end


class Room(Named):
    location: str = ""
    seats: PositiveInt
    price_per_hour: Decimal | None = Field(None, ge=0, decimal_places=2)
    features: tuple[Feature, ...] = ()
    """What it has, such as "projector"."""


class Bookings(Section):
    require_contact: bool = True
    days_ahead: PositiveInt = Field(365, le=3650)
    shortest_minutes: int = Field(0, ge=0, le=1440)
    longest_minutes: int = Field(0, ge=0, le=525_600)
    """0 is no limit."""
    gap_minutes: int = Field(0, ge=0, le=720)
    """Kept free between two bookings of a room."""
    cancel_notice_hours: int = Field(0, ge=0, le=8760)
    late_cancel_percent: int = Field(0, ge=0, le=100)
    """The share of the price that cancelling with less notice costs."""
    reminder_hours: int = Field(24, ge=0, le=720)
    """How long before the start a guest is reminded. 0 sends no reminder."""
    late_rule: dict[str, Annotated[str, Field(max_length=500)]] = {}
    """What someone who is running late is told, by language code."""

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if 0 < self.longest_minutes < self.shortest_minutes:
            raise ValueError("the longest booking must not be shorter than the shortest")
        return self


class Limits(Section):
    body_bytes: PositiveInt = 65_536
    upload_bytes: PositiveInt = 25_000_000
    message_characters: PositiveInt = 4_000
    nesting: PositiveInt = 16
    queued_turns: PositiveInt = 64
    steps: PositiveInt = 24
    model_tokens: PositiveInt = 100_000
    tool_seconds: PositiveFloat = Field(60, le=3600)
    result_characters: PositiveInt = 20_000
    visitor_bookings: PositiveInt = 5
    network_bookings: PositiveInt = 8


class Approvals(Section):
    requester_minutes: PositiveFloat = Field(60, le=525_600)
    staff_minutes: PositiveFloat = Field(3 * 24 * 60, le=525_600)


class Trust(Section):
    """What the owner vouches for in one server of `mcp.json`. Each list names tools; "*" means all."""

    read_only: tuple[str, ...] = ()
    sends_nothing: tuple[str, ...] = ()
    """Read-only tools whose arguments never leave the machine."""
    open_to_customers: tuple[str, ...] = ()
    open_to_everyone: tuple[str, ...] = ()
    tell_caller: bool = False
    """Each call says who is calling, with a customer's name and e-mail address."""


class Business(Section):
    name: str = Field("Frontdesk", min_length=1)
    sample: bool = False
    """Marks the business as invented wherever it is shown."""
    phone: str = Field("", max_length=50)
    email: str = ""
    """Like `phone`, for anyone who asks."""
    instructions: str = Field("", max_length=4000)
    """What the owner tells the chat model: tone, policies, what to pass to staff. Not for visitors."""
    language: Language = "en"
    """Of alerts and reports. Chat answers each person in their own."""
    greeting: dict[str, str] = {}
    """What the chat page opens with, by language code."""
    allowed_sites: tuple[Origin, ...] = ()
    """Where the widget may be shown."""
    handover_minutes: PositiveFloat = Field(3, le=1440)
    """How long someone waits for staff before the desk takes a message."""
    timezone: ZoneInfo = ZoneInfo("UTC")
    date_order: Literal["day_first", "month_first"] | None = None
    """How "5/1" in a message is read, if not as is usual in the time zone's country."""
    currency: str = "$"
    retention_days: PositiveInt | None = Field(None, le=36_500)
    hours: Hours = USUAL_HOURS
    """For every location that gives none of its own."""
    locations: tuple[Location, ...] = ()
    rooms: tuple[Room, ...] = ()
    bookings: Bookings = Bookings()
    approvals: Approvals = Approvals()
    limits: Limits = Limits()
    workflows: Workflows = Workflows()
    alerts: Alerts = Alerts()
    replies: dict[str, dict[str, str]] = {}
    """Templates of the drafted answer to a complaint, by language code, then by topic or `default`."""
    policies: dict[str, dict[str, Policy]] = {}
    """By server, then by tool."""
    servers: dict[str, Trust] = {}
    examples: dict[str, tuple[str, ...]] = {}
    """The owner's own sentences for each intent."""
    built_in_topics: tuple[BuiltInTopic, ...] = TOPICS
    """Those that feedback may be filed under."""
    topics: dict[str, tuple[str, ...]] = {}
    """The owner's own feedback topics, each with example sentences."""
    topic_names: dict[str, dict[str, str]] = {}
    """What the owner calls a topic, by topic and then by language code."""

    @field_validator("phone")
    @classmethod
    def _check_phone(cls, phone: str) -> str:
        if phone and sum(map(str.isdigit, phone)) < 3:
            raise ValueError(f'"{phone}" is not a phone number; write it as "+44 20 7946 0000"')
        return phone

    @field_validator("email")
    @classmethod
    def _check_email(cls, email: str) -> str:
        if email and not plain_address(email):
            raise ValueError(f'"{email}" is not an e-mail address; write it as "hello@example.com"')
        return email

    @model_validator(mode="after")
    def _settle_locations(self) -> Self:
        locations = [
            place if "hours" in place.model_fields_set else place.model_copy(update={"hours": self.hours})
            for place in self.locations or [Location(id="main", name=self.name)]
        ]
        ids = [place.id for place in locations]
        for kind, listed in (("locations", ids), ("rooms", [room.id for room in self.rooms])):
            if twice := next((each for each in listed if listed.count(each) > 1), None):
                raise ValueError(f'two {kind} have the id "{twice}"; give each its own')
        rooms = [room.model_copy(update={"location": room.location or ids[0]}) for room in self.rooms]
        if lost := next((room for room in rooms if room.location not in ids), None):
            raise ValueError(
                f'room "{lost.id}" is at "{lost.location}", but the locations are {", ".join(ids)}'
            )
        self.__dict__.update(locations=tuple(locations), rooms=tuple(rooms))
        return self

    @property
    def all_topics(self) -> list[str]:
        return list(dict.fromkeys([*self.built_in_topics, *self.topics]))

    def topic_name(self, topic: str, language: str) -> str:
        own = self.topic_names.get(topic, {}).get(language)
        usual = table("replies/words.toml", language)["topics"].get(topic)
        return str(own or usual or topic.replace("_", " "))

    def filed(self, topics: Mapping[str, Feeling]) -> dict[str, Feeling]:
        """Without the built-in topics that this business does not use."""
        return {name: each for name, each in topics.items() if name not in TOPICS or name in self.all_topics}

    @property
    def clashes(self) -> str:
        """Namesakes and overlapping hours, in words; empty if there are none."""
        return " ".join(dict.fromkeys(map(str, self._clashes().values())))

    def clashes_since(self, before: "Business") -> list[Invalid]:
        """New namesakes and overlapping hours. They are no error in a file that already had them."""
        known = before._clashes()
        return [refusal for key, refusal in self._clashes().items() if key not in known]

    def _clashes(self) -> dict[object, Invalid]:
        found: dict[object, Invalid] = {}
        for hours in (self.hours, *(place.hours for place in self.locations)):
            for day in hours.overlaps():
                why = f"hours: two openings overlap on {day}; join them, or change their times."
                found[hours, day] = Invalid(why, "hours_overlap")
        # Two locations may each have a "Room 1".
        named = [("locations", "", place) for place in self.locations]
        first: dict[object, str] = {}
        for kind, where, each in [*named, *(("rooms", room.location, room) for room in self.rooms)]:
            for name in (each.name, *each.names.values()):
                key = kind, where, "".join(name.casefold().split())
                if name and first.setdefault(key, each.id) != each.id:
                    why = f'Two {kind} are called "{name}"; give each its own name.'
                    found[key, frozenset([first[key], each.id])] = Invalid(why, "same_name")
        return found

    def policies_of(self, server: str) -> dict[str, Policy]:
        """A series must be no way round the policy on booking."""
        own = self.policies.get(server, {})
        booking = own.get("book_meeting_room") if server == "rooms" else None
        return {"book_series": booking, **own} if booking else own

    def location(self, location_id: str | None) -> Location | None:
        return next((place for place in self.locations if place.id == location_id), None)

    def check_location(self, location_id: str | None) -> None:
        if location_id is not None and self.location(location_id) is None:
            known = ", ".join(place.id for place in self.locations)
            raise Invalid(
                f'There is no location "{location_id}"; the locations are {known}.', "unknown_location"
            )

    @property
    def day_first(self) -> bool:
        return self.date_order == "day_first" if self.date_order else writes_day_first(self.timezone.key)

    def money(self, amount: float) -> str:
        written = f"{amount:,.2f}".removesuffix(".00")
        return f"{written} {self.currency}" if self.currency.isalpha() else f"{self.currency}{written}"

    def local(self, moment: datetime) -> datetime:
        """The moment as the business's wall clock shows it, with no zone attached."""
        return moment.astimezone(self.timezone).replace(tzinfo=None, microsecond=0)
