"""Shows one customer, or lists them."""

from typing import Any

from frontdesk.domain.records.customers import Customers, History
from frontdesk.domain.slots import AccountStatus
from frontdesk.jobs.customers.accounts import Whose, customer_line, in_view, ticket_lines, whose_account
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Finish, Job, Progress, Steps
from frontdesk.jobs.slots import Slots, Unlisted, amended
from frontdesk.understanding.commands import Start
from frontdesk.understanding.phrases import has_cue
from frontdesk.understanding.reader import Hints, Situation

_MOST_TICKETS = 20
_MOST_CUSTOMERS = 100


class WhichCustomers(Slots, frozen=True):
    account_status: AccountStatus | None = None
    with_open_tickets: bool | None = None
    max_results: int | None = None
    customer_id: Unlisted[int] = None
    choice: Unlisted[int] = None


def _own_tickets(start: Start, situation: Situation) -> list[Start]:
    """From staff, "my tickets" are those that they work on."""
    if (
        situation.role == "staff"
        and start.do == "start"
        and not start.slots
        and has_cue(start.text, "ticket")
    ):
        return [start.model_copy(update={"intent": "list_tickets"})]
    return [start]


def _another(finished: Progress, later: Progress) -> Progress:
    return amended(finished.with_slots(customer_id=None, customer_name=None, email=None, phone=None), later)


def _narrow_or_pick(finished: Progress, later: Progress) -> Progress:
    picked = later.slots.keys() & {"choice", "customer_id"}
    return amended(finished.turned_to(customer_lookup.name) if picked else finished, later)


@define_job(
    examples=examples_of("customer_lookup"),
    slots=Whose,
    tools=["customers.fetch_customer", "customers.get_complete_history"],
    follow_up=_another,
    hints=Hints(shows=["customer_name"], suggested_by=["customer_id"], read=_own_tickets),
)
def customer_lookup(job: Job[Whose]) -> Steps:
    """Shows one customer's account and tickets, or the person's own."""
    return show_customer(job)


def show_customer(job: Job[Any]) -> Steps:
    say = job.say
    whose = yield from whose_account(job)
    if not isinstance(whose, int):
        return whose
    history = yield from job.read(History, "customers.get_complete_history", customer_id=whose)
    lines = ticket_lines(job, history.tickets[:_MOST_TICKETS])
    if (more := len(history.tickets) - len(lines)) > 0:
        lines.append(say("words.more", count=more))
    tickets = say.bullets(say("accounts.tickets"), lines) if lines else say("accounts.no_tickets")
    return Finish(
        f"{customer_line(job, history.customer)}\n{tickets}",
        {"customer_id": whose, **in_view(history.tickets[:_MOST_TICKETS])},
    )


@define_job(
    examples=examples_of("list_customers"),
    slots=WhichCustomers,
    roles=["staff"],
    follow_up=_narrow_or_pick,
    for_model=False,
)
def list_customers(job: Job[WhichCustomers]) -> Steps:
    """Asks for a list of customers, perhaps by status or open tickets."""
    say, slots = job.say, job.slots
    found = yield from job.read(
        Customers,
        "customers.list_customers",
        account_status=slots.account_status,
        max_results=slots.max_results and max(1, min(slots.max_results, _MOST_CUSTOMERS)),
        with_open_tickets=slots.with_open_tickets,
    )
    if not found.customers:
        return Finish(say("accounts.none_listed"))
    shown = len(found.customers)
    heading = say(
        "accounts.listed" if shown == found.total else "accounts.first", count=shown, total=found.total
    )
    listed = job.progress.with_notes(customers=[each.customer_id for each in found.customers])
    # With several in view, "her" no longer means the last one shown alone.
    only = found.customers[0].customer_id if shown == 1 else None
    lines = (customer_line(job, each) for each in found.customers)
    return Finish(say.bullets(heading, lines), {"customer_id": only}, listed)
