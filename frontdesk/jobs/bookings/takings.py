"""Tells staff what the rooms took, and how full they were."""

from datetime import timedelta

from frontdesk.domain.records.rooms import BookingFigures, Usage
from frontdesk.domain.slots import Period, When
from frontdesk.jobs.bookings.existing import narrowed
from frontdesk.jobs.bookings.wording import money, room_name
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job, Steps
from frontdesk.jobs.slots import LocationId, RoomId, Slots, Unlisted

_USUAL_DAYS = 30


class WhichTakings(Slots, frozen=True):
    period: Period | None = None
    room_id: RoomId | None = None
    location: LocationId | None = None
    when: Unlisted[When] = None


@define_job(
    examples=examples_of("room_takings"),
    slots=WhichTakings,
    roles=["staff"],
    tools=["rooms.summarize_bookings"],
    follow_up=narrowed,
)
def room_takings(job: Job[WhichTakings]) -> Steps:
    """Asks for the rooms' takings, occupancy, no-shows or cancellations, or which room is used most."""
    say, slots, today = job.say, job.slots, job.progress.now.date()
    day = slots.when and slots.when.day
    days = slots.period or Period(first=day or today - timedelta(days=_USUAL_DAYS - 1), last=day or today)
    found = yield from job.read(
        BookingFigures,
        "rooms.summarize_bookings",
        first_day=str(days.first),
        last_day=str(days.last),
        room_id=slots.room_id,
        location=slots.location,
    )
    if not found.rooms:
        return Finish(say("failures.no_rooms"))
    span = say("takings.days", first=say.date(days.first), last=say.date(days.last))
    total = say(
        "takings.total", days=say.date(days.first) if days.first == days.last else span, **_facts(job, found)
    )
    losses = say("takings.losses", **_facts(job, found)) if found.cancellations or found.no_shows else ""
    most = (
        say("takings.most_used", room=room_name(job, found.rooms[0].room))
        if found.bookings and found.rooms[1:]
        else ""
    )
    lines = (say("takings.room", room=room_name(job, each.room), **_facts(job, each)) for each in found.rooms)
    return Finish(say.bullets(say.sentences(total, losses, most), lines))


def _facts(job: Job[WhichTakings], usage: Usage) -> dict[str, object]:
    return {
        "takings": money(job, usage.takings),
        "fees": money(job, usage.fees),
        "bookings": job.say("takings.bookings", count=usage.bookings),
        "hours": f"{usage.hours_booked:g}",
        "occupancy": f"{usage.occupancy or 0:.1%}",
        "cancellations": usage.cancellations,
        "no_shows": usage.no_shows,
    }
