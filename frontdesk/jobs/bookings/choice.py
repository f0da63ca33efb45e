"""Picks the room to propose: the one named, or wished for, or else the cheapest that fits."""

from collections.abc import Sequence

from frontdesk.domain.features import lacking
from frontdesk.domain.records.rooms import Booking, IdleRoom
from frontdesk.domain.slots import Wish
from frontdesk.jobs.bookings.slots import RoomWanted
from frontdesk.jobs.bookings.wording import feature_names, place_name
from frontdesk.jobs.job import Ask, Job


def choose(
    job: Job[RoomWanted], idle: Sequence[IdleRoom], moving: Booking | None
) -> tuple[IdleRoom, str] | Ask:
    """The room, and why it is not what they asked for, if it is not."""
    wanted, wishes = wanted_room(job), job.slots.wishes or []
    idle = sorted(idle, key=lambda room: (room.price or 0, room.seats))
    allowed = [room for room in idle if room.room_id not in (job.slots.unwanted_rooms or ())]
    rooms = allowed or idle
    held = wanted or (moving and moving.room_id)
    named = next((room for room in rooms if room.room_id == held), None)
    order = [place.id for place in job.business.locations]
    places = sorted({room.location for room in rooms}, key=lambda each: ([*order, each].index(each), each))
    beside = next((room.location for room in job.business.rooms if room.id == held), None)
    place = named.location if named else job.picked("places") or beside or (moving and moving.room.location)
    if len(places) > 1 and place not in places and not wishes:
        names = job.say.series((place_name(job, each) for each in places), "or")
        asked = job.progress.with_notes(places=places, rooms=[]).with_slots(choice=None)
        lead = why_not(job, wanted) if wanted and not named else ""
        return Ask(job.say("rooms.ask_location", places=names), "location", lead, asked)
    there = [room for room in rooms if room.location == place] or rooms
    is_lost = not named and (wanted or not (job.slots.location or job.slots.unwanted_rooms))
    room, why = named or there[0], why_not(job, held) if held and is_lost else ""
    for wish in wishes:
        before, room = room, _granted(wish, room, there)
        in_vain = room is before and job.say.has(f"rooms.none_{wish}")
        why = job.say(f"rooms.none_{wish}") if in_vain else ""
    return room, why if allowed else job.say("rooms.none_other")


def wanted_room(job: Job[RoomWanted]) -> str | None:
    wanted = job.picked("rooms") or job.slots.room_id
    return None if wanted in (job.slots.unwanted_rooms or ()) else wanted


def _granted(wish: Wish, room: IdleRoom, rooms: Sequence[IdleRoom]) -> IdleRoom:
    by_size = sorted(rooms, key=lambda each: each.seats)
    fitting: dict[Wish, Sequence[IdleRoom]] = {
        "largest": by_size[::-1],
        "larger": [each for each in by_size if each.seats > room.seats],
        "smallest": by_size,
        "smaller": [each for each in reversed(by_size) if each.seats < room.seats],
        "cheapest": sorted(rooms, key=lambda each: (each.price or 0, each is not room)),
        "other": [*rooms[rooms.index(room) + 1 :], *rooms],
    }
    return next(iter(fitting.get(wish, ())), room)


def why_not(job: Job[RoomWanted], room_id: str, when: str = "") -> str:
    room = next((each for each in job.business.rooms if each.id == room_id), None)
    if room is None:
        return job.say("rooms.no_such_room")
    name = room.name_in(job.say.language)
    if room.seats < (job.slots.people or 0):
        return job.say("rooms.too_small", room=name)
    if any(each.features for each in job.business.rooms) and (
        missing := lacking(room.features, job.slots.features)
    ):
        return job.say("rooms.lacks", room=name, features=feature_names(job, missing))
    return job.say("rooms.taken_at" if when else "rooms.not_idle", room=name, when=when)
