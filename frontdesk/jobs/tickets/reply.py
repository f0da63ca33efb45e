"""Sends staff's reply to a ticket's customer, once they confirm it."""

import re
from collections.abc import Generator
from typing import Literal

from pydantic import Field

from frontdesk.domain.calls import Outcome, call_to
from frontdesk.domain.records.customers import NamedTicket, RepliedTicket, Tickets, WholeTicket
from frontdesk.jobs.customers.accounts import ticket_lines
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, UseTool
from frontdesk.jobs.patterns import found, without
from frontdesk.jobs.slots import Slots, Unlisted, amended
from frontdesk.understanding.reader import Hints, Situation

_MOST_SHOWN = 5
_QUOTED = re.compile(r"""["“「]([^"“”「」]+)["”」][.。]?""")


class Reply(Slots, frozen=True):
    ticket_id: int | None = None
    to: str | None = Field(None, description="The person's name, if the ticket's number is not known")
    message: str | None = Field(None, description="As the customer is to read it")
    choice: Unlisted[int] = None


def _amended(earlier: Progress, later: Progress) -> Progress:
    if later.by_model:
        return earlier.with_slots(**later.slots)
    if earlier.asking == "text":
        return earlier.with_slots(message=later.text)
    if earlier.asking == "approval" and found("reply_instead", later.text):
        return earlier.with_slots(message=without("reply_instead", later.text))
    return later if found("reply_order", later.text) else amended(earlier, later)


def _claims(text: str, situation: Situation) -> Literal["start"] | None:
    """What follows "tell Priya" may sound like any other request."""
    return "start" if situation.asking != "text" and found("plain_reply", text) else None


@define_job(
    examples=examples_of("reply_to_ticket"),
    slots=Reply,
    roles=["staff"],
    writes=True,
    tools=["customers.reply_to_ticket"],
    amend=_amended,
    hints=Hints(verbatim=True, about="ticket", claims=_claims),
)
def reply_to_ticket(job: Job[Reply]) -> Steps:
    """Writes to a ticket's customer, in their chat and by e-mail."""
    say, slots = job.say, _slots(job)
    ticket = yield from _ticket(job, slots)
    if not isinstance(ticket, WholeTicket):
        return ticket
    message, known = slots.message, {"ticket_id": ticket.ticket_id}
    if message is None and slots.to and not job.progress.by_model:
        message = _after_name(without("reply_order", job.progress.text), ticket)
    names = say.series(dict.fromkeys(_name(job, each) for each in [ticket, *ticket.merged]))
    settled = job.progress.with_slots(ticket_id=ticket.ticket_id, to=None, choice=None).with_notes(read=True)
    if not message:
        return Ask(say("tickets.ask_reply", names=names, **known), "text", "", settled)
    summary = say(
        "tickets.reply",
        names=names,
        text=say.quote(ticket.issue_description, 80),
        message=say.quote(message, 2000),
        **known,
    )
    call = call_to("customers.reply_to_ticket", reply=message, **known)
    sent = yield from job.use(RepliedTicket, UseTool(call=call, summary=summary, known=known))
    ways = [say("tickets.in_thread")] if sent.in_thread else []
    ways += [say("tickets.by_mail", address=each) for each in sent.mailed_to]
    if ways:
        return Finish(say("tickets.replied", names=names, ways=say.series(ways)), known)
    reach = sent.contact or sent.customer_phone
    return Finish(
        say.sentences(
            say("tickets.kept_only", **known), say("tickets.contact", contact=reach) if reach else ""
        ),
        known,
    )


def _slots(job: Job[Reply]) -> Reply:
    """With no chat model, from an order such as "reply to ticket 3: …" or "tell Priya that …"."""
    slots, progress = job.slots, job.progress
    if picked := job.picked("tickets"):
        return slots.model_copy(update={"ticket_id": int(picked)})
    if progress.by_model or progress.notes.get("read"):
        return slots
    rest = without("reply_order", progress.text)
    if rest == progress.text.strip():
        return Reply(ticket_id=slots.ticket_id, message=slots.message)
    if whom := found("reply_ticket", rest) or found("reply_pronoun", rest):
        number = whom.groupdict().get("number")
        ticket_id = int(number) if number else job.known.ticket_id
        return Reply(ticket_id=ticket_id, message=slots.message or _words(rest[whom.end() :]))
    if name := found("reply_name", rest):
        return Reply(to=name[0], message=slots.message)
    return Reply(ticket_id=job.known.ticket_id, message=slots.message or _words(rest))


def _ticket(job: Job[Reply], slots: Reply) -> Generator[UseTool, Outcome, WholeTicket | Ask | Finish]:
    say, fitting = job.say, []
    if slots.ticket_id:
        listed = yield from job.read(Tickets, "customers.list_tickets", ticket_id=slots.ticket_id)
        if not listed.tickets:
            return Finish(say("failures.unknown_ticket", ticket_id=slots.ticket_id), {"ticket_id": None})
        return listed.tickets[0]
    if slots.to:
        listed = yield from job.read(Tickets, "customers.list_tickets", search=slots.to[:200])
        named = [each for each in listed.tickets if slots.to.casefold() in _name(job, each).casefold()]
        theirs = [each for each in named if not each.merged_into] or named
        in_hand = [each for each in theirs if each.ticket_id == job.known.ticket_id]
        fitting = in_hand or [each for each in theirs if each.status != "resolved"] or theirs
        if len(fitting) == 1:
            return fitting[0]
    shown = fitting[:_MOST_SHOWN]
    lead = say("tickets.none_of", name=say.quote(slots.to)) if slots.to else ""
    if shown:
        lead = say.bullets(say("tickets.several_of"), ticket_lines(job, shown, whose=True))
    asked = job.progress.with_slots(to=slots.to, message=slots.message, ticket_id=None).with_notes(
        read=True, tickets=[each.ticket_id for each in shown]
    )
    return Ask(say("tickets.ask_ticket_id"), "ticket_id", lead, asked)


def _name(job: Job[Reply], ticket: NamedTicket) -> str:
    return ticket.customer_name or (ticket.contact or "").partition(",")[0] or job.say("tickets.the_visitor")


def _after_name(text: str, ticket: WholeTicket) -> str | None:
    """Only the ticket shows where the name ends and the message begins."""
    parts = (ticket.customer_name or (ticket.contact or "").partition(",")[0]).split()
    name = re.match(rf"(?:(?:{'|'.join(map(re.escape, parts))})(?![a-z]) ?)+", text, re.IGNORECASE)
    return _words(text[name.end() :]) if name and parts else None


def _words(text: str) -> str | None:
    text = without("reply_lead", text)
    return (quoted[1] if (quoted := _QUOTED.fullmatch(text)) else text) or None
