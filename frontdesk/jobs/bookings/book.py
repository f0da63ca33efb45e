"""Books a room, or moves a booking."""

from typing import Any

from pydantic import Field

from frontdesk.access.links import booking_link
from frontdesk.domain.calls import call_to
from frontdesk.domain.records.rooms import Booking, IdleRoom, IdleRooms, NewBooking
from frontdesk.domain.slots import When
from frontdesk.jobs.bookings.choice import choose, wanted_room
from frontdesk.jobs.bookings.existing import booking_to_move
from frontdesk.jobs.bookings.search import as_when, asked_times, at_times, no_tables, search, what_is_wrong
from frontdesk.jobs.bookings.slots import RoomWanted, amend_room
from frontdesk.jobs.bookings.wording import booking_facts, described, room_name, time_span
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, ToolFailed, UseTool
from frontdesk.jobs.notes.memories import by_preference
from frontdesk.jobs.slots import Contact, ForStaff, Unlisted
from frontdesk.understanding.dialogue.phrases import has_cue
from frontdesk.understanding.times import merge

_MOST_PROPOSALS = 12


class BookingWanted(RoomWanted, Contact, frozen=True):
    booking_id: str | None = Field(None, description="The one to move")
    customer_id: ForStaff[int] = None
    booked_for: Unlisted[When] = None
    """Says which booking is to move, where `when` says to what time."""
    several: Unlisted[bool] = None


def _amended(earlier: Progress, later: Progress) -> Progress:
    before, said = BookingWanted.of(earlier), BookingWanted.of(later)
    if (
        (earlier.kind, earlier.asking) == ("move", "choice")
        and said.booked_for in (None, said.when)
        and not later.by_model
    ):
        return amend_room(earlier, later.with_slots(booked_for=said.when, when=None))
    if before.booked_for and not (said.booked_for and said.booked_for.day):
        later = later.with_slots(booked_for=before.booked_for)
    return amend_room(earlier, later)


def _move_or_retry(finished: Progress, later: Progress) -> Progress:
    """A correction moves the booking and "the same again" copies it. After a refusal, it asks anew."""
    if not finished.notes.get("booked"):
        return _amended(finished, later)
    if has_cue(later.text, "another") and has_cue(later.text, "same"):
        like = finished.with_slots(booking_id=None, choice=None, wishes=None, several=None)
        return _amended(like.turned_to(finished.intent).with_notes(booked=False), later)
    return later.turned_to(later.intent, "move")


def _takes_up_offer(waiting: Progress, later: Progress) -> bool:
    """After a list of idle rooms, "book Room 2" means the time that the list was for."""
    return waiting.approval_id is None and later.kind == waiting.kind


@define_job(
    examples=examples_of("book_room"),
    slots=BookingWanted,
    writes=True,
    kinds={"move": "change an existing booking's time, length or room; give only what changes"},
    tools=["rooms.book_meeting_room", "rooms.move_booking"],
    amend=_amended,
    follow_up=_move_or_retry,
    corrects=_takes_up_offer,
)
def book_room(job: Job[BookingWanted]) -> Steps:
    """Books one of the listed meeting rooms, and nothing else.

    It checks what is free, and picks a room if none is named.
    """
    say, slots, when, moving = job.say, job.slots, job.slots.when, None
    if slots.table:
        return no_tables(job)
    if job.progress.kind == "move":
        found = yield from booking_to_move(job, slots.booked_for)
        if isinstance(found, Finish):
            anew = job.progress.turned_to(job.progress.intent)
            return Finish(found.text, progress=anew, offer=say("rooms.offer_new"))
        if isinstance(found, Ask):
            return found
        moving, when = found, merge(as_when(job, found.start_time, found.end_time), when)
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
            made = at_times(job, booking.start_time, booking.end_time).with_notes(booked=True)
            return Finish(text, {"booking_id": booking.booking_id}, made.with_slots(room_id=booking.room_id))
    return Ask(say("rooms.ask_again"), "start", lost)


def _link(job: Job[BookingWanted], booking: NewBooking) -> str:
    mailed = job.say("rooms.link_mailed", email=booking.email) if booking.link_mailed else ""
    if job.caller.role != "visitor" or not booking.link_key:
        return mailed
    return job.say.sentences(
        mailed, job.say("rooms.link", link=booking_link(job.public_url, booking.link_key))
    )


def _stays(job: Job[BookingWanted], booking: Booking, times: tuple[str, str]) -> bool:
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


def _proposal(
    job: Job[BookingWanted], idle: IdleRooms, room: IdleRoom, moving: Booking | None, why: str
) -> UseTool:
    say = job.say
    facts = {**described(job, room, room.price), "when": time_span(job, idle.start_time, idle.end_time)}
    args = {"room_id": room.room_id, "start_time": idle.start_time, "end_time": idle.end_time}
    others = [
        room_name(job, each) for each in idle.rooms if each is not room and each.location == room.location
    ]
    also = say("rooms.also_idle", rooms=say.series(others), count=len(others)) if others else ""
    only_one = say("rooms.one_at_a_time") if job.slots.several else ""
    named = job.slots.when and job.slots.when.zone and (job.slots.when.zone_words or job.slots.when.zone)
    converted = say("rooms.converted", zone=named) if named else ""
    lead = say.sentences(only_one, converted, why, say("rooms.proposal", **facts), also)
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


def _who(job: Job[BookingWanted]) -> dict[str, Any]:
    slots, known = job.slots, job.known
    if job.caller.role == "customer":
        return {}
    return {
        "customer_name": slots.customer_name or known.customer_name,
        "email": slots.email or known.email,
        "phone": slots.phone or known.phone,
        "customer_id": slots.customer_id if job.caller.is_staff else None,
    }


def _lacks_contact(job: Job[BookingWanted]) -> bool:
    who = _who(job)
    needed = job.caller.role == "visitor" and job.business.bookings.require_contact
    return needed and not (who["customer_name"] and (who["email"] or who["phone"]))


def _ask_contact(job: Job[BookingWanted]) -> Ask:
    who = _who(job)
    missing = "name" if who["email"] or who["phone"] else "address" if who["customer_name"] else "contact"
    return Ask(job.say(f"rooms.ask_{missing}"), "contact")
