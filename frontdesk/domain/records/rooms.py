"""Rooms, bookings and blocks."""

from pydantic import BaseModel


class Room(BaseModel):
    room_id: str
    name: str
    names: dict[str, str] = {}
    location: str
    seats: int
    price_per_hour: float | None = None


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


class Placement(BaseModel):
    """Where and when a booking is."""

    room_id: str
    start_time: str
    end_time: str


class NewBooking(Booking):
    link_key: str | None = None
    """Opens the booking's private link, if it is on no account. Given only now."""
    link_mailed: bool = False


class LinkedBooking(BaseModel):
    booking: Booking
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


class RoomDay(BaseModel):
    day: str
    rooms: list[RoomOnDay]
    bookings: list[Booking]
    blocks: list[Block]
