"""Says which rooms are idle, and offers to book one."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta

from frontdesk.domain.calls import Outcome
from frontdesk.domain.hours import Hours
from frontdesk.domain.records.rooms import FreeRoom, FreeRooms
from frontdesk.domain.slots import When
from frontdesk.jobs.bookings.choice import why_not
from frontdesk.jobs.bookings.phrases import room_wanted
from frontdesk.jobs.bookings.search import asked_times, at_times, for_staff_to_do, near, search, widening
from frontdesk.jobs.bookings.slots import RoomWanted, amend_room
from frontdesk.jobs.bookings.wording import described, idle_line, place_name, time_span
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Steps, ToolFailed, UseTool
from frontdesk.understanding.reader import Hints
from frontdesk.understanding.times import resolve

# A look changes nothing and names the time that it covers, so it need not ask how long.
_USUAL_MINUTES = 60
_ALL_DAY = Hours.parse("00:00-24:00")


@define_job(
    examples=examples_of("find_room"),
    slots=RoomWanted,
    tools=["rooms.list_idle_meeting_rooms", "rooms.list_free_times", "rooms.list_rooms_for_series"],
    amend=amend_room,
    hints=Hints(
        read=room_wanted,
        kin=["book_room"],
        about="room",
        shows=["room_id", "start_time"],
        suggested_by=["room_id", "when", "people"],
    ),
)
def find_room(job: Job[RoomWanted]) -> Steps:
    """Asks which meeting rooms are free at some time, without yet asking to book."""
    if job.slots.table:
        return for_staff_to_do(job, job.say("rooms.no_tables"))
    times = asked_times(job, job.slots.when, _USUAL_MINUTES)
    if isinstance(times, Ask):
        when = job.slots.when
        if when and when.day and not (when.start or when.end or times.lead):
            # A replacement server may not have the tool.
            with suppress(ToolFailed):
                return (yield from _free_times(job, when, when.day))
        return times
    idle = yield from search(job, *times)
    if isinstance(idle, Ask):
        return idle
    named = [room for room in idle.rooms if room.room_id == job.slots.room_id]
    rooms, lead = (
        named or idle.rooms,
        why_not(job, job.slots.room_id) if job.slots.room_id and not named else "",
    )
    key = "rooms.that_is_idle" if named else "rooms.idle"
    heading = job.say.sentences(idle.lead, lead, job.say(key, when=time_span(job, *times), count=len(rooms)))
    booking = (
        at_times(job, *times)
        .turned_to("book_room")
        .with_slots(choice=None, room_id=job.slots.room_id if named else None)
    )
    return Finish(
        job.say.bullets(heading, (idle_line(job, room) for room in rooms)),
        progress=booking.with_notes(rooms=[room.room_id for room in rooms]),
        offer=job.say("rooms.offer_booking", count=len(rooms)),
    )


def _free_times(job: Job[RoomWanted], when: When, day: date) -> Generator[UseTool, Outcome, Ask]:
    """For a day with no time: says which stretches are free, and asks for a start."""
    say, slots = job.say, job.slots
    location = slots.location or (None if slots.room_id else near(job))
    found, lead = yield from widening(
        job, FreeRooms, "rooms.list_free_times", location, day=str(day), people=slots.people
    )
    part = resolve(When(day=day, part_of_day=when.part_of_day, whole=True), job.progress.now, _ALL_DAY)
    shortest = timedelta(minutes=max(when.minutes or 1, job.business.bookings.shortest_minutes))

    def stretches(room: FreeRoom) -> Iterator[str]:
        for each in room.free:
            start, end = map(datetime.fromisoformat, (each.start_time, each.end_time))
            start, end = max(start, part.start or start), min(end, part.end or end)
            if end - start >= shortest:
                yield f"{start:%H:%M}–{end:%H:%M}"

    named = [room for room in found.rooms if room.room_id == slots.room_id]
    lines = [
        say("rooms.free_line", **described(job, room, None), times=times)
        for room in named or found.rooms
        if (times := say("words.comma").join(stretches(room)))
    ]
    asked = say(f"rooms.{when.part_of_day or 'all_day'}", day=say.day(day, job.today))
    if not lines:
        place = place_name(job, location) if location and not lead else ""
        key = "its_none_free" if named else "none_idle_at" if place else "none_idle"
        none = say(f"rooms.{key}", place=place, when=asked)
        return Ask(say("rooms.ask_again"), "start", say.sentences(lead, none))
    unfit = why_not(job, slots.room_id) if slots.room_id and not named else ""
    heading = say.sentences(lead, unfit, say("rooms.free_times", when=asked))
    return Ask(say("rooms.ask_start"), "start", say.bullets(heading, lines))
