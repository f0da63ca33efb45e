"""Passes a matter to staff: on a new ticket, or on the open one that is about it."""

import re
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pydantic import Field

from frontdesk.domain.calls import Call, Outcome, call_to
from frontdesk.domain.records.customers import Customer, History, Ticket, Tickets, WholeTicket
from frontdesk.domain.slots import Priority
from frontdesk.jobs import contact
from frontdesk.jobs.customers.accounts import ask_to_sign_in, customer_meant, ticket_lines, whose_account
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, ToolFailed, UseTool, Using
from frontdesk.jobs.patterns import found, without
from frontdesk.jobs.slots import Contact, ForStaff, LocationId, Unlisted, amended
from frontdesk.jobs.tickets.matters import leaned_on, subject_of, ticket_on
from frontdesk.jobs.tickets.reading import problem_in
from frontdesk.understanding.phrases import has_cue, is_only, is_question
from frontdesk.understanding.reader import Hints, Situation
from frontdesk.understanding.slots import read_slots

_MOST_TICKETS = 10
_MOST_ADDED = 5
_LONGEST_DETAIL = 60


class Problem(Contact, frozen=True):
    description: str | None = Field(None, description="The whole matter, with every detail")
    ticket_id: int | None = Field(None, description="Their open ticket that this chases or adds to")
    priority_level: Priority | None = None
    location: LocationId | None = None
    customer_id: ForStaff[int] = None
    same_customer: Unlisted[bool] = None
    choice: Unlisted[int] = None


def _is_anothers(waiting: Progress, later: Progress) -> bool:
    """Whether it names another customer, and says what is wrong for them."""
    before, said = Problem.of(waiting), Problem.of(later)
    others = [(said.customer_id, before.customer_id), (said.customer_name, before.customer_name)]
    is_other = (
        waiting.role == "staff"
        and bool(before.customer_id)
        and any(new and new != old for new, old in others)
    )
    return is_other and not (
        later.by_model or has_cue(later.text, "corrects") or is_only(later.text, "identifies")
    )


def _amended(earlier: Progress, later: Progress) -> Progress:
    """More said while a ticket waits goes into it, unless it is a mere priority, customer or address."""
    if earlier.asking == "approval" and _is_anothers(earlier, later):
        return later
    job, before, said = amended(earlier, later), Problem.of(earlier), Problem.of(later)
    if said.customer_name and not said.customer_id and earlier.role == "staff":
        job = job.with_slots(customer_id=None)
    only_reprioritises = said.priority_level not in (None, before.priority_level) and not subject_of(
        later.text
    )
    in_a_slot = said.email or said.phone or said.customer_id or only_reprioritises
    if not later.by_model and found("separate", later.text) and earlier.asking != "text":
        is_its_own = subject_of(without("separate", later.text))
        return later if is_its_own else job.with_slots(ticket_id=None).with_notes(separate=True)
    if earlier.asking != "approval" or (in_a_slot and len(later.text) < _LONGEST_DETAIL):
        return job
    return job.with_notes(added=[*earlier.notes.get("added", []), later.text][-_MOST_ADDED:])


def _same_matter(waiting: Progress, later: Progress) -> bool:
    """Unless it is announced as something else, or is about someone else."""
    if later.by_model or has_cue(later.text, "adds", "another"):
        return False
    same_person = later.slots.get("customer_id") in (None, waiting.slots.get("customer_id"))
    return bool(waiting.approval_id) and same_person and not _is_anothers(waiting, later)


