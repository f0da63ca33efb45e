"""Settles the time that a person means, and finds the rooms that are idle then."""

from collections.abc import Generator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from frontdesk.domain.calls import Outcome
from frontdesk.domain.records.rooms import IdleRooms
from frontdesk.domain.slots import TIME_FORMAT, When
from frontdesk.jobs.bookings.slots import RoomWanted
from frontdesk.jobs.bookings.wording import place_name, time_span
from frontdesk.jobs.job import Ask, Finish, Job, Progress, ToolFailed, UseTool
from frontdesk.understanding.times import resolve, when_of

Search = Generator[UseTool, Outcome, IdleRooms | Ask]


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
    place = job.business.location(job.slots.location or room_at or _near(job)) or job.business.locations[0]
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


def search(job: Job[RoomWanted], start_time: str, end_time: str, **narrowed: Any) -> Search:
    """At least one idle room, or what to say instead."""
    location = job.slots.location or (None if job.slots.room_id or narrowed.get("moving") else _near(job))
    wanted: dict[str, Any] = {"location": location, "people": job.slots.people, **narrowed}
    try:
        idle = yield from job.read(
            IdleRooms, "rooms.list_idle_meeting_rooms", start_time=start_time, end_time=end_time, **wanted
        )
    except ToolFailed as failure:
        return what_is_wrong(job, failure)
    # A replacement server may not have narrowed the list itself.
    seats, place = wanted["people"] or 1, wanted["location"]
    if fitting := [room for room in idle.rooms if room.seats >= seats and place in (None, room.location)]:
        return idle.model_copy(update={"rooms": fitting})
    none = job.say("rooms.none_idle", when=time_span(job, start_time, end_time))
    if idle.nearest_start is None:
        return Ask(job.say("rooms.ask_again"), "start", none, at_times(job, start_time, end_time))
    length = datetime.fromisoformat(end_time) - datetime.fromisoformat(start_time)
    nearest = idle.nearest_start, (datetime.fromisoformat(idle.nearest_start) + length).strftime(TIME_FORMAT)
    question = job.say("rooms.offer_nearest", when=time_span(job, *nearest))
    return Ask(question, "yes_no", none, at_times(job, *nearest))


def what_is_wrong(job: Job[RoomWanted], failure: ToolFailed) -> Ask:
    """Asks again for the part that a tool refused. Other failures go on up."""
    # A replacement server may give a code without the facts that go with it.
    with suppress(KeyError):
        if question := _asked_again(job, failure):
            return question
    raise failure


def no_tables(job: Job[RoomWanted]) -> Finish:
    request = job.progress.turned_to("support_request").with_slots(priority_level=None, customer_id=None)
    return Finish(job.say("rooms.no_tables"), progress=request, offer=job.tell("rooms.offer_staff"))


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
    if failure.code == "end_before_start":
        times = {name: failure.outcome.args[f"{name}_time"][11:16] for name in ("start", "end")}
        again = job.progress.with_slots(when=when.model_copy(update={"end": None, "minutes": None}))
        return Ask(say("rooms.ask_until"), "end", say("rooms.end_before_start", **times), again)
    if failure.code == "closed":
        day = datetime.fromisoformat(failure.outcome.args["start_time"]).date()
        about = {"place": place_name(job, facts["location"]), "day": say.day(day, job.today)}
        lead = say("rooms.outside_hours" if facts["hours"] else "rooms.closed", **about, hours=facts["hours"])
        # On a day that is closed, only the day was wrong.
        kept = (
            When(day=day, minutes=when.minutes) if facts["hours"] else when.model_copy(update={"day": None})
        )
        return _refused(job, lead, kept)
    if failure.code in ("past", "too_far", "clock_change"):
        return _refused(job, say(f"rooms.{failure.code}", **facts), When(minutes=when.minutes))
    return None


def _near(job: Job[RoomWanted]) -> str | None:
    """The thread's location, if it has a room that is large enough."""
    fitting = (room for room in job.business.rooms if room.seats >= (job.slots.people or 1))
    return job.location if any(room.location == job.location for room in fitting) else None


def _too_many(job: Job[RoomWanted], seats: int) -> Ask:
    again = job.progress.with_slots(people=None)
    return Ask(job.say("rooms.ask_people"), "people", job.say("rooms.too_many", seats=seats), again)


def _refused(job: Job[RoomWanted], lead: str, kept: When) -> Ask:
    return Ask(job.say("rooms.ask_again"), "start", lead, job.progress.with_slots(when=kept))
