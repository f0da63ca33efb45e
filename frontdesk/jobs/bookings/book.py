"""Books a room, or moves a booking."""

from dataclasses import replace
from datetime import date, timedelta

from frontdesk.domain.calls import call_to
from frontdesk.domain.features import lacking
from frontdesk.domain.records.rooms import Booking, IdleRoom, IdleRooms, NewBooking
from frontdesk.domain.slots import When
from frontdesk.jobs.bookings.choice import choose, wanted_room
from frontdesk.jobs.bookings.existing import booking_to_copy, booking_to_move
from frontdesk.jobs.bookings.guest import Guest, guest, link_words
from frontdesk.jobs.bookings.phrases import adds_to_proposal, room_wanted
from frontdesk.jobs.bookings.search import (
    as_when,
    asked_times,
    at_times,
    for_staff_to_do,
    search,
    what_is_wrong,
)
from frontdesk.jobs.bookings.series import book_series
from frontdesk.jobs.bookings.slots import BookingWanted, amend_room
from frontdesk.jobs.bookings.wording import (
    booking_facts,
    cancellation_rule,
    described,
    last_seen,
    money,
    room_name,
    time_span,
)
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, ToolFailed, UseTool
from frontdesk.jobs.notes.memories import by_preference
from frontdesk.understanding.reader import Hints
from frontdesk.understanding.times import merge

_MOST_PROPOSALS = 12


def _amended(earlier: Progress, later: Progress) -> Progress:
    before, said = BookingWanted.of(earlier), BookingWanted.of(later)
    if (
        earlier.kind
        and earlier.asking == "choice"
        and said.booked_for in (None, said.when)
        and not later.by_model
    ):
        return amend_room(earlier, later.with_slots(booked_for=said.when, when=None))
    if before.booked_for and not (said.booked_for and said.booked_for.day):
        later = later.with_slots(booked_for=before.booked_for)
    if said.customer_name and not said.customer_id:
        earlier = earlier.with_slots(customer_id=None, choice=None)
    return amend_room(earlier, later)


def _move_or_retry(finished: Progress, later: Progress) -> Progress:
    """A correction moves the booking and "the same again" copies it. After a refusal, it asks anew."""
    if not finished.notes.get("booked"):
        return _amended(finished, later)
    return later.turned_to(
        later.intent, "again" if later.kind == "again" or "repeat" in later.slots else "move"
    )


def _takes_up_offer(waiting: Progress, later: Progress) -> bool:
    """After a list of idle rooms, "book Room 2" means the time that the list was for."""
    return waiting.approval_id is None and later.kind == waiting.kind


@define_job(
    examples=examples_of("book_room"),
    slots=BookingWanted,
    writes=True,
    kinds={
        "move": "change an existing booking's time, length or room; give only what changes",
        "again": "add one like it; give what differs",
    },
    tools=["rooms.book_meeting_room", "rooms.book_series", "rooms.move_booking"],
    amend=_amended,
    follow_up=_move_or_retry,
    corrects=_takes_up_offer,
    hints=Hints(
        read=room_wanted,
        claims=adds_to_proposal,
        revises=["move"],
        about={"": "room", "move": "booking"},
        suggested_by=["room_id", "when", "people"],
    ),
)
def book_room(job: Job[BookingWanted]) -> Steps:
    """Books one of the listed meeting rooms, and nothing else.

    It checks what is free, and picks a room if none is named.
    """
    say, slots, when = job.say, job.slots, job.slots.when
    if slots.table:
        return for_staff_to_do(job, say("rooms.no_tables"))
    if job.progress.kind == "move":
        found = yield from booking_to_move(job, slots.booked_for)
        if isinstance(found, Finish):
            anew = job.progress.turned_to(job.progress.intent)
            return Finish(found.text, progress=anew, offer=say("rooms.offer_new"))
        if isinstance(found, Ask):
            return found
        return (yield from _book_one(job, merge(as_when(job, found.start_time, found.end_time), when), found))
    if job.progress.kind == "again":
        found = yield from booking_to_copy(
            job, slots.booked_for if job.progress.notes.get("bookings") else None
        )
        if isinstance(found, Ask):
            return found
        if isinstance(found, Booking):
            if found.series_id and slots.the_others:
                settled = job.progress.with_notes(booked=True)
                return Finish(say("series.already", **booking_facts(job, found)), progress=settled)
            job = _like(job, found)
    if job.slots.repeat:
        return (yield from book_series(job, job.slots.when, job.slots.repeat))
    return (yield from _book_one(job, job.slots.when, None))


def _like(job: Job[BookingWanted], model: Booking) -> Job[BookingWanted]:
    """A request for a new booking, with whatever they have not said taken from that one."""
    slots, own = job.slots, as_when(job, model.start_time, model.end_time)
    when = merge(own, slots.when) or own
    if when == own and (slots.repeat or slots.room_id in (None, model.room_id)):
        days = {"day": 1, "fortnight": 14}.get(slots.repeat.every or "", 7) if slots.repeat else 0
        next_day = date.fromisoformat(model.start_time[:10]) + timedelta(days=days)
        when = own.model_copy(update={"day": next_day} if days else {"day": None, "start": None})
    same = {"room_id": None if slots.location else model.room_id, "people": model.people}
    if not (slots.customer_name or slots.customer_id):
        same |= model.model_dump(include={"customer_id", "customer_name", "email", "phone"})
    progress = job.progress.turned_to(job.progress.intent).with_notes(bookings=[])
    progress = progress.with_slots(
        **same | progress.slots | {"when": when, "booking_id": None, "choice": None}
    )
    return replace(job, progress=progress, slots=BookingWanted.of(progress))


