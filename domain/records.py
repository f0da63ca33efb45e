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
    location: str | None = None
    assignee: str | None = None
    """Shown only to staff."""
    created_at: str


class Comment(BaseModel):
    author: str
    comment: str
    created_at: str


class WholeTicket(Ticket):
    customer_name: str | None = None
    comments: list[Comment] = []
    """Oldest first. Shown only to staff."""


class Tickets(BaseModel):
    tickets: list[WholeTicket]
    total: int = 0
    next: int | None = None
    """Send it as `before` for the next page."""


class History(BaseModel):
    customer: Customer
    tickets: list[WholeTicket]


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


class Source(BaseModel):
    """A passage of a document that an answer rests on."""

    file: str
    text: str
