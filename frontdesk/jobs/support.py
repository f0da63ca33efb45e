"""Opens a ticket: for a problem, or to leave staff a message."""

from typing import Any

from frontdesk.domain.calls import Call
from frontdesk.domain.records.customers import Customer, History, Ticket
from frontdesk.jobs import contact
from frontdesk.jobs.accounts import ask_to_sign_in, customer_meant, ticket_lines, whose_account
from frontdesk.jobs.job import Ask, Finish, Job, JobType, Progress, Steps, ToolFailed, UseTool, Using
from frontdesk.jobs.ticket_changes import change_ticket
from frontdesk.understanding.dialogue.phrases import has_cue
from frontdesk.understanding.dialogue.ticket_orders import is_about_tickets, problem_in
from frontdesk.understanding.reader import Request
from frontdesk.understanding.slots.tickets import CHANGES

_MOST_TICKETS = 10


def support_request(job: Job) -> Steps:
    say, slots, progress = job.say, job.slots, job.progress
    if progress.kind == contact.KIND:
        return (yield from contact.attach(job))
    if progress.kind in CHANGES and (job.caller.is_staff or _is_of_a_ticket(job)):
        return (yield from change_ticket(job))
    if job.caller.role == "visitor" and slots.customer_id:
        return ask_to_sign_in(job)
    is_vague = progress.kind == "vague" or (not progress.kind and not problem_in(progress.text, slots))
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


def _is_of_a_ticket(job: Job) -> bool:
    """Heard wrongly, "reopen my account" would be refused, when it is a problem for a new ticket."""
    return bool(job.slots.ticket_id) or is_about_tickets(job.progress.text)


def _open_ticket(job: Job, customer: Customer | None, lead: str) -> Using[Ticket]:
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


def _description(job: Job) -> str:
    """Staff read the ticket without the thread, so it holds all that was said of the matter."""
    said = [_complaint(job), problem_in(job.progress.text, job.slots), *job.progress.notes.get("added", [])]
    return "\n".join(filter(None, said)) or job.progress.text


def _complaint(job: Job) -> str:
    """What "I want a refund" is about, when it comes straight after bad feedback."""
    before = job.progress.notes.get("after", {})
    is_complaint = before.get("intent") == "give_feedback" and before.get("sentiment") == "negative"
    return str(before["text"]) if is_complaint else ""


def _same_matter(waiting: Progress, request: Request) -> bool:
    """More said while a ticket waits belongs in it, unless it is announced as something else."""
    if waiting.kind in CHANGES or (request.kind in CHANGES and request.slots.ticket_id):
        return False
    same_person = request.slots.customer_id in (None, waiting.slots.customer_id)
    return bool(waiting.approval_id) and same_person and not has_cue(request.text, "adds", "another")


def _open_tickets(job: Job, history: History) -> str:
    who = {"name": history.customer.name, "customer_id": history.customer.customer_id}
    whose = "their" if job.caller.is_staff else "your"
    unresolved = [each for each in history.tickets if each.status != "resolved"]
    if not unresolved:
        return job.say("support.their_none", **who) if job.caller.is_staff else ""
    heading = job.say(f"support.{whose}_tickets", count=len(unresolved), **who)
    return job.say.bullets(heading, ticket_lines(job, unresolved[:_MOST_TICKETS]))


def _what_is_it(job: Job) -> str:
    matter = job.say.mentioned("matters", job.progress.text)
    return job.say("support.ask_matter", matter=matter) if matter else job.say("support.ask")


JOB = JobType(support_request, corrects=_same_matter)