@define_job(
    examples=examples_of("support_request"),
    slots=Problem,
    writes=True,
    kinds={"vague": "they have not yet said what the matter is"},
    tools=["customers.create_ticket", "customers.add_to_ticket"],
    on=["pass_on"],
    relays=True,
    amend=_amended,
    corrects=_same_matter,
    hints=Hints(verbatim=True, kin=["give_feedback", "check_status"], suggested_by=["customer_id"]),
)
def support_request(job: Job[Problem]) -> Steps:
    """Passes a matter to staff as a ticket: a problem to fix, or a request that no other tool carries out."""
    say, slots, progress = job.say, job.slots, job.progress
    if job.caller.role == "visitor" and slots.customer_id:
        return ask_to_sign_in(job)
    is_vague = progress.kind == "vague" or not (
        progress.kind or problem_in(progress.text, slots.customer_name, slots.customer_id)
    )
    is_vague &= not slots.description
    if found("points", progress.text) and not (slots.description or job.caller.is_staff):
        is_vague = not any(map(subject_of, _their_words(job)))
    customer, lead, tickets = None, "", []
    if (progress.role or job.caller.role) == "customer" or (
        job.caller.is_staff and (customer_meant(job) or slots.customer_name)
    ):
        whose = yield from whose_account(job)
        if not isinstance(whose, int):
            return whose
        history = yield from job.read(History, "customers.get_complete_history", customer_id=whose)
        customer, progress = history.customer, progress.with_slots(customer_id=whose)
        if not progress.notes.get("asked") and (job.caller.is_staff or is_vague):
            lead = _open_tickets(job, history)
        tickets = history.tickets
    elif not job.caller.is_staff and _may_add(job):
        with suppress(ToolFailed):
            tickets = (yield from job.read(Tickets, "customers.list_tickets", status="open")).tickets
    if not job.caller.is_staff and _may_add(job) and (step := (yield from _add_to_one_of(job, tickets))):
        return step
    if is_vague and not _complaint(job):
        return Ask(_what_is_it(job), "text", lead, progress.with_notes(asked=True))
    try:
        ticket = yield from _open_ticket(job, customer, lead)
    except ToolFailed:
        if job.caller.is_staff or job.progress.outcomes[-1].code != "rejected":
            raise
        return Finish(say("support.not_opened"))
    priority = say.word("priorities", ticket.priority_level)
    opened = say("support.opened", ticket_id=ticket.ticket_id, priority=priority)
    if progress.agreed:
        opened = say.sentences(opened, say("support.it_says", text=_quoted(job, ticket.issue_description)))
    known: dict[str, Any] = {"ticket_id": ticket.ticket_id}
    if not job.caller.is_staff:
        known |= _passed_on(job)
    if customer is not None:
        known["customer_id"] = customer.customer_id
    if job.caller.role != "visitor":
        return Finish(say.sentences(opened, "" if job.caller.is_staff else say("support.follow")), known)
    known["own_tickets"] = contact.with_latest(job.known.own_tickets, ticket.ticket_id)
    job = _with_contact(job)
    known |= Contact.of(job.progress).model_dump(exclude_none=True)
    can_reach = ticket.contact and contact.details(job)
    reach = say("support.reach", contact=ticket.contact) if can_reach else say("support.follow_here")
    # Asked beside the proposal, a "no thanks" to it would turn down the ticket.
    invitation, asked = contact.invite(job)
    return Finish(say.sentences(opened, reach, invitation), known | asked)


def _may_add(job: Job[Problem]) -> bool:
    """A new ticket that was proposed without a look at the open ones is still what its approval is for."""
    made = [each.tool for each in job.progress.outcomes if each.tool != "get_complete_history"]
    return not job.progress.notes.get("separate") and made[:1] != ["create_ticket"]


def _add_to_one_of(
    job: Job[Problem], tickets: list[WholeTicket]
) -> Generator[UseTool, Outcome, Ask | Finish | None]:
    """None if the matter is a new one."""
    say, progress = job.say, job.progress
    unresolved = [each for each in tickets if each.status != "resolved"][:_MOST_TICKETS]
    number = int(job.picked("tickets") or 0) or job.slots.ticket_id
    ticket = next((each for each in unresolved if each.ticket_id == number), None)
    if not (number or progress.by_model or found("separate", progress.text)):
        chases = progress.kind == "chase" or bool(found("chases", _description(job)))
        ticket = ticket_on(_description(job), unresolved, loosely=chases)
        in_hand = [each for each in unresolved if each.ticket_id == job.known.ticket_id]
        points_at_it = in_hand and found("points", progress.text) and not _earlier(job)
        if ticket is None and unresolved and (progress.kind == "chase" or points_at_it):
            in_hand = in_hand or unresolved
            if len(in_hand) > 1:
                lead = say.bullets(
                    say("support.your_tickets", count=len(in_hand)), ticket_lines(job, in_hand)
                )
                asked = progress.with_notes(tickets=[each.ticket_id for each in in_hand])
                return Ask(say("support.which_ticket"), "ticket_id", lead, asked)
            ticket = in_hand[0]
    if ticket is None:
        return None
    message, known = _description(job), {"ticket_id": ticket.ticket_id}
    facts = known | {"text": say.quote(ticket.issue_description, 80), "message": _quoted(job, message)}
    step = UseTool(
        call=call_to("customers.add_to_ticket", message=message, **known),
        summary=say("support.add", **facts),
        lead=say("support.already_open", **facts),
        question=say("support.confirm_add"),
    )
    try:
        yield from job.use(Ticket, step)
    except ToolFailed as failure:
        if failure.outcome.status == "failed":
            return None  # A replacement server may have no such tool.
        if failure.code != "rejected":
            raise
        apart = progress.turned_to(progress.intent).with_slots(ticket_id=None).with_notes(separate=True)
        return Finish(say("desk.rejected"), progress=apart, offer=say("support.offer_separate"))
    return Finish(say("support.added", **facts), known | _passed_on(job))


def _passed_on(job: Job[Problem]) -> dict[str, str]:
    return {"passed_on": [job.progress.text, *job.progress.notes.get("added", [])][-1]}


