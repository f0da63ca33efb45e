"""Cancels bookings, one at a time or a series from some day on, and says first what that costs."""

from pydantic import Field

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.rooms import Booking, Cancelled
from frontdesk.domain.slots import When
from frontdesk.jobs.bookings.existing import (
    OneBooking,
    ask_which,
    bookings_of,
    day_of,
    meant_among,
    none_found,
)
from frontdesk.jobs.bookings.phrases import cancelling
from frontdesk.jobs.bookings.search import for_staff_to_do
from frontdesk.jobs.bookings.wording import booking_facts, dates, last_seen, money
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job, Steps, ToolFailed, UseTool
from frontdesk.jobs.slots import ForStaff, RoomId
from frontdesk.understanding.reader import Hints


class Cancelling(OneBooking, frozen=True):
    when: ForStaff[When] = None
    room_id: ForStaff[RoomId] = None
    several: bool | None = Field(None, description="All that fit")
    and_later: bool | None = Field(None, description="The rest of its series")
    charge_fee: ForStaff[bool] = None


@define_job(
    examples=examples_of("cancel_booking"),
    slots=Cancelling,
    writes=True,
    tools=["rooms.cancel_booking"],
    hints=Hints(about="booking", read=cancelling),
)
def cancel_booking(job: Job[Cancelling]) -> Steps:
    """Cancels a meeting room's booking, and nothing else. Give booking_id if you know it."""
    say, found = job.say, (yield from bookings_of(job)).bookings
    if not found:
        return (
            for_staff_to_do(job, none_found(job)) if job.caller.role == "visitor" else Finish(none_found(job))
        )
    groups = _groups(job, found)
    is_a_stretch = job.slots.and_later and job.slots.when and not any(each[0].series_id for each in groups)
    if not groups or (len(groups) > 1 and not (job.slots.several or is_a_stretch)):
        return ask_which(job, [group[0] for group in groups] or found, fit=bool(groups))
    done = say("bookings.each_in_turn", count=len(groups)) if len(groups) > 1 else ""
    for group in groups:
        fee = round(sum(each.fee_if_cancelled or 0 for each in group), 2)
        try:
            cancelled = yield from job.use(Cancelled, _proposal(job, group, fee, done))
        except ToolFailed as failure:
            if failure.code != "fee_due":
                raise
            # The notice ran out while the question waited.
            cancelled = yield from job.use(
                Cancelled, _proposal(job, group, failure.facts["fee"], say("bookings.now_late"))
            )
        gone = [cancelled, *cancelled.later]
        charged = sum(each.fee or 0 for each in gone)
        done = say.sentences(
            _worded(job, "cancelled", gone),
            say("bookings.charged", fee=money(job, charged)) if charged else "",
        )
    return Finish(done, {"booking_id": None})


def _groups(job: Job[Cancelling], found: list[Booking]) -> list[list[Booking]]:
    """What each approval would cancel."""
    slots, meant = job.slots, meant_among(job, found)
    if (
        slots.and_later
        and slots.when
        and (day := slots.when.day)
        and not any(each.series_id for each in meant)
    ):
        later = (each for each in found if day_of(each) >= day)
        meant = [each for each in later if slots.room_id in (None, each.room_id)] or meant
    groups: dict[str, list[Booking]] = {}
    for booking in meant:
        is_whole = slots.and_later or (slots.several and not slots.when)
        if not (booking.series_id and is_whole):
            groups[booking.booking_id] = [booking]
        elif f"series {booking.series_id}" not in groups:
            rest = [each for each in found if each.series_id == booking.series_id]
            groups[f"series {booking.series_id}"] = rest[rest.index(booking) :]
    series = [group for name, group in groups.items() if name.startswith("series ")]
    return series if slots.and_later and series else list(groups.values())


def _proposal(job: Job[Cancelling], group: list[Booking], fee: float, lead: str) -> UseTool:
    say, first = job.say, group[0]
    is_waived = job.caller.is_staff and not job.slots.charge_fee
    cost = say("bookings.fee_waived" if is_waived else "bookings.fee", fee=money(job, fee)) if fee else ""
    may_cost = not is_waived and (fee or job.business.bookings.late_cancel_percent)
    call = call_to(
        "rooms.cancel_booking",
        booking_id=first.booking_id,
        last_seen=last_seen(first),
        and_later=len(group) > 1 or None,
        fee=fee if may_cost else None,
    )
    stays = (
        say("series.others_stay")
        if first.series_id and not (job.slots.and_later or job.slots.several)
        else ""
    )
    return UseTool(
        call=call,
        summary=_worded(job, "cancel", group)
        + (say("bookings.for_a_fee", fee=money(job, fee)) if may_cost and fee else ""),
        lead=say.sentences(lead, cost, stays),
        question=_worded(job, "confirm_cancel", group),
    )


def _worded(job: Job[Cancelling], key: str, group: list[Booking]) -> str:
    facts = booking_facts(job, group[0])
    if len(group) == 1:
        return job.say(f"bookings.{key}", **facts)
    return job.say(
        f"series.{key}", **facts, count=len(group), dates=dates(job, (each.start_time for each in group))
    )
