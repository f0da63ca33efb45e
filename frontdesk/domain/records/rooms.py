"""Rooms, bookings and blocks."""

from typing import Literal

from pydantic import BaseModel

Attendance = Literal["expected", "arrived", "no_show"]

LONGEST_SERIES = 100


class Room(BaseModel):
    room_id: str
    name: str
    names: dict[str, str] = {}
    location: str
    seats: int
    price_per_hour: float | None = None
    features: list[str] = []


class Rooms(BaseModel):
    rooms: list[Room]


class IdleRoom(Room):
    price: float | None = None


class IdleRooms(BaseModel):
    start_time: str
    end_time: str
    rooms: list[IdleRoom]
    """The smallest that fits first."""
    nearest_start: str | None = None
    """When none is idle: the closest start on that day for which one is."""
    nearest_for_room: str | None = None
    """When the room that was asked for is taken: the closest start on that day for which it is not."""


class Clash(BaseModel):
    day: str
    cause: Literal["taken", "closed", "past", "too_far", "clock_change"]


class SeriesRoom(IdleRoom):
    clashes: list[Clash] = []


class SeriesRooms(BaseModel):
    rooms: list[SeriesRoom]


class Booking(BaseModel):
    booking_id: str
    room_id: str
    room: Room
    start_time: str
    end_time: str
    status: str
    price: float | None = None
    people: int | None = None
    customer_id: int | None = None
    customer_name: str | None = None
    email: str | None = None
    phone: str | None = None
    has_link: bool = False
    """Whether a private link opens it."""
    series_id: str | None = None
    note: str | None = None
    attendance: Attendance = "expected"
    late_minutes: int | None = None
    """Set once the guest has said that they are late; 0 if not by how much."""
    fee: float | None = None
    """What its late cancellation cost."""
    fee_if_cancelled: float | None = None
    """What it would cost the guest to cancel now."""


class Placement(BaseModel):
    """Where and when a booking is."""

    room_id: str
    start_time: str
    end_time: str


class NewBooking(Booking):
    link_key: str | None = None
    """Opens the booking's private link, if it is on no account. Given only now."""
    link_mailed: bool = False


class NewSeries(NewBooking):
    """Its first booking."""

    bookings: list[Booking]
    total_price: float | None = None


class Cancelled(Booking):
    later: list[Booking] = []
    """Those of its series that were cancelled with it."""


class SentLink(BaseModel):
    link_key: str | None = None
    """Given only to whoever made the booking."""
    can_mail: bool = False


class Reminders(BaseModel):
    count: int


class CalendarFile(BaseModel):
    ics: str


class LinkedBooking(BaseModel):
    booking: Booking
    series: list[Booking] = []
    """All that the link opens, if that is more than one."""
    holder: str
    """Who made it. Whoever has the link acts as them, on this booking alone."""


class BookingList(BaseModel):
    bookings: list[Booking]
    total: int


class Block(BaseModel):
    block_id: str
    room_id: str
    start_time: str
    end_time: str
    reason: str


class Opening(BaseModel):
    start_time: str
    end_time: str


class RoomOnDay(Room):
    open: list[Opening]


class FreeRoom(Room):
    free: list[Opening]


class FreeRooms(BaseModel):
    rooms: list[FreeRoom]


class RoomDay(BaseModel):
    day: str
    rooms: list[RoomOnDay]
    bookings: list[Booking]
    blocks: list[Block]


class Usage(BaseModel):
    bookings: int
    hours_booked: float
    hours_open: float
    """Less the hours that were blocked."""
    occupancy: float | None
    takings: float
    """The bookings' prices and the fees. The desk does not know what has been paid."""
    fees: float
    cancellations: int
    no_shows: int


class RoomUsage(Usage):
    room: Room


class BookingFigures(Usage):
    first_day: str
    last_day: str
    rooms: list[RoomUsage]
    """The most used first."""
