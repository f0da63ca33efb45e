"""What the built-in tools return. Fields are named as the tools' arguments are."""

from pydantic import BaseModel

from domain.slots import AccountStatus, Priority


class Customer(BaseModel):
    customer_id: int
    name: str
    email: str | None
    phone: str | None
    account_status: AccountStatus
    external_id: str | None
    open_tickets: int
    created_at: str


class Customers(BaseModel):
    customers: list[Customer]
    total: int


class Ticket(BaseModel):
    ticket_id: int
    customer_id: int | None
    issue_description: str
    priority_level: Priority
    status: str
    contact: str | None
    created_at: str


class Tickets(BaseModel):
    tickets: list[Ticket]


class History(BaseModel):
    customer: Customer
    tickets: list[Ticket]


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


class BookingList(BaseModel):
    bookings: list[Booking]
    total: int


class Source(BaseModel):
    """A passage of a document that an answer rests on."""

    file: str
    text: str
