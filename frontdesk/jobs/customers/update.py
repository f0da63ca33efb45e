"""Changes the details of an account."""

from typing import Annotated

from pydantic import WithJsonSchema

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.customers import Customer
from frontdesk.jobs.customers.accounts import Whose, whose_account
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, ToolFailed, UseTool
from frontdesk.jobs.slots import Unlisted, amended
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.reader import Hints
from frontdesk.understanding.slots.finding import SLOTS

_FIELDS = ("name", "email", "phone", "account_status")
_NEW_VALUES = {
    "type": "object",
    "description": "The new values",
    "properties": {name: {"type": "string"} for name in _FIELDS}
    | {"account_status": {"type": "string", "enum": ["active", "disabled"]}},
}


class AccountChange(Whose, frozen=True):
    updates: Annotated[dict[str, str] | None, WithJsonSchema(_NEW_VALUES)] = None
    field: Unlisted[str] = None
    """The detail that they want to change, when they give no new value for it; `other` for a password."""


def _amended(earlier: Progress, later: Progress) -> Progress:
    """Beside a change that waits, a bare address or number is its new value."""
    changing, said = AccountChange.of(earlier).updates or {}, AccountChange.of(later)
    if earlier.asking == "approval" and not said.updates:
        again = {
            field: later.slots[field]
            for field in ("email", "phone")
            if field in later.slots and field in changing
        }
        later = later.with_slots(updates=again or None)
    return amended(earlier, later)


def _same_details(waiting: Progress, later: Progress) -> bool:
    """Two waiting changes to one detail could be approved in the wrong order."""
    before, said = AccountChange.of(waiting), AccountChange.of(later)
    same_person = said.customer_id in (None, before.customer_id) and not said.customer_name
    return same_person and bool(set(before.updates or ()) & set(said.updates or ()))


@define_job(
    examples=examples_of("update_customer"),
    slots=AccountChange,
    writes=True,
    tools=["customers.modify_customer"],
    amend=_amended,
    follow_up=_amended,
    corrects=_same_details,
    hints=Hints(about="change", suggested_by=["email", "phone"]),
)
def update_customer(job: Job[AccountChange]) -> Steps:
    """Changes the name, e-mail address, phone number or status of an account."""
    say, slots = job.say, job.slots
    if job.caller.role == "visitor" and slots.customer_name and not (slots.updates or slots.field):
        return Finish(say("accounts.noted_name", name=slots.customer_name))
    is_anothers = not job.progress.by_model and SLOTS.finds(
        "anothers_detail", Message(job.progress.text).folded
    )
    if job.caller.role == "customer" and is_anothers:
        return Finish(say("accounts.only_your_own"))
    whose = yield from whose_account(job)
    if not isinstance(whose, int):
        return whose
    customer = yield from job.read(Customer, "customers.fetch_customer", customer_id=whose)
    settled = job.progress.with_slots(customer_id=whose)
    wanted = slots.updates or _new_contact(job, customer)
    if not wanted:
        if slots.field == "other":
            words = settled.notes.get("said") or settled.text
            ticket = settled.turned_to("support_request").model_copy(update={"text": words})
            return Finish(
                say("accounts.cannot_change"), progress=ticket, offer=job.tell("accounts.offer_ticket")
            )
        if slots.field in _FIELDS:
            return Ask(
                say("accounts.ask_value", field=say.word("fields", slots.field)), slots.field, "", settled
            )
        return Ask(say("accounts.ask_field"), "field", "", settled)
    updates = {field: value for field, value in wanted.items() if getattr(customer, field, None) != value}
    if not updates:
        return Finish(say("accounts.no_change"), {"customer_id": whose})
    who = {"name": customer.name, "customer_id": whose}
    step = UseTool(
        call=call_to("customers.modify_customer", customer_id=whose, updates=updates),
        summary=say("accounts.change", **who, changes=_changes(job, updates)),
    )
    try:
        changed = yield from job.use(Customer, step)
    except ToolFailed as failure:
        field = failure.facts.get("field", "").removeprefix("updates.")
        if field not in _FIELDS:
            raise
        named = {"field": say.word("fields", field)}
        rest = {other: value for other, value in updates.items() if other != field}
        again = settled.with_slots(updates=rest or None, field=field, email=None, phone=None)
        return Ask(say("accounts.ask_value", **named), field, say("accounts.bad_value", **named), again)
    # An approver may have edited the values, so the reply is made from the account as it now is.
    made = {field: getattr(changed, field) for field in job.progress.outcomes[-1].args["updates"]}
    text = say("accounts.changed", **who, changes=_changes(job, made))
    return Finish(
        text, {"customer_id": whose}, settled.with_slots(updates=None, field=None, email=None, phone=None)
    )


def _new_contact(job: Job[AccountChange], customer: Customer) -> dict[str, str]:
    """In a request for a change, an address that the account does not have is the change."""
    slots = job.slots
    if job.caller.is_staff and not (slots.customer_id or slots.customer_name):
        return {}  # It said whose account is meant.
    given = {"email": slots.email, "phone": slots.phone}
    return {
        field: value
        for field, value in given.items()
        if value and slots.field in (None, field) and value != getattr(customer, field)
    }


def _changes(job: Job[AccountChange], updates: dict[str, str]) -> str:
    say = job.say
    return say.series(
        say(
            "accounts.field_to",
            field=say.word("fields", field),
            value=say.word("statuses", value) if field == "account_status" else value,
        )
        for field, value in updates.items()
    )