def _with_contact(job: Job[Problem]) -> Job[Problem]:
    """A visitor may have said who they are before there was any talk of a ticket."""
    progress, situation = job.progress, Situation(now=job.progress.now, business=job.business)
    is_missing = job.caller.role == "visitor" and not (progress.by_model or contact.details(job))
    for words in [progress.text, *_earlier(job)] if is_missing else ():
        given = read_slots(words, situation).model_dump(include=set(Contact.model_fields), exclude_none=True)
        progress = progress.with_slots(**given | progress.slots)
    return replace(job, progress=progress)


def _open_ticket(job: Job[Problem], customer: Customer | None, lead: str) -> Using[Ticket]:
    say, slots, text = job.say, job.slots, _description(job)
    args = {
        "customer_id": customer and customer.customer_id,
        "issue_description": text,
        "priority_level": (level := slots.priority_level or "medium"),
    }
    named = _with_contact(job)
    name = Contact.of(named.progress).customer_name or (
        None if job.caller.is_staff else job.known.customer_name
    )
    if customer is None and (details := contact.details(named) or name):
        args["contact"] = details
    if location := job.place:
        args["location"] = location
    facts = {
        "priority": say.word("priorities", level),
        "whose": say("support.for", name=customer.name) if customer else "",
        "text": _quoted(job, slots.description or text),
    }
    hint = say("support.with_contact", contact=args["contact"]) if args.get("contact", name) != name else ""
    proposal = (
        "support.ranked_proposal" if slots.priority_level or job.caller.is_staff else "support.proposal"
    )
    step = UseTool(
        call=Call(server="customers", tool="create_ticket", args=args),
        summary=say("support.open", **facts),
        lead=say.sentences(lead, say(proposal, **facts), hint),
        question=say("support.confirm"),
    )
    return job.use(Ticket, step)


def _description(job: Job[Problem]) -> str:
    """Staff read the ticket without the thread, so it holds all that was said of the matter."""
    summary, words = job.slots.description, _their_words(job)
    if summary is None:
        return "\n".join(words) or job.progress.text
    if job.caller.is_staff:
        return summary
    # A chat model's summary may drop or bend a detail, so their own words go with it.
    others = [each for each in words if subject_of(each) and each.casefold() not in summary.casefold()]
    return "\n".join([summary, *(job.say.quote(each, len(each)) for each in others)])


def _their_words(job: Job[Problem]) -> list[str]:
    slots, progress, earlier = job.slots, job.progress, _earlier(job)
    latest = problem_in(progress.text, slots.customer_name, slots.customer_id)
    only_points = (
        earlier and found("points", latest) and not (subject_of(latest) or any(map(str.isdigit, latest)))
    )
    earlier = [each for each in earlier if only_points or each not in latest.splitlines()]
    said = [_complaint(job), *earlier, "" if only_points else latest, *progress.notes.get("added", [])]
    return list(dict.fromkeys(filter(None, "\n".join(said).split("\n"))))


def _earlier(job: Job[Problem]) -> list[str]:
    """Staff's own earlier messages may be about other people."""
    before = [] if job.caller.is_staff else job.progress.notes.get("said_before", [])
    if last := job.known.passed_on:
        before = list(takewhile(lambda each: last not in each, reversed(before)))[::-1]
    needed, summarised = leaned_on(job.progress.text, before), subject_of(job.slots.description or "")
    return [each for each in before if each in needed or subject_of(each) & summarised]


def _quoted(job: Job[Problem], text: str) -> str:
    joined = re.sub(r"(?<=[.!?。！？])\n", " ", text).replace("\n", job.say("words.semicolon"))
    return job.say.quote(joined, 300)


def _complaint(job: Job[Problem]) -> str:
    """What "I want a refund" is about, when it comes straight after bad feedback."""
    before = job.progress.notes.get("after", {})
    is_complaint = before.get("intent") == "give_feedback" and before.get("sentiment") == "negative"
    said = job.progress.notes.get("said_before", [])[-2:]
    is_recent = any(before.get("text", "") in each for each in said) and not is_question(said[-1])
    return str(before["text"]) if is_complaint and (is_recent or before["text"] in said[-1:]) else ""


def _open_tickets(job: Job[Problem], history: History) -> str:
    who = {"name": history.customer.name, "customer_id": history.customer.customer_id}
    whose = "their" if job.caller.is_staff else "your"
    unresolved = [each for each in history.tickets if each.status != "resolved"]
    if not unresolved:
        return job.say("support.their_none", **who) if job.caller.is_staff else ""
    heading = job.say(f"support.{whose}_tickets", count=len(unresolved), **who)
    return job.say.bullets(heading, ticket_lines(job, unresolved[:_MOST_TICKETS]))


def _what_is_it(job: Job[Problem]) -> str:
    matter = job.say.mentioned("matters", job.progress.text)
    return job.say("support.ask_matter", matter=matter) if matter else job.say("support.ask")
