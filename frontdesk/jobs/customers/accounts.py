"""What the jobs on customers' accounts share: whose account is meant, and how it is worded."""

from collections.abc import Generator, Iterable, Sequence
from typing import Any

from frontdesk.domain.calls import Outcome
from frontdesk.domain.records.customers import Customer, Customers, NamedTicket, WholeTicket
from frontdesk.jobs.job import Ask, Finish, Job, UseTool
from frontdesk.jobs.slots import ForStaff, Slots, Unlisted

_MOST_NAMESAKES = 5


class Whose(Slots, frozen=True):
    """The customer whom staff mean."""

    customer_id: ForStaff[int] = None
    customer_name: ForStaff[str] = None
    email: Unlisted[str] = None
    phone: Unlisted[str] = None
    same_customer: Unlisted[bool] = None
    """They say "her" or "this customer"."""
    choice: Unlisted[int] = None


def customer_meant(job: Job[Any]) -> int | None:
    """By id, or as the "her" whom the thread last spoke of."""
    slots = Whose.of(job.progress)
    return slots.customer_id or (
        job.known.customer_id if slots.same_customer and not slots.customer_name else None
    )


def whose_account(job: Job[Any]) -> Generator[UseTool, Outcome, int | Ask | Finish]:
    """The customer's id, or what to say instead. Only staff can name anyone but themselves."""
    say, slots, caller = job.say, Whose.of(job.progress), job.caller
    if caller.role == "visitor":
        return ask_to_sign_in(job)
    if caller.customer_id is not None:
        own = slots.customer_id in (None, caller.customer_id)
        return caller.customer_id if own else Finish(say("accounts.only_your_own"))
    if slots.customer_id:
        return slots.customer_id
    if pick := job.picked("customers"):
        return int(pick)
    search = slots.customer_name or (None if "updates" in job.progress.slots else slots.email or slots.phone)
    if not search:
        return job.known.customer_id or Ask(say("accounts.which_customer"), "customer_id")
    found = yield from job.read(
        Customers, "customers.list_customers", search=search, max_results=_MOST_NAMESAKES
    )
    if found.total == 1:
        return found.customers[0].customer_id
    lead = say("accounts.nobody_matches", search=say.quote(search))
    if not found.customers and say.has_cue("new_customer", job.progress.text):
        new = job.progress.turned_to("add_customer")
        return Finish(lead, progress=new, offer=say("accounts.offer_add"))
    if found.customers:
        lead = say.bullets(
            say("accounts.several_match"), (customer_line(job, each) for each in found.customers)
        )
    again = job.progress.with_slots(customer_name=None, email=None, phone=None, choice=None)
    again = again.with_notes(customers=[each.customer_id for each in found.customers])
    return Ask(say("accounts.which_customer"), "customer_id", lead, again)


def ask_to_sign_in(job: Job[Any]) -> Ask:
    """The same words whether or not the account exists."""
    vague = job.progress.intent == "customer_lookup" or job.progress.kind == "vague"
    ticket = job.progress.turned_to("support_request", "vague" if vague else "").with_slots(customer_id=None)
    return Ask(job.say("accounts.offer_ticket"), "yes_no", job.say("accounts.sign_in"), ticket)


def customer_line(job: Job[Any], customer: Customer) -> str:
    facts = [job.say.word("statuses", customer.account_status), customer.email, customer.phone]
    if customer.open_tickets:
        facts.append(job.say("accounts.open_tickets", count=customer.open_tickets))
    details = job.say("words.list_comma").join(filter(None, facts))
    return job.say("accounts.customer", name=customer.name, customer_id=customer.customer_id, details=details)


def ticket_lines(
    job: Job[Any], tickets: Iterable[NamedTicket], *, whose: bool = False, length: int = 120
) -> list[str]:
    say = job.say
    return [
        say(
            "accounts.ticket",
            ticket_id=each.ticket_id,
            text=say.quote(each.issue_description, length),
            status=say.word("statuses", each.status),
            priority=say.word("priorities", each.priority_level),
        )
        + (
            say("tickets.for", name=each.customer_name)
            if whose and job.caller.is_staff and each.customer_name
            else ""
        )
        + (say("tickets.with", assignee=each.assignee) if each.assignee else "")
        for each in tickets
    ]


def in_view(tickets: Sequence[WholeTicket]) -> dict[str, Any]:
    """What "it" and "the second one" mean once these are shown."""
    ids = [each.ticket_id for each in tickets]
    return {"listed_tickets": ids, "ticket_id": ids[0] if len(ids) == 1 else None}
