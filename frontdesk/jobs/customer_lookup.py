"""Shows one customer, or lists them."""

from frontdesk.domain.records.customers import Customers, History
from frontdesk.jobs import ticket_lists
from frontdesk.jobs.accounts import customer_line, in_view, ticket_lines, whose_account
from frontdesk.jobs.continuation import continued
from frontdesk.jobs.job import Finish, Job, JobType, Progress, Steps
from frontdesk.understanding.reader import Request

_MOST_TICKETS = 20
_MOST_CUSTOMERS = 100


def look_up(job: Job) -> Steps:
    say = job.say
    if job.progress.kind == ticket_lists.KIND:
        return (yield from ticket_lists.list_tickets(job))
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


def list_customers(job: Job) -> Steps:
    say, slots = job.say, job.slots
    if job.progress.kind == ticket_lists.KIND:
        return (yield from ticket_lists.list_tickets(job))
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


def _another(finished: Progress, request: Request) -> Progress:
    if finished.kind == ticket_lists.KIND:
        return ticket_lists.narrow_or_pick(finished, request)
    return continued(
        finished.with_slots(customer_id=None, customer_name=None, email=None, phone=None), request
    )


def _narrow_or_pick(finished: Progress, request: Request) -> Progress:
    if finished.kind == ticket_lists.KIND:
        return ticket_lists.narrow_or_pick(finished, request)
    picked = request.slots.choice or request.slots.customer_id
    return continued(finished.turned_to("customer_lookup") if picked else finished, request)


LOOK_UP = JobType(look_up, follow_up=_another)
LIST = JobType(list_customers, follow_up=_narrow_or_pick)