def _book_one(job: Job[BookingWanted], when: When | None, moving: Booking | None) -> Steps:
    say, slots, times = job.say, job.slots, asked_times(job, when)
    if isinstance(times, Ask):
        return times
    if moving and _stays(job, moving, times):
        settled = job.progress.with_slots(booking_id=moving.booking_id, when=None)
        return Ask(say("rooms.ask_move", **booking_facts(job, moving)), "start", "", settled)
    people, lost = slots.people or (moving.people if moving else None), ""
    for _ in range(_MOST_PROPOSALS):
        idle = yield from search(job, *times, people, moving)
        if isinstance(idle, Ask):
            return replace(idle, lead=say.sentences(lost, idle.lead))
        undecided = len(idle.rooms) > 1 and not (moving or wanted_room(job) or slots.wishes)
        chosen = choose(job, ((yield from by_preference(job, idle)) if undecided else idle).rooms, moving)
        if isinstance(chosen, Ask):
            return replace(chosen, lead=say.sentences(idle.lead, chosen.lead))
        room, why = chosen
        who = Guest({"people": slots.people}) if moving else (yield from guest(job, room.room_id))
        if isinstance(who, Ask):
            # They should not give their details for a room that they did not ask for, and not know it.
            offered = _offer(job, idle, room) if why or idle.lead else ""
            return replace(who, lead=say.sentences(idle.lead, why, offered, who.lead))
        try:
            step = _proposal(job, idle, room, moving, who, say.sentences(idle.lead, lost or why))
            booking = yield from job.use(NewBooking, step)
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
            facts = booking_facts(job, booking) | ({} if moving else {"who": who.words})
            text = say.sentences(
                say("rooms.moved" if moving else "rooms.booked", **facts), link_words(job, booking)
            )
            made = at_times(job, booking.start_time, booking.end_time).with_notes(booked=True)
            return Finish(text, {"booking_id": booking.booking_id}, made.with_slots(room_id=booking.room_id))
    return Ask(say("rooms.ask_again"), "start", lost)


def _stays(job: Job[BookingWanted], booking: Booking, times: tuple[str, str]) -> bool:
    """Whether nothing that they have said would change it."""
    slots = job.slots
    return (
        times == (booking.start_time, booking.end_time)
        and slots.room_id in (None, booking.room_id)
        and slots.location in (None, booking.room.location)
        and slots.people in (None, booking.people)
        and booking.room_id not in (slots.unwanted_rooms or ())
        and not (slots.wishes or lacking(booking.room.features, slots.features))
    )


def _offer(job: Job[BookingWanted], idle: IdleRooms, room: IdleRoom) -> str:
    when = time_span(job, idle.start_time, idle.end_time)
    return job.say("rooms.proposal", **described(job, room, room.price), when=when)


def _proposal(
    job: Job[BookingWanted], idle: IdleRooms, room: IdleRoom, moving: Booking | None, who: Guest, why: str
) -> UseTool:
    say, slots = job.say, job.slots
    facts = {**described(job, room, room.price), "when": time_span(job, idle.start_time, idle.end_time)}
    args = {"room_id": room.room_id, "start_time": idle.start_time, "end_time": idle.end_time, **who.args}
    others = [
        room_name(job, each) for each in idle.rooms if each is not room and each.location == room.location
    ]
    is_open_choice = others and not (moving or wanted_room(job))
    also = say("rooms.also_idle", rooms=say.series(others), count=len(others)) if is_open_choice else ""
    only_one = say("rooms.one_at_a_time") if slots.several else ""
    named = slots.when and slots.when.zone and (slots.when.zone_words or slots.when.zone)
    converted = say("rooms.converted", zone=named) if named else ""
    lead = say.sentences(only_one, converted, why, _offer(job, idle, room), also)
    if moving is None:
        noted = say("rooms.noted", note=say.quote(slots.note)) if slots.note else ""
        return UseTool(
            call=call_to("rooms.book_meeting_room", **args),
            summary=say("rooms.book", **facts, who=who.words),
            lead=say.sentences(lead, noted, cancellation_rule(job, room.price)),
            question=say("rooms.confirm", **facts, who=who.words),
        )
    facts |= {"reference": moving.booking_id, "was": time_span(job, moving.start_time, moving.end_time)}
    if moving.fee_if_cancelled and not job.caller.is_staff:
        lead = say.sentences(lead, say("rooms.fee_stays", fee=money(job, moving.fee_if_cancelled)))
    return UseTool(
        call=call_to("rooms.move_booking", booking_id=moving.booking_id, **args, last_seen=last_seen(moving)),
        summary=say("rooms.move", **facts),
        lead=say.sentences(lead, say("series.others_stay") if moving.series_id else ""),
        question=say("rooms.confirm_move", **facts),
    )
