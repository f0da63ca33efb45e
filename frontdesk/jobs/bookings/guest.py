"""Whom a booking is for: the person speaking, or a customer whom staff name."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from frontdesk.access.links import booking_link
from frontdesk.domain.calls import Outcome
from frontdesk.domain.contacts import same_contact
from frontdesk.domain.records.customers import Customer, Customers
from frontdesk.domain.records.rooms import NewBooking
from frontdesk.jobs.bookings.slots import BookingWanted
from frontdesk.jobs.customers.accounts import customer_line
from frontdesk.jobs.job import Ask, Job, UseTool

_MOST_SEARCHED, _MOST_NAMESAKES = 100, 8


@dataclass(frozen=True)
class Guest:
    args: dict[str, Any]
    """For the tool that books."""
    words: str = ""
    """How a proposal to staff names them."""


def guest(job: Job[BookingWanted], room_id: str) -> Generator[UseTool, Outcome, Guest | Ask]:
    say, slots, known = job.say, job.slots, job.known
    extras = {"people": slots.people, "note": slots.note}
    if job.caller.role == "customer":
        return Guest(extras | _language(job))
    given = {
        name: getattr(slots, name) or getattr(known, name) for name in ("customer_name", "email", "phone")
    }
    name, address = given["customer_name"], given["email"] or given["phone"]
    if not job.caller.is_staff:
        if job.business.bookings.require_contact and not (name and address):
            return Ask(say(f"rooms.ask_{'name' if address else 'address' if name else 'contact'}"), "contact")
        return Guest(extras | given | _language(job))
    accounts = yield from _accounts(job)
    if len(accounts) > 1:
        shown = accounts[:_MOST_NAMESAKES]
        lead = say.bullets(say("accounts.several_match"), (customer_line(job, each) for each in shown))
        again = job.progress.with_slots(choice=None, room_id=room_id, wishes=None)
        again = again.with_notes(customers=[each.customer_id for each in shown], rooms=[], places=[])
        return Ask(say("accounts.which_customer"), "customer_id", lead, again)
    if not accounts:
        if not name and slots.for_whom and slots.for_whom.istitle():
            name = given["customer_name"] = slots.for_whom
        return Guest(extras | given, say("rooms.no_account", name=name) if name else "")
    account = {"customer_id": accounts[0].customer_id, "customer_name": accounts[0].name}
    return Guest(extras | given | account, say("rooms.on_account", **account))


def link_words(job: Job[Any], booking: NewBooking) -> str:
    mailed = job.say("rooms.link_mailed", email=booking.email) if booking.link_mailed else ""
    if job.caller.role != "visitor" or not booking.link_key:
        return mailed
    return job.say.sentences(
        mailed, job.say("rooms.link", link=booking_link(job.public_url, booking.link_key))
    )


def _language(job: Job[Any]) -> dict[str, str]:
    """In which they will be told of changes."""
    return {} if job.say.language == job.business.language else {"language": job.say.language}


def _accounts(job: Job[BookingWanted]) -> Generator[UseTool, Outcome, list[Customer]]:
    """Those with that very name, or else with each of its words: "Tom" is not Tomasz."""
    slots = job.slots
    if customer_id := slots.customer_id or job.picked("customers"):
        return [(yield from job.read(Customer, "customers.fetch_customer", customer_id=int(customer_id)))]
    name = (slots.customer_name or slots.for_whom or "").casefold()
    if not (search := name or slots.email):
        return []
    found = yield from job.read(
        Customers, "customers.list_customers", search=search, max_results=_MOST_SEARCHED
    )
    fitting = [
        each
        for each in found.customers
        if set(name.split()) <= set(each.name.casefold().split())
        or (not name.isascii() and name in each.name)
        if not slots.email or same_contact(slots.email, each.email or "")
    ]
    fitting = [
        each for each in fitting if slots.phone and same_contact(slots.phone, each.phone or "")
    ] or fitting
    return [each for each in fitting if each.name.casefold() == name and " " in name] or fitting
