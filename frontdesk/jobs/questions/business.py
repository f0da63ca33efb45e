"""Answers questions about the business from its settings, or else from its documents."""

from collections.abc import Generator
from itertools import groupby

from frontdesk.domain.business import Location
from frontdesk.domain.calls import Outcome
from frontdesk.domain.records.rooms import Room, Rooms
from frontdesk.domain.slots import When
from frontdesk.jobs.bookings.wording import cancellation_rule, described, money
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job, Steps, UseTool
from frontdesk.jobs.questions.documents import (
    aside,
    from_documents,
    is_about_allergies,
    with_sources,
)
from frontdesk.jobs.slots import LocationId, RoomId, Slots, Unlisted
from frontdesk.understanding.reader import Asked, Hints

_MOST_CLOSED_DATES = 5


class Question(Slots, frozen=True):
    location: LocationId | None = None
    room_id: RoomId | None = None
    when: When | None = None
    about: Unlisted[list[str]] = None
    """Its words that the documents use, and that are no room, time or place."""


@define_job(
    examples=examples_of("general_question"),
    slots=Question,
    kinds={
        "hours": "opening hours",
        "address": "where the business is",
        "contact": "the business's phone number or e-mail address",
        "cancelling": "what it costs to cancel a booking",
        "rooms": "the meeting rooms' sizes or prices",
    },
    tools=["rooms.list_rooms"],
    on=["answer", "lesson"],
    for_model=False,
    hints=Hints(about={"hours": "day", "rooms": "room"}),
)
def general_question(job: Job[Question]) -> Steps:
    """A question about the business, its products or its policies."""
    kind, text = job.progress.kind, job.progress.text
    if kind == "answer":
        return with_sources(job)
    if kind == "aside":
        return (yield from aside(job, job.slots.about or []))
    fact = None if is_about_allergies(text) else (yield from _from_settings(job))
    if fact is None:
        return (yield from from_documents(job))
    # The rule is the same for every day and place, so nothing can follow it up.
    asked = None if kind == "cancelling" else Asked(text=text, kind=kind, slots=job.progress.slots)
    return Finish(fact, {"question": asked})


def _from_settings(job: Job[Question]) -> Generator[UseTool, Outcome, str | None]:
    say, kind, business = job.say, job.progress.kind, job.business
    if kind == "cancelling" and not job.slots.about:
        return cancellation_rule(job, 1) or None
    if (
        kind == "contact"
        and not job.slots.about
        and (ways := list(filter(None, [business.phone, business.email])))
    ):
        return say("questions.contact", ways=say.series(ways, "or"))
    places = [place for place in job.business.locations if job.slots.location in (None, place.id)]
    if kind == "hours" and places:
        return say.bullets(say("questions.hours"), (_hours(job, place) for place in places))
    if kind == "address" and (known := [place for place in places if place.address]):
        lines = (
            say("questions.place", place=each.name_in(say.language), fact=each.address) for each in known
        )
        return say.bullets(say("questions.addresses", count=len(known)), lines)
    if kind == "rooms" and not job.slots.about:
        listed = yield from job.read(Rooms, "rooms.list_rooms")
        there = [room for room in listed.rooms if job.slots.location in (None, room.location)]
        rooms = [room for room in there if room.room_id == job.slots.room_id] or there
        if not rooms:
            return say("failures.no_rooms")
        return say.bullets(say("questions.rooms"), (_room(job, room) for room in rooms))
    return None


def _hours(job: Job[Question], place: Location) -> str:
    say, day = job.say, job.slots.when and job.slots.when.day
    if day:
        hours = "" if day in place.closed else place.hours.written(day.weekday())
        fact = say(
            "questions.open_on" if hours else "questions.closed_on", day=say.day(day, job.today), hours=hours
        )
    else:
        fact = say("words.semicolon").join([*_week(job, place), *_closed_dates(job, place)])
    return say("questions.place", place=place.name_in(say.language), fact=fact)


def _week(job: Job[Question], place: Location) -> list[str]:
    say, stretches = job.say, []
    for hours, group in groupby(range(7), place.hours.written):
        days = list(group)
        named = "every_day" if len(days) == 7 else "one_day" if len(days) == 1 else "days"
        which = say(f"questions.{named}", first=say.weekday(days[0]), last=say.weekday(days[-1]))
        stretches.append(say("questions.stretch", days=which, hours=hours or say("questions.closed")))
    return stretches


def _closed_dates(job: Job[Question], place: Location) -> list[str]:
    coming = sorted(day for day in place.closed if day >= job.today)[:_MOST_CLOSED_DATES]
    return (
        [job.say("questions.closed_dates", dates=job.say.series(map(job.say.date, coming)))] if coming else []
    )


def _room(job: Job[Question], room: Room) -> str:
    rate = job.say("questions.rate", amount=money(job, room.price_per_hour)) if room.price_per_hour else ""
    return job.say("rooms.idle_line", **described(job, room, None) | {"price": rate})
