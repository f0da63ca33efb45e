"""Finds the rooms that are free."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import Field

from frontdesk.domain.errors import Invalid, Missing
from frontdesk.domain.features import lacking
from frontdesk.domain.records.rooms import (
    Clash,
    FreeRoom,
    FreeRooms,
    IdleRoom,
    IdleRooms,
    Opening,
    Rooms,
    SeriesRoom,
    SeriesRooms,
)
from frontdesk.mcp_servers.arguments import Day, Name, Number
from frontdesk.mcp_servers.rooms.planning import shifts_on
from frontdesk.mcp_servers.rooms.rules import Days, Stay, Time, closed, has_passed, repeated, seating
from frontdesk.mcp_servers.rooms.store import ROOMS, as_room, find_booking, price_of, taken_between
from frontdesk.mcp_servers.server import Tool
from frontdesk.mcp_servers.work import Work

Features = Annotated[list[Name], Field(max_length=20)]

_AROUND = timedelta(hours=36)
"""The rest of the day, and the longest gap."""


def list_rooms(work: Work) -> Rooms:
    """Every room, with its location, seats, features and price."""
    return Rooms(rooms=[as_room(row, row.id) for row in work.connection.execute(ROOMS)])


def list_idle_meeting_rooms(
    work: Work,
    start_time: Time,
    end_time: Time,
    location: Name | None = None,
    people: Number | None = None,
    moving: Name | None = None,
    features: Features | None = None,
    wanted_room: Name | None = None,
) -> IdleRooms:
    """The rooms that are open, free, large enough and have the features.

    `moving` names a booking whose time counts as free. If `wanted_room` is taken, its nearest time is given.
    """
    moved = find_booking(work, moving) if moving else None
    stay = Stay.parse(work, start_time, end_time, moved)
    fitting = _fitting(work, location, people, features)
    wanted = [room for room in fitting if room.id == wanted_room]
    if not any(stay.is_open(work, room) for room in wanted or fitting):
        raise closed(work, stay, (wanted or fitting)[0].location)

    def idle(during: Stay, rooms: list[sa.Row[Any]], busy: set[str]) -> list[sa.Row[Any]]:
        return [room for room in rooms if room.id not in busy and during.is_open(work, room)]

    def nearest(rooms: list[sa.Row[Any]]) -> str | None:
        taken = taken_between(work, stay.start - _AROUND, stay.end + _AROUND)
        free = (each for each in _same_day(work, stay) if idle(each, rooms, each.busy(work, taken, moved)))
        return next((work.written(each.start) for each in free), None)

    found = idle(stay, fitting, stay.busy(work, stay.nearby(work), moved))
    return IdleRooms(
        start_time=work.written(stay.start),
        end_time=work.written(stay.end),
        rooms=[IdleRoom(**dict(as_room(room, room.id)), price=price_of(stay.cents(room))) for room in found],
        nearest_start=None if found else nearest(fitting),
        nearest_for_room=nearest(wanted) if wanted and wanted[0] not in found else None,
    )


def list_free_times(
    work: Work,
    day: Day,
    location: Name | None = None,
    people: Number | None = None,
    features: Features | None = None,
) -> FreeRooms:
    """The rooms that fit, each with the stretches of that day that can still be booked."""
    rules, local = work.business.bookings, work.business.local
    if not work.today <= day <= work.today + timedelta(days=rules.days_ahead):
        return FreeRooms(rooms=[])
    gap, shortest = timedelta(minutes=rules.gap_minutes), timedelta(minutes=rules.shortest_minutes or 1)
    taken = taken_between(work, work.midnight(day) - gap, work.midnight(day) + _AROUND)
    now = local(work.now)
    soonest = now + (datetime.min - now) % timedelta(minutes=15)

    def free(room: sa.Row[Any]) -> Iterator[Opening]:
        place = work.business.location(room.location)
        busy = sorted(
            (local(each.starts_at - margin), local(each.ends_at + margin))
            for each in taken
            for margin in [timedelta() if each.block_reason else gap]
            if each.room_id == room.id
        )
        for opens, closes in shifts_on(place, day) if place else ():
            start = max(opens, soonest)
            for begins, ends in [*busy, (closes, closes)]:
                if (end := min(begins, closes)) - start >= shortest:
                    yield Opening(start_time=str(start), end_time=str(end))
                start = max(start, ends)

    fitting = _fitting(work, location, people, features)
    return FreeRooms(
        rooms=[FreeRoom(**dict(as_room(room, room.id)), free=list(free(room))) for room in fitting]
    )


def list_rooms_for_series(
    work: Work,
    start_time: Time,
    end_time: Time,
    repeat_on: Days,
    location: Name | None = None,
    people: Number | None = None,
    features: Features | None = None,
) -> SeriesRooms:
    """The rooms that fit, each with the days of a series when it cannot be had. Prices are for one day."""
    stays, fitting = (
        repeated(work, start_time, end_time, repeat_on),
        _fitting(work, location, people, features),
    )
    if (one := next((each for each in stays.values() if isinstance(each, Stay)), None)) is None:
        raise next(each for each in stays.values() if isinstance(each, Invalid))
    found = clashes(work, stays, fitting)
    if not any(
        each.is_open(work, room) for each in stays.values() if isinstance(each, Stay) for room in fitting
    ):
        raise closed(work, one, fitting[0].location)
    return SeriesRooms(
        rooms=[
            SeriesRoom(
                **dict(as_room(room, room.id)), price=price_of(one.cents(room)), clashes=found[room.id]
            )
            for room in fitting
        ]
    )


def clashes(
    work: Work, stays: Mapping[date, Stay | Invalid], rooms: list[sa.Row[Any]]
) -> dict[str, list[Clash]]:
    found: dict[str, list[Clash]] = {room.id: [] for room in rooms}
    for day, stay in stays.items():
        busy = stay.busy(work, stay.nearby(work)) if isinstance(stay, Stay) else set()
        for room in rooms:
            if isinstance(stay, Invalid):
                cause = stay.code
            else:
                cause = "closed" if not stay.is_open(work, room) else "taken" if room.id in busy else ""
            if cause:
                found[room.id].append(Clash.model_validate({"day": day.isoformat(), "cause": cause}))
    return found


def _fitting(
    work: Work, location: str | None, people: int | None, features: list[str] | None
) -> list[sa.Row[Any]]:
    work.business.check_location(location)
    there = [room for room in work.connection.execute(ROOMS) if location in (None, room.location)]
    if not there:
        raise Missing("There are no meeting rooms there.", "no_rooms")
    if not (equipped := [room for room in there if not lacking(room.features, features)]):
        raise Missing(f"No room there has {' and '.join(features or ())}.", "no_such_features")
    return seating(equipped, people)


def _same_day(work: Work, stay: Stay) -> list[Stay]:
    """Stays of the same length on that day, the closest first."""
    step = timedelta(minutes=15 if work.business.bookings.gap_minutes % 30 else 30)
    shifts = [sign * count * step for count in range(1, timedelta(days=1) // step) for sign in (1, -1)]
    day = work.business.local(stay.start).date()
    others = [Stay(stay.start + shift, stay.end + shift) for shift in shifts]
    return [
        each
        for each in others
        if work.business.local(each.start).date() == day and not has_passed(work, each.start)
    ]


TOOLS = [
    Tool(list_rooms, quick=True),
    Tool(list_idle_meeting_rooms, quick=True),
    Tool(list_free_times),
    Tool(list_rooms_for_series),
]
