"""How rooms, prices and times are said."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from frontdesk.domain.features import feature_name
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
    has = (feature_name(each, job.say.language) for each in room.features)
    return {
        "room": room_name(job, room),
        "place": place_name(job, room.location),
        "seats": job.say("words.list_comma").join([job.say("rooms.seats", count=room.seats), *has]),
        "price": job.say("rooms.price", amount=money(job, price)) if price else "",
    }


def booking_facts(job: Job[Any], booking: Booking) -> dict[str, str]:
    when = time_span(job, booking.start_time, booking.end_time)
    who = (
        job.say("bookings.for", name=booking.customer_name)
        if job.caller.is_staff and booking.customer_name
        else ""
    )
    return {
        **described(job, booking.room, booking.price),
        "when": when,
        "reference": booking.booking_id,
        "who": who,
    }


def feature_names(job: Job[Any], features: Iterable[str]) -> str:
    return job.say.series(feature_name(each, job.say.language) for each in features)


def dates(job: Job[Any], days: Iterable[str]) -> str:
    """Of days or times as tools write them."""
    return job.say.series(job.say.date(datetime.fromisoformat(each).date()) for each in days)


def length(job: Job[Any], minutes: int) -> str:
    return (
        job.say("rooms.minutes", count=minutes)
        if minutes % 60
        else job.say("rooms.hours", count=minutes // 60)
    )


def cancellation_rule(job: Job[Any], price: float | None) -> str:
    rules = job.business.bookings
    if not (price and rules.late_cancel_percent) or job.caller.is_staff:
        return ""
    key = "rooms.rule" if rules.cancel_notice_hours else "rooms.rule_once_begun"
    return job.say(key, notice=length(job, rules.cancel_notice_hours * 60), percent=rules.late_cancel_percent)


def idle_line(job: Job[Any], room: IdleRoom) -> str:
    return job.say("rooms.idle_line", **described(job, room, room.price))


def last_seen(booking: Booking) -> dict[str, str]:
    """So that an approval which has waited does not undo somebody else's move."""
    return booking.model_dump(include={"room_id", "start_time", "end_time"})
