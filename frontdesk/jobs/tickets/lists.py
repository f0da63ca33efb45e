"""Shows one ticket, or a page of them."""

import re
from datetime import date, datetime, timedelta
from typing import Any, Literal

from frontdesk.domain.records.customers import Comment, TicketMessage, Tickets, WholeTicket
from frontdesk.domain.slots import Period, Priority
from frontdesk.jobs.analysis.steps import day_arguments
from frontdesk.jobs.analysis.wording import Wording
from frontdesk.jobs.customers.accounts import in_view, ticket_lines
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job, Progress, Steps
from frontdesk.jobs.slots import LocationId, Slots, Unlisted, amended
from frontdesk.jobs.tickets.reading import is_overnight, read_filters
from frontdesk.understanding.reader import Hints

_PAGE = 10
_MOST_COMMENTS = 10
_PLURAL = re.compile(r"(?<=[a-z]{3})(?:ies|s)$")


def show_ticket(job: Job[Any], ticket_id: int) -> Steps:
    say = job.say
    found = yield from job.read(Tickets, "customers.list_tickets", ticket_id=ticket_id)
    if not found.tickets:
        return Finish(say("status.no_such_ticket", ticket_id=ticket_id), {"ticket_id": None})
    return ticket_in_full(job, found.tickets[0])


def ticket_in_full(job: Job[Any], ticket: WholeTicket) -> Finish:
    say, known = job.say, {"ticket_id": ticket.ticket_id}
    parts = [say.bullets(say("status.ticket"), ticket_lines(job, [ticket], whose=True, length=1000))]
    if job.caller.is_staff and ticket.contact:
        parts.append(say("tickets.contact", contact=ticket.contact))
    if ticket.merged_into:
        parts.append(say("tickets.merged_into", into_ticket_id=ticket.merged_into))
    if ticket.merged:
        parts.append(say.bullets(say("tickets.merged"), ticket_lines(job, ticket.merged, whose=True)))
    if written := ticket.messages[-_MOST_COMMENTS:]:
        parts.append(say.bullets(say("tickets.messages"), (_message_line(job, each) for each in written)))
    if latest := ticket.comments[-_MOST_COMMENTS:]:
        parts.append(say.bullets(say("tickets.comments"), (_comment_line(job, each) for each in latest)))
    if job.caller.is_staff or ticket.status == "resolved":
        return Finish("\n".join(parts), known)
    chase = job.progress.turned_to("support_request", "chase").with_slots(choice=None, **known)
    return Finish("\n".join(parts), known, chase, offer=say("support.offer_chase"))


class WhichTickets(Slots, frozen=True):
    ticket_status: Literal["open", "in_progress", "resolved", "any"] | None = None
    priority_level: Priority | None = None
    assignee: str | None = None
    customer_id: int | None = None
    location: LocationId | None = None
    subject: str | None = None
    period: Period | None = None
    ticket_id: Unlisted[int] = None
    choice: Unlisted[int] = None


def _narrow_or_pick(listed: Progress, later: Progress) -> Progress:
    if later.slots.keys() & {"choice", "ticket_id"}:
        return later.turned_to("check_status")
    return amended(listed.with_notes(before=None), later)


@define_job(
    examples=examples_of("list_tickets"),
    slots=WhichTickets,
    tools=["customers.list_tickets"],
    for_model=False,
    follow_up=_narrow_or_pick,
    hints=Hints(needs="ticket", read=read_filters),
)
def list_tickets(job: Job[WhichTickets]) -> Steps:
    """Asks for a list of tickets."""
    say, progress, staff = job.say, job.progress, job.caller.is_staff
    slots = job.slots
    asked = _overnight(progress.text, job.today) or slots.period
    # The day of closing is not kept, and "closed yesterday" does not mean opened then.
    period = None if slots.ticket_status == "resolved" else asked
    status = slots.ticket_status or ("open" if staff and not (period or slots.subject) else "any")
    who = slots.assignee if staff else None
    found = yield from job.read(
        Tickets,
        "customers.list_tickets",
        status=None if status == "any" else status,
        priority_level=slots.priority_level,
        assignee=None if who in ("me", "nobody") else who,
        mine=who == "me" or None,
        unassigned=who == "nobody" or None,
        customer_id=slots.customer_id,
        location=slots.location,
        before=progress.notes.get("before"),
        max_results=_PAGE,
        search=slots.subject and _PLURAL.sub("", slots.subject),
        **day_arguments(period),
    )
    known = in_view(found.tickets)
    level = slots.priority_level and say.word("priorities", slots.priority_level)
    whose = say(f"tickets.of_{who}" if who in ("me", "nobody") else "tickets.of", assignee=who) if who else ""
    which = {
        "status": say(f"tickets.are_{status}"),
        "priority": say("tickets.of_priority", priority=level) if level else "",
        "whose": whose,
    }
    scope = say.sentences(
        _scope(job, slots, period), say("tickets.no_closing_day") if asked != period else ""
    )
    if not found.tickets:
        return Finish(say.sentences(scope, say("tickets.none", **which)), known)
    heading = say(
        "tickets.more" if progress.notes.get("before") else "tickets.listed", count=found.total, **which
    )
    text = say.bullets(say.sentences(scope, heading), ticket_lines(job, found.tickets, whose=True))
    if found.next is None:
        return Finish(text, known)
    return Finish(text, known, progress.with_notes(before=found.next), offer=say("tickets.offer_more"))


def _overnight(text: str, today: date) -> Period | None:
    return Period(first=today - timedelta(days=1), last=today) if is_overnight(text) else None


def _scope(job: Job[WhichTickets], slots: WhichTickets, period: Period | None) -> str:
    """The filters that the heading does not name."""
    say, words = job.say, Wording(job.business, job.say, job.today)
    days = words.days(period.first, min(period.last, max(job.today, period.first))) if period else ""
    taken = [
        days and say("tickets.opened", days=days),
        slots.location and words.place(slots.location),
        slots.subject and say("tickets.with_words", words=say.quote(slots.subject)),
    ]
    filters = say("words.semicolon").join(filter(None, taken))
    return filters and say("analysis.filters", filters=filters)


def _message_line(job: Job[Any], message: TicketMessage) -> str:
    author = message.author or job.tell("tickets.its_person")
    return _comment_line(job, Comment(author=author, comment=message.message, created_at=message.created_at))


def _comment_line(job: Job[Any], comment: Comment) -> str:
    day = job.say.date(datetime.fromisoformat(comment.created_at).date())
    return job.say(
        "tickets.comment_line", author=comment.author, date=day, text=job.say.quote(comment.comment, 500)
    )
