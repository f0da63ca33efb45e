"""Says which rooms are idle, and offers to book one."""

from frontdesk.jobs.bookings.choice import why_not
from frontdesk.jobs.bookings.phrases import room_wanted
from frontdesk.jobs.bookings.search import asked_times, at_times, for_staff_to_do, search
from frontdesk.jobs.bookings.slots import RoomWanted, amend_room
from frontdesk.jobs.bookings.wording import idle_line, time_span
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Steps
from frontdesk.understanding.reader import Hints

# A look changes nothing and names the time that it covers, so it need not ask how long.
_USUAL_MINUTES = 60


@define_job(
    examples=examples_of("find_room"),
    slots=RoomWanted,
    tools=["rooms.list_idle_meeting_rooms", "rooms.list_rooms_for_series"],
    amend=amend_room,
    hints=Hints(
        read=room_wanted,
        kin=["book_room"],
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
