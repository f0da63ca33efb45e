"""Opens a ticket: for a problem, or to leave staff a message."""

from typing import Any

from pydantic import Field

from frontdesk.domain.calls import Call
from frontdesk.domain.records.customers import Customer, History, Ticket
from frontdesk.domain.slots import Priority
from frontdesk.jobs import contact
from frontdesk.jobs.customers.accounts import ask_to_sign_in, customer_meant, ticket_lines, whose_account
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, ToolFailed, UseTool, Using
from frontdesk.jobs.slots import Contact, ForStaff, LocationId, Unlisted, amended
from frontdesk.understanding.dialogue.phrases import has_cue, is_only
from frontdesk.understanding.dialogue.ticket_orders import problem_in

_MOST_TICKETS = 10
_MOST_ADDED = 5
_LONGEST_DETAIL = 60


class Problem(Contact, frozen=True):
    description: str | None = Field(
        None,
        description="The whole matter in the person's words, with every detail. Staff see only this.",
    )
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
    reprioritises = said.priority_level not in (None, before.priority_level)
    in_a_slot = said.email or said.phone or said.customer_id or reprioritises
    if earlier.asking != "approval" or later.by_model or (in_a_slot and len(later.text) < _LONGEST_DETAIL):
        return job.with_notes(added=[]) if said.description else job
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
    tools=["customers.create_ticket"],
    on=["pass_on"],
    amend=_amended,
    corrects=_same_matter,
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
    customer, lead = None, ""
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
    known: dict[str, Any] = {"ticket_id": ticket.ticket_id}
    if customer is not None:
        known["customer_id"] = customer.customer_id
    if job.caller.role != "visitor":
        return Finish(say.sentences(opened, "" if job.caller.is_staff else say("support.follow")), known)
    known["own_tickets"] = contact.with_latest(job.known.own_tickets, ticket.ticket_id)
    reach = say("support.reach", contact=ticket.contact) if ticket.contact else say("support.follow_here")
    # Asked beside the proposal, a "no thanks" to it would turn down the ticket.
    invitation, asked = contact.invite(job)
    return Finish(say.sentences(opened, reach, invitation), known | asked)


def _open_ticket(job: Job[Problem], customer: Customer | None, lead: str) -> Using[Ticket]:
    say, slots, text = job.say, job.slots, _description(job)
    args = {
        "customer_id": customer and customer.customer_id,
        "issue_description": text,
        "priority_level": (level := slots.priority_level or "medium"),
    }
    if customer is None and (details := contact.details(job)):
        args["contact"] = details
    if location := job.place:
        args["location"] = location
    facts = {
        "priority": say.word("priorities", level),
        "whose": say("support.for", name=customer.name) if customer else "",
        "text": say.quote(text.replace("\n", say("words.semicolon")), 300),
    }
    hint = say("support.with_contact", contact=args["contact"]) if "contact" in args else ""
    step = UseTool(
        call=Call(server="customers", tool="create_ticket", args=args),
        summary=say("support.open", **facts),
        lead=say.sentences(lead, say("support.proposal", **facts), hint),
        question=say("support.confirm"),
    )
    return job.use(Ticket, step)


def _description(job: Job[Problem]) -> str:
    """Staff read the ticket without the thread, so it holds all that was said of the matter."""
    slots = job.slots
    told = [_complaint(job), problem_in(job.progress.text, slots.customer_name, slots.customer_id)]
    said = [*([slots.description] if slots.description else told), *job.progress.notes.get("added", [])]
    return "\n".join(filter(None, said)) or job.progress.text


def _complaint(job: Job[Problem]) -> str:
    """What "I want a refund" is about, when it comes straight after bad feedback."""
    before = job.progress.notes.get("after", {})
    is_complaint = before.get("intent") == "give_feedback" and before.get("sentiment") == "negative"
    return str(before["text"]) if is_complaint else ""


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
