"""Who has an e-mail address or a phone number. Only one that was given as one's own identifies someone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from frontdesk.database.rows import each_row
from frontdesk.database.tables.conversations import approvals, messages, threads
from frontdesk.database.tables.customers import customers, tickets
from frontdesk.database.tables.feedback import feedback
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.contacts import is_email, is_phone, same_contact
from frontdesk.mcp_servers.feedback.entries import ANONYMOUS
from frontdesk.privacy.mentions import contact_pattern
from frontdesk.understanding.slots.contacts import is_given_as_own

RECORDS = {"booking": bookings, "ticket": tickets, "feedback": feedback}
"""What a guest with no account can be named on."""

_CONTACT = re.compile(r"[\w.+'-]+@[\w.-]*\w|\+?\(?\d[\d ().-]{3,}\d")


@dataclass(frozen=True)
class Identity:
    """A name and contact details that were given together."""

    name: str | None
    contacts: tuple[str, ...]
    owner: str | None = None
    """The customer or visitor who gave them. None if staff entered them."""
    record: str | None = None
    """Where they stand, such as `booking:BK-7QF2MX`."""

    @classmethod
    def of(cls, row: Mapping[str, Any], owner: str | None = None, record: str | None = None) -> "Identity":
        # A ticket's contact is a name, an address and a number, in one text.
        listed = str(row.get("contact") or "")
        given = [str(row.get("email") or ""), str(row.get("phone") or ""), listed]
        found = _CONTACT.findall(", ".join(given))
        names = [row.get("name"), row.get("customer_name"), re.split("[,，<]", listed)[0].strip()]
        name = next(
            (each for each in names if each and each != ANONYMOUS and not _CONTACT.search(each)), None
        )
        return cls(name, tuple(each for each in found if is_email(each) or is_phone(each)), owner, record)

    @property
    def person(self) -> str:
        return self.owner or self.record or ""

    @property
    def is_account(self) -> bool:
        return self.person.startswith("customer:")

    def has(self, *contacts: str) -> bool:
        return any(same_contact(own, each) for own in self.contacts for each in contacts)

    def differs_from(self, other: "Identity") -> bool:
        if self.is_account and other.is_account:
            return self.owner != other.owner
        ours, theirs = (set((each.name or "").casefold().split()) for each in (self, other))
        if ours and ours == theirs:
            return False
        # "Ann" may be "Ann Lee", unless each has an address of her own.
        if not (ours <= theirs or theirs <= ours):
            return True
        emails = [{each.lower() for each in one.contacts if "@" in each} for one in (self, other)]
        return all(emails) and emails[0].isdisjoint(emails[1])


def identities(connection: sa.Connection) -> Iterator[Identity]:
    """Of each account, each record that is on none, and each request that a visitor has waiting."""
    for row in each_row(connection, sa.select(customers)):
        yield Identity.of(row, f"customer:{row['id']}")
    for kind, table in RECORDS.items():
        loose = table.c.customer_id.is_(None), ~table.c.made_by.startswith("customer:")
        for row in each_row(connection, sa.select(table).where(*loose)):
            visitor = row["made_by"] if row["made_by"].startswith("visitor:") else None
            yield Identity.of(row, visitor, f"{kind}:{row['id']}")
    waiting = approvals.c.status == "pending", approvals.c.requester.startswith("visitor:")
    asked = sa.select(approvals.c.args, approvals.c.requester).where(*waiting)
    for row in each_row(connection, asked.where(approvals.c.server.in_(["rooms", "customers"]))):
        yield Identity.of(row["args"], row["requester"])


def introductions(connection: sa.Connection, contact: str) -> Iterator[Identity]:
    """Of the visitors who typed it as theirs, as in "you can reach me at …"."""
    pattern = re.compile(contact_pattern(contact), re.IGNORECASE)
    typed = sa.select(threads.c.owner, messages.c.content).join_from(messages, threads)
    typed = typed.where(messages.c.role == "user", threads.c.owner.startswith("visitor:"))
    for row in each_row(connection, typed):
        text = row["content"]
        if any(is_given_as_own(text[: at.start()], text[at.end() :]) for at in pattern.finditer(text)):
            yield Identity(None, (contact,), row["owner"])
