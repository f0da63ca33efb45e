"""How rooms, prices and times are said."""

from datetime import datetime
from typing import Any

from frontdesk.domain.records.rooms import Booking, IdleRoom, Room
from frontdesk.jobs.job import Job


def room_name(job: Job[Any], room: Room) -> str:
    return room.names.get(job.say.language, room.name)


def place_name(job: Job[Any], location_id: str) -> str:
    place = job.business.location(location_id)
    return place.name_in(job.say.language) if place else location_id


def money(job: Job[Any], amount: float) -> str:
    return job.business.money(amount)


def time_span(job: Job[Any], start_time: str, end_time: str) -> str:
    return job.say.span(datetime.fromisoformat(start_time), datetime.fromisoformat(end_time), job.today)


def described(job: Job[Any], room: Room, price: float | None) -> dict[str, str]:
    """The facts that every sentence on a room may use."""
    return {
        "room": room_name(job, room),
        "place": place_name(job, room.location),
        "seats": job.say("rooms.seats", count=room.seats),
        "price": job.say("rooms.price", amount=money(job, price)) if price else "",
    }


def booking_facts(job: Job[Any], booking: Booking) -> dict[str, str]:
    when = time_span(job, booking.start_time, booking.end_time)
    return {**described(job, booking.room, booking.price), "when": when, "reference": booking.booking_id}


def idle_line(job: Job[Any], room: IdleRoom) -> str:
    return job.say("rooms.idle_line", **described(job, room, room.price))
