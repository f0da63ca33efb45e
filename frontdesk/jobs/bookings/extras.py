"""Adds a note to a booking, and gives a visitor their private link again."""

from pydantic import Field

from frontdesk.access.links import booking_link
from frontdesk.domain.calls import call_to
from frontdesk.domain.records.rooms import Booking, SentLink
from frontdesk.jobs.bookings.existing import OneBooking, booking_meant, bookings_of
from frontdesk.jobs.bookings.phrases import noting
from frontdesk.jobs.bookings.search import for_staff_to_do
from frontdesk.jobs.bookings.wording import booking_facts
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Steps, UseTool
from frontdesk.jobs.slots import Slots
from frontdesk.understanding.reader import Hints

_MOST_LINKS = 5


class Noting(OneBooking, frozen=True):
    note: str | None = Field(None, max_length=1000)


class Address(Slots, frozen=True):
    email: str | None = None


@define_job(
    examples=examples_of("note_booking"),
    slots=Noting,
    writes=True,
    tools=["rooms.note_booking"],
    hints=Hints(needs="note", about="booking", kin=["book_room"], read=noting, verbatim=True),
)
def note_booking(job: Job[Noting]) -> Steps:
    """Adds a note to a booking. It orders nothing."""
    say, booking = job.say, (yield from booking_meant(job))
    if not isinstance(booking, Booking):
        return booking
    if not job.slots.note:
        return Ask(
            say("bookings.ask_note"), "note", "", job.progress.with_slots(booking_id=booking.booking_id)
        )
    note = say("words.semicolon").join(filter(None, [booking.note, job.slots.note]))
    facts = booking_facts(job, booking) | {"note": say.quote(note, 1000)}
    call = call_to("rooms.note_booking", booking_id=booking.booking_id, note=note)
    noted = yield from job.use(Booking, UseTool(call=call, summary=say("bookings.note", **facts)))
    text = say("bookings.noted", **facts | {"note": say.quote(noted.note or "", 1000)})
    return Finish(text, {"booking_id": noted.booking_id})


@define_job(
    examples=examples_of("resend_booking_link"),
    slots=Address,
    tools=["rooms.send_booking_link", "rooms.booking_calendar"],
    hints=Hints(needs="link"),
)
def resend_booking_link(job: Job[Address]) -> Steps:
    """Asks for a booking's link again."""
    say, lines = job.say, []
    found = [] if job.caller.is_staff else (yield from bookings_of(job)).bookings
    if job.caller.role == "customer" and not job.slots.email:
        return Finish(say("bookings.no_link_needed"))
    linked = {each.series_id or each.booking_id: each for each in reversed(found) if each.has_link}
    for booking in [] if job.slots.email else list(reversed(linked.values()))[:_MOST_LINKS]:
        sent = yield from job.read(SentLink, "rooms.send_booking_link", booking_id=booking.booking_id)
        link = booking_link(job.public_url, sent.link_key or "")
        lines.append(say("bookings.link_line", **booking_facts(job, booking), link=link))
    if lines:
        return Finish(say.bullets(say("bookings.links", count=len(lines)), lines))
    if not (email := job.slots.email or job.known.email):
        return Ask(say("bookings.ask_email"), "email")
    sent = yield from job.read(SentLink, "rooms.send_booking_link", email=email)
    if not sent.can_mail:
        return for_staff_to_do(job, say("bookings.cannot_mail"))
    return Finish(say("bookings.link_sent", email=email))
