"""Settles the time that a person means, and finds the rooms that are idle then."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

from frontdesk.domain.calls import Outcome
from frontdesk.domain.features import lacking
from frontdesk.domain.records.rooms import Booking, IdleRoom, IdleRooms
from frontdesk.domain.slots import TIME_FORMAT, When
from frontdesk.domain.zones import later_by, minutes_between
from frontdesk.jobs.bookings.choice import wanted_room, why_not
from frontdesk.jobs.bookings.slots import RoomWanted
from frontdesk.jobs.bookings.wording import feature_names, length, place_name, time_span
from frontdesk.jobs.job import Ask, Finish, Job, M, Progress, ToolFailed, UseTool
from frontdesk.understanding.times import resolve, when_of


class Found(IdleRooms):
    lead: str = ""
    """Why they are not quite what was asked for."""


Search = Generator[UseTool, Outcome, Found | Ask]


def asked_times(
    job: Job[RoomWanted], when: When | None, usual_minutes: int | None = None
) -> tuple[str, str] | Ask:
    """The start and the end, or the question that will get what is missing."""
    say, when = job.say, when or When()
    # Nobody should settle a time, only to hear that no room is large enough.
    if 0 < (seats := max((room.seats for room in job.business.rooms), default=0)) < (job.slots.people or 0):
        return _too_many(job, seats)
    if when.impossible:
        again = job.progress.with_slots(when=when.model_copy(update={"impossible": None}))
        return Ask(say("rooms.ask_again"), "start", say("rooms.impossible", words=when.impossible), again)
    if when.day and when.day < job.progress.now.date():
        return _refused(job, say("rooms.past"), when.model_copy(update={"day": None}))
    room_at = next((room.location for room in job.business.rooms if room.id == job.slots.room_id), None)
    place = job.business.location(job.slots.location or room_at or near(job)) or job.business.locations[0]
    span = resolve(when, job.progress.now, place.hours, job.business.timezone)
    if span.start is None and when.whole:
        return Ask(say("rooms.ask_day"), "start")
    if span.start is None:
        question = (
            say("rooms.ask_time", day=say.day(when.day, job.today)) if when.day else say("rooms.ask_when")
        )
        return Ask(question, "start")
    end = span.end or (span.start + timedelta(minutes=usual_minutes) if usual_minutes else None)
    if end is None:
        if span.start < job.progress.now - timedelta(minutes=10):
            return _refused(job, say("rooms.past"), When(day=when.day))
        start = {"day": say.day(span.start.date(), job.today), "start": f"{span.start:%H:%M}"}
        return Ask(say("rooms.ask_end", **start), "end")
    return span.start.strftime(TIME_FORMAT), end.strftime(TIME_FORMAT)


def search(
    job: Job[RoomWanted],
    start_time: str,
    end_time: str,
    people: int | None = None,
    moving: Booking | None = None,
) -> Search:
    """At least one idle room, or what to say instead. Another time comes before another room or site."""
    say, when, named = job.say, time_span(job, start_time, end_time), wanted_room(job)
    location = job.slots.location or (None if named or moving else near(job))
    asked: dict[str, Any] = {
        "start_time": start_time,
        "end_time": end_time,
        "moving": moving and moving.booking_id,
    }
    asked |= {"people": people or job.slots.people, "wanted_room": None if job.slots.wishes else named}
    try:
        idle, lead = yield from widening(job, IdleRooms, "rooms.list_idle_meeting_rooms", location, **asked)
    except ToolFailed as failure:
        return what_is_wrong(job, failure)
    location = None if lead else location

    def fitting(rooms: list[IdleRoom], place: str | None) -> list[IdleRoom]:
        # A replacement server may not have narrowed the list itself.
        return [
            room for room in rooms if room.seats >= (asked["people"] or 1) and place in (None, room.location)
        ]

    def offer(start: str, none: str, key: str) -> Ask:
        zone, began = job.business.timezone, datetime.fromisoformat(start_time)
        end = later_by(
            datetime.fromisoformat(start),
            minutes_between(began, datetime.fromisoformat(end_time), zone),
            zone,
        )
        times = start, end.strftime(TIME_FORMAT)
        progress = at_times(job, *times)
        return Ask(say(key, when=time_span(job, *times)), "yes_no", say.sentences(lead, none), progress)

    rooms = fitting(idle.rooms, location)
    if (
        moving
        and _is_under_way(job, moving, start_time)
        and (named or moving.room_id) not in [each.room_id for each in rooms]
    ):
        return Ask(
            say("rooms.ask_until"),
            "end",
            why_not(job, named or moving.room_id),
            job.progress.with_slots(when=None),
        )
    if named and idle.nearest_for_room:
        return offer(idle.nearest_for_room, why_not(job, named, when), "rooms.offer_its_time")
    if rooms:
        return Found(**dict(idle) | {"rooms": rooms}, lead=say.sentences(lead, unchecked(job, rooms)))
    sites = {room.location for room in job.business.rooms}
    there = (
        location and len(sites) > 1 and say("rooms.none_idle_at", place=place_name(job, location), when=when)
    )
    none = there or say("rooms.none_idle", when=when)
    if idle.nearest_start:
        return offer(idle.nearest_start, none, "rooms.offer_nearest")
    if there:
        with suppress(ToolFailed):
            idle, _ = yield from widening(job, IdleRooms, "rooms.list_idle_meeting_rooms", None, **asked)
            if rooms := fitting(idle.rooms, None):
                return Found(**dict(idle) | {"rooms": rooms}, lead=none)
    return Ask(
        say("rooms.ask_again"), "start", say.sentences(lead, none), at_times(job, start_time, end_time)
    )


def widening(
    job: Job[RoomWanted], kind: type[M], tool: str, location: str | None, **asked: Any
) -> Generator[UseTool, Outcome, tuple[M, str]]:
    """Looks at the location; or, if no room there could ever do, says so and looks everywhere."""
    if any(room.features for room in job.business.rooms):
        asked["features"] = job.slots.features
    try:
        return (yield from job.read(kind, tool, location=location, **asked)), ""
    except ToolFailed as failure:
        if not location or failure.code not in ("no_rooms", "no_such_features", "too_many_people"):
            raise
        features = feature_names(job, job.slots.features) if job.slots.features else ""
        lead = job.say(f"rooms.{failure.code}_at", place=place_name(job, location), features=features)
    return (yield from job.read(kind, tool, **asked)), lead


def unchecked(job: Job[RoomWanted], rooms: Sequence[IdleRoom]) -> str:
    """The owner, or a replacement server, may list no features."""
    missing = lacking(rooms[0].features, job.slots.features)
    return job.say("rooms.unchecked", features=feature_names(job, missing)) if missing else ""


def what_is_wrong(job: Job[RoomWanted], failure: ToolFailed) -> Ask:
    """Asks again for the part that a tool refused. Other failures go on up."""
    # A replacement server may give a code without the facts that go with it.
    with suppress(KeyError):
        if question := _asked_again(job, failure):
            return question
    raise failure


def for_staff_to_do(job: Job[Any], text: str) -> Finish:
    request = job.progress.turned_to("support_request").with_slots(priority_level=None, customer_id=None)
    return Finish(text, progress=request, offer=job.tell("rooms.offer_staff"))


def as_when(job: Job[Any], start_time: str, end_time: str) -> When:
    return when_of(
        datetime.fromisoformat(start_time), datetime.fromisoformat(end_time), job.business.timezone
    )


def at_times(job: Job[Any], start_time: str, end_time: str) -> Progress:
    return job.progress.with_slots(when=as_when(job, start_time, end_time))


def _asked_again(job: Job[RoomWanted], failure: ToolFailed) -> Ask | None:
    say, facts, when = job.say, failure.facts, job.slots.when or When()
    if failure.code == "too_many_people":
        return _too_many(job, facts["seats"])
    if failure.code == "no_such_features" and job.slots.features:
        lead = say("rooms.no_such_features", features=feature_names(job, job.slots.features))
        return Ask(say("rooms.offer_without"), "yes_no", lead, job.progress.with_slots(features=None))
    if failure.code in ("too_short", "too_long"):
        lead = say(f"rooms.{failure.code}", length=length(job, facts["limit"]))
        start = datetime.fromisoformat(failure.outcome.args["start_time"])
        times = str(start), str(later_by(start, facts["limit"], job.business.timezone))
        return Ask(
            say("rooms.offer_length", when=time_span(job, *times)), "yes_no", lead, at_times(job, *times)
        )
    if failure.code == "end_before_start":
        ends = {name: failure.outcome.args[f"{name}_time"][11:16] for name in ("start", "end")}
        again = job.progress.with_slots(when=when.model_copy(update={"end": None, "minutes": None}))
        return Ask(say("rooms.ask_until"), "end", say("rooms.end_before_start", **ends), again)
    if failure.code == "closed":
        day = datetime.fromisoformat(failure.outcome.args["start_time"]).date()
        about = {"place": place_name(job, facts["location"]), "day": say.day(day, job.today)}
        lead = say("rooms.outside_hours" if facts["hours"] else "rooms.closed", **about, hours=facts["hours"])
        if not facts["hours"]:
            lead = say.sentences(lead, _next_open(job, facts["location"], day))
        # On a day that is closed, only the day was wrong.
        kept = (
            When(day=day, minutes=when.minutes) if facts["hours"] else when.model_copy(update={"day": None})
        )
        return _refused(job, lead, kept)
    if failure.code in ("past", "too_far", "clock_change"):
        return _refused(job, say(f"rooms.{failure.code}", **facts), When(minutes=when.minutes))
    return None


def near(job: Job[RoomWanted]) -> str | None:
    """The thread's location, if it has a room that is large enough."""
    fitting = (room for room in job.business.rooms if room.seats >= (job.slots.people or 1))
    return job.location if any(room.location == job.location for room in fitting) else None


def _next_open(job: Job[RoomWanted], location: str, closed: date) -> str:
    place = job.business.location(location)
    for day in (closed + timedelta(days=count) for count in range(1, 32)):
        if place and day not in place.closed and (hours := place.hours.written(day.weekday())):
            return job.say("rooms.next_open", day=job.say.day(day, job.today), hours=hours)
    return ""


def _is_under_way(job: Job[RoomWanted], booking: Booking, start_time: str) -> bool:
    return booking.start_time == start_time <= job.progress.now.strftime(TIME_FORMAT)


def _too_many(job: Job[RoomWanted], seats: int) -> Ask:
    again = job.progress.with_slots(people=None)
    return Ask(job.say("rooms.ask_people"), "people", job.say("rooms.too_many", seats=seats), again)


def _refused(job: Job[RoomWanted], lead: str, kept: When) -> Ask:
    return Ask(job.say("rooms.ask_again"), "start", lead, job.progress.with_slots(when=kept))
