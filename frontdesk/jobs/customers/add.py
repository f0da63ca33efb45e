"""Opens an account for someone, once staff confirm it."""

import re

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.customers import Customer, Customers
from frontdesk.jobs.customers.accounts import customer_line
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, ToolFailed, UseTool
from frontdesk.jobs.patterns import without
from frontdesk.jobs.slots import Contact
from frontdesk.understanding.reader import Hints

_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w.-]{0,250}\w", re.ASCII)
_PHONE = re.compile(r"\+?\(?\d[\d ().-]{3,30}\d")
_PAUSE = re.compile(r"[,;:，；：、。!！?？()（）<>\n]|\s-\s|\.$")
_MOST_ALIKE = 3


def _details(progress: Progress) -> dict[str, str]:
    """The name is what is left of the order, so it need not look like a usual one."""
    if progress.by_model or progress.notes.get("read"):
        return progress.slots
    text = progress.text
    email, phone = _EMAIL.search(text), _PHONE.search(text := _EMAIL.sub(",", text))
    text = without("new_customer_labels", without("new_customer_order", _PHONE.sub(",", text)))
    pieces = list(filter(None, map(str.strip, _PAUSE.split(text))))
    # Capitals, or else the grammar, tell the name from any chatter before it.
    found = progress.slots.get("customer_name", "").casefold()
    name = max(pieces, key=lambda each: (each.istitle(), found in each.casefold()), default="")
    details = {
        "customer_name": name.title() if name.islower() else name,
        "email": email and email[0],
        "phone": phone and phone[0],
    }
    return {slot: value for slot, value in details.items() if value}


def _amended(earlier: Progress, later: Progress) -> Progress:
    said = _details(later)
    if not later.by_model and earlier.asking != "customer_name":
        # Beside a proposal, other words are a name only if the grammar says so.
        said = later.slots | {slot: value for slot, value in said.items() if slot != "customer_name"}
    return earlier.with_slots(**{"customer_name": None} | _details(earlier) | said).with_notes(read=True)


@define_job(
    examples=examples_of("add_customer"),
    slots=Contact,
    roles=["staff"],
    writes=True,
    tools=["customers.add_customer"],
    hints=Hints(verbatim=True),
    amend=_amended,
)
def add_customer(job: Job[Contact]) -> Steps:
    """Opens an account for a new customer."""
    say, slots = job.say, Contact(**_details(job.progress))
    settled = job.progress.with_slots(**dict(slots)).with_notes(read=True)
    if not slots.customer_name:
        return Ask(say("accounts.ask_name"), "customer_name", "", settled)
    alike: dict[int, Customer] = {}
    for search in filter(None, [slots.customer_name, slots.phone]):
        listed = yield from job.read(
            Customers, "customers.list_customers", search=search[:200], max_results=_MOST_ALIKE
        )
        alike |= {each.customer_id: each for each in listed.customers}
    lines = [customer_line(job, each) for each in alike.values()]
    given = say("words.list_comma").join(filter(None, [slots.customer_name, slots.email, slots.phone]))
    step = UseTool(
        call=call_to(
            "customers.add_customer", name=slots.customer_name, email=slots.email, phone=slots.phone
        ),
        summary=say("accounts.add", details=given),
        lead=say.bullets(say("accounts.alike"), lines) if lines else "",
    )
    try:
        added = yield from job.use(Customer, step)
    except ToolFailed as failure:
        if (field := failure.facts.get("field")) not in ("email", "phone"):
            raise
        named = {"field": say.word("fields", field)}
        again = settled.with_slots(**{field: None})
        return Ask(say("accounts.ask_value", **named), field, say("accounts.bad_value", **named), again)
    return Finish(
        say("accounts.added", customer=customer_line(job, added)), {"customer_id": added.customer_id}
    )
