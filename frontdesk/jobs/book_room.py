"""Books a room, or moves a booking."""

from typing import Any

from frontdesk.access.links import booking_link
from frontdesk.domain.calls import call_to
from frontdesk.domain.records.rooms import Booking, IdleRoom, IdleRooms, NewBooking
from frontdesk.jobs.bookings import booking_to_move
from frontdesk.jobs.continuation import continued
from frontdesk.jobs.job import Ask, Finish, Job, JobType, Progress, Steps, ToolFailed, UseTool
from frontdesk.jobs.memory import by_preference
from frontdesk.jobs.room_choice import choose, wanted_room
from frontdesk.jobs.room_search import asked_times, at_times, no_tables, search, what_is_wrong
from frontdesk.jobs.room_wording import booking_facts, described, room_name, time_span
from frontdesk.understanding.dialogue.phrases import has_cue
from frontdesk.understanding.reader import Request
from frontdesk.understanding.times import merge

_MOST_PROPOSALS = 12


def book_room(job: Job) -> Steps:
    say, slots, when, moving = job.say, job.slots, job.slots.when, None
    if slots.table:
        return no_tables(job)
    if job.progress.kind == "move":
        found = yield from booking_to_move(job)
        if isinstance(found, Finish):
            anew = job.progress.turned_to(job.progress.intent)
            return Finish(found.text, progress=anew, offer=say("rooms.offer_new"))
        if isinstance(found, Ask):
            return found
        moving, when = found, merge(at_times(job.progress, found.start_time, found.end_time).slots.when, when)
    times = asked_times(job, when)
    if isinstance(times, Ask):
        return times
    if moving and _stays(job, moving, times):
        settled = job.progress.with_slots(booking_id=moving.booking_id, when=None)
        return Ask(say("rooms.ask_move", **booking_facts(job, moving)), "start", "", settled)
    people, lost = slots.people or (moving and moving.people), ""
    for _ in range(_MOST_PROPOSALS):
        idle = yield from search(job, *times, people=people, moving=moving and moving.booking_id)
        if not isinstance(idle, IdleRooms):
            return Ask(idle.question, idle.asking, say.sentences(lost, idle.lead), idle.progress)
        undecided = len(idle.rooms) > 1 and not (moving or wanted_room(job) or slots.wishes)
        chosen = choose(job, (yield from by_preference(job, idle)) if undecided else idle, moving)
        if isinstance(chosen, Ask):
            return chosen
        room, why = chosen
        if not moving and _lacks_contact(job):
            return _ask_contact(job)
        try:
            booking = yield from job.use(NewBooking, _proposal(job, idle, room, moving, lost or why))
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
            text = say.sentences(text, _link(job, booking))
            made = at_times(job.progress, booking.start_time, booking.end_time).with_notes(booked=True)
            return Finish(text, {"booking_id": booking.booking_id}, made.with_slots(room_id=booking.room_id))
    return Ask(say("rooms.ask_again"), "start", lost)


def _link(job: Job, booking: NewBooking) -> str:
    mailed = job.say("rooms.link_mailed", email=booking.email) if booking.link_mailed else ""
    if job.caller.role != "visitor" or not booking.link_key:
        return mailed
    return job.say.sentences(
        mailed, job.say("rooms.link", link=booking_link(job.public_url, booking.link_key))
    )


def _stays(job: Job, booking: Booking, times: tuple[str, str]) -> bool:
    """Whether nothing that they have said would change it."""
    slots = job.slots
    return (
        times == (booking.start_time, booking.end_time)
        and slots.room_id in (None, booking.room_id)
        and slots.location in (None, booking.room.location)
        and slots.people in (None, booking.people)
        and booking.room_id not in (slots.unwanted_rooms or ())
        and not slots.wishes
    )


def _proposal(job: Job, idle: IdleRooms, room: IdleRoom, moving: Booking | None, why: str) -> UseTool:
    say = job.say
    facts = {**described(job, room, room.price), "when": time_span(job, idle.start_time, idle.end_time)}
    args = {"room_id": room.room_id, "start_time": idle.start_time, "end_time": idle.end_time}
    others = [
        room_name(job, each) for each in idle.rooms if each is not room and each.location == room.location
    ]
    also = say("rooms.also_idle", rooms=say.series(others), count=len(others)) if others else ""
    only_one = say("rooms.one_at_a_time") if job.slots.several else ""
    lead = say.sentences(only_one, why, say("rooms.proposal", **facts), also)
    if moving is None:
        who = _who(job)
        language = say.language if who.get("email") and say.language != job.business.language else None
        call = call_to("rooms.book_meeting_room", **args, people=job.slots.people, **who, language=language)
        return UseTool(
            call=call, summary=say("rooms.book", **facts), lead=lead, question=say("rooms.confirm", **facts)
        )
    facts |= {"reference": moving.booking_id, "was": time_span(job, moving.start_time, moving.end_time)}
    call = call_to("rooms.move_booking", booking_id=moving.booking_id, **args, people=job.slots.people)
    return UseTool(
        call=call, summary=say("rooms.move", **facts), lead=lead, question=say("rooms.confirm_move", **facts)
    )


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
    """A correction moves the booking and "the same again" copies it. After a refusal, it asks anew."""
    if not finished.notes.get("booked"):
        return continued(finished, request)
    if has_cue(request.text, "another") and has_cue(request.text, "same"):
        like = finished.with_slots(booking_id=None, choice=None, wishes=None, several=None)
        return continued(like.turned_to(finished.intent).with_notes(booked=False), request)
    return Progress(
        intent=finished.intent, kind="move", text=request.text, slots=request.slots, now=finished.now
    )


def _takes_up_offer(waiting: Progress, request: Request) -> bool:
    """After a list of idle rooms, "book Room 2" means the time that the list was for."""
    return waiting.approval_id is None and request.kind == waiting.kind


JOB = JobType(book_room, follow_up=_move_or_retry, corrects=_takes_up_offer)
