"""Books a room, or moves a booking."""

from typing import Any

from domain.records import Booking, IdleRoom, IdleRooms
from jobs.bookings import which_booking
from jobs.continuation import continued
from jobs.job import Ask, Finish, Job, JobType, Progress, Steps, ToolFailed, UseTool, call_to
from jobs.memory import by_preference
from jobs.room_search import asked_times, at_times, search, what_is_wrong
from jobs.room_wording import booking_facts, described, place_name, room_name, time_span
from language.times import merge
from language.understanding import Request

_MOST_PROPOSALS = 12


def book_room(job: Job) -> Steps:
    say, slots, when, moving = job.say, job.slots, job.slots.when, None
    if job.progress.kind == "move":
        found = yield from which_booking(job, by_time=False)
        if not isinstance(found, Booking):
            return found
        if not (when or slots.room_id or slots.people or slots.location):
            settled = job.progress.with_slots(booking_id=found.booking_id)
            return Ask(say("rooms.ask_move", **booking_facts(job, found)), "start", "", settled)
        moving, when = found, merge(at_times(job.progress, found.start_time, found.end_time).slots.when, when)
    times = asked_times(job, when)
    if isinstance(times, Ask):
        return times
    people, lost = slots.people or (moving and moving.people), ""
    for _ in range(_MOST_PROPOSALS):
        idle = yield from search(job, *times, people=people, moving=moving and moving.booking_id)
        if not isinstance(idle, IdleRooms):
            return Ask(idle.question, idle.asking, say.sentences(lost, idle.lead), idle.progress)
        undecided = len(idle.rooms) > 1 and not (moving or _wanted_room(job))
        room = _choose(job, (yield from by_preference(job, idle)) if undecided else idle, moving)
        if isinstance(room, Ask):
            return room
        if not moving and _lacks_contact(job):
            return _ask_contact(job)
        try:
            booking = yield from job.use(Booking, _proposal(job, idle, room, moving, lost))
        except ToolFailed as failure:
            if failure.code != "room_taken":
                return what_is_wrong(job, failure)
            # The approver may have edited the time, and that is the time to keep to.
            args = failure.outcome.args
            times, people, lost = (
                (args["start_time"], args["end_time"]),
                args.get("people"),
                say("rooms.taken"),
            )
        else:
            text = say("rooms.moved" if moving else "rooms.booked", **booking_facts(job, booking))
            return Finish(text, {"booking_id": booking.booking_id}, job.progress.with_notes(booked=True))
    return Ask(say("rooms.ask_again"), "start", lost)


def _choose(job: Job, idle: IdleRooms, moving: Booking | None) -> IdleRoom | Ask:
    wanted = _wanted_room(job) or (moving and moving.room_id)
    if named := next((room for room in idle.rooms if room.room_id == wanted), None):
        return named
    places = list(dict.fromkeys(room.location for room in idle.rooms))
    pick = job.picked("places")
    usual = pick or (moving and moving.room.location)
    if len(places) > 1 and usual not in places:
        names = job.say.series((place_name(job, place) for place in places), "or")
        asked = job.progress.with_notes(places=places, rooms=[]).with_slots(choice=None)
        return Ask(job.say("rooms.ask_location", places=names), "location", "", asked)
    return next(room for room in idle.rooms if len(places) == 1 or room.location == usual)


def _wanted_room(job: Job) -> str | None:
    return job.picked("rooms") or job.slots.room_id


def _proposal(job: Job, idle: IdleRooms, room: IdleRoom, moving: Booking | None, lost: str) -> UseTool:
    say = job.say
    facts = {**described(job, room, room.price), "when": time_span(job, idle.start_time, idle.end_time)}
    args = {"room_id": room.room_id, "start_time": idle.start_time, "end_time": idle.end_time}
    unavailable = "" if lost or _wanted_room(job) in (None, room.room_id) else _why_not(job)
    others = [
        room_name(job, each) for each in idle.rooms if each is not room and each.location == room.location
    ]
    also = say("rooms.also_idle", rooms=say.series(others), count=len(others)) if others else ""
    lead = say.sentences(lost, unavailable, say("rooms.proposal", **facts), also)
    if moving is None:
        call = call_to("rooms.book_meeting_room", **args, people=job.slots.people, **_who(job))
        return UseTool(
            call=call, summary=say("rooms.book", **facts), lead=lead, question=say("rooms.confirm", **facts)
        )
    facts["reference"] = moving.booking_id
    call = call_to("rooms.move_booking", booking_id=moving.booking_id, **args, people=job.slots.people)
    return UseTool(
        call=call, summary=say("rooms.move", **facts), lead=lead, question=say("rooms.confirm_move", **facts)
    )


def _why_not(job: Job) -> str:
    room = next((each for each in job.business.rooms if each.id == _wanted_room(job)), None)
    if room is None:
        return job.say("rooms.no_such_room")
    too_small = room.seats < (job.slots.people or 0)
    return job.say("rooms.too_small" if too_small else "rooms.not_idle", room=room.name_in(job.say.language))


def _who(job: Job) -> dict[str, Any]:
    slots, known = job.slots, job.known
    if job.caller.role == "customer":
        return {}
    return {
        "customer_name": slots.customer_name or known.customer_name,
        "email": slots.email or known.email,
        "phone": slots.phone or known.phone,
        "customer_id": slots.customer_id if job.caller.is_staff else None,
    }


def _lacks_contact(job: Job) -> bool:
    who = _who(job)
    needed = job.caller.role == "visitor" and job.business.bookings.require_contact
    return needed and not (who["customer_name"] and (who["email"] or who["phone"]))


def _ask_contact(job: Job) -> Ask:
    who = _who(job)
    missing = "name" if who["email"] or who["phone"] else "address" if who["customer_name"] else "contact"
    return Ask(job.say(f"rooms.ask_{missing}"), "contact")


def _move_or_retry(finished: Progress, request: Request) -> Progress:
    """After a booking, a correction moves it. After a refusal, it asks for the booking anew."""
    if not finished.notes.get("booked"):
        return continued(finished, request)
    return Progress(
        intent=finished.intent, kind="move", text=request.text, slots=request.slots, now=finished.now
    )


def _takes_up_offer(waiting: Progress, request: Request) -> bool:
    """After a list of idle rooms, "book Room 2" means the time that the list was for."""
    return waiting.approval_id is None and request.kind == waiting.kind


JOB = JobType(book_room, follow_up=_move_or_retry, corrects=_takes_up_offer)
