"""A guest says that they are late, and staff say who came."""

from datetime import datetime

from pydantic import Field

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.rooms import Booking
from frontdesk.domain.slots import Period
from frontdesk.jobs.bookings.existing import (
    OneBooking,
    ask_which,
    bookings_of,
    meant_among,
    named_in,
    none_found,
    only_one,
)
from frontdesk.jobs.bookings.phrases import lateness
from frontdesk.jobs.bookings.search import for_staff_to_do
from frontdesk.jobs.bookings.wording import booking_facts
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job, Steps, ToolFailed, UseTool
from frontdesk.understanding.reader import Hints


class Lateness(OneBooking, frozen=True):
    minutes: int | None = Field(None, ge=0, le=1440)


@define_job(
    examples=examples_of("running_late"),
    slots=Lateness,
    writes=True,
    tools=["rooms.report_late"],
    hints=Hints(about="booking", read=lateness),
)
def running_late(job: Job[Lateness]) -> Steps:
    """Is late for a room's booking. Keeps it and tells staff."""
    say, slots, rules = job.say, job.slots, job.business.bookings.late_rule
    found = (yield from bookings_of(job)).bookings
    if not found:
        return for_staff_to_do(job, none_found(job))
    meant = meant_among(job, found) if job.caller.is_staff or slots.booking_id or slots.room_id else found
    if meant and len({each.customer_name for each in meant} if job.caller.is_staff else ()) <= 1:
        meant = [min(meant, key=lambda each: abs(datetime.fromisoformat(each.start_time) - job.progress.now))]
    if not isinstance(booking := only_one(job, found, meant), Booking):
        return booking
    rule = rules.get(say.language) or rules.get(job.business.language) or next(iter(rules.values()), "")
    rule = rule and say("bookings.late_rule", rule=say.quote(rule, 500))
    facts = booking_facts(job, booking)
    call = call_to("rooms.report_late", booking_id=booking.booking_id, minutes=slots.minutes)
    try:
        yield from job.use(Booking, UseTool(call=call, summary=say("bookings.report_late", **facts)))
    except ToolFailed as failure:
        if failure.code != "unknown_tool":
            raise
        return for_staff_to_do(job, say.sentences(say("bookings.stands", **facts), rule))
    told = say.sentences(job.tell("bookings.late_told"), say("bookings.stands", **facts), rule)
    return Finish(told, {"booking_id": booking.booking_id})


@define_job(
    examples=examples_of("mark_attendance"),
    slots=OneBooking,
    roles=["staff"],
    writes=True,
    kinds={"no_show": "the guest did not come"},
    tools=["rooms.mark_attendance"],
)
def mark_attendance(job: Job[OneBooking]) -> Steps:
    """Records that a booking's guest has arrived."""
    say, slots, state = job.say, job.slots, job.progress.kind or "arrived"
    day = (slots.when and slots.when.day) or job.progress.now.date()
    found = (yield from bookings_of(job, Period(first=day, last=day))).bookings
    if not found:
        about = {"day": say.day(day, job.today), "state": say(f"bookings.{state}")}
        return Finish(say("bookings.none_to_mark", **about))
    if (
        slots.booking_id
        or slots.room_id
        or slots.choice
        or slots.customer_name
        or (slots.when and slots.when.start)
    ):
        meant = meant_among(job, found)
    else:
        meant = found if slots.customer_id else named_in(job, found, in_full=False)
    if len(meant) != 1:
        return ask_which(job, meant or found, fit=len(meant) > 1)
    facts = booking_facts(job, meant[0]) | {"state": say(f"bookings.{state}")}
    step = UseTool(
        call=call_to("rooms.mark_attendance", booking_id=meant[0].booking_id, attendance=state),
        summary=say("bookings.mark", **facts),
        question=say("bookings.confirm_mark", **facts),
    )
    marked = yield from job.use(Booking, step)
    text = say("bookings.marked", **facts | {"state": say(f"bookings.{marked.attendance}")})
    return Finish(text, {"booking_id": marked.booking_id})
