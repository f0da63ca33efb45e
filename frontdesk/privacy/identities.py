"""Who has an e-mail address or a phone number. Only one that was given as one's own identifies someone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import sqlalchemy as sa
from phonenumbers import normalize_digits_only

from frontdesk.database.rows import each_row
from frontdesk.database.tables.conversations import approvals, messages, threads
from frontdesk.database.tables.customers import customers, tickets
from frontdesk.database.tables.feedback import feedback
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.contacts import is_email, is_phone, same_contact
from frontdesk.mcp_servers.feedback.entries import ANONYMOUS
from frontdesk.privacy.mentions import contact_pattern
from frontdesk.privacy.search import Row, Search
from frontdesk.understanding.slots.contacts import is_given_as_own

RECORDS = {"booking": bookings, "ticket": tickets, "feedback": feedback}
"""What a guest with no account can be named on."""

_ENDING_DIGITS = 4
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

    def shares_contact_with(self, other: "Identity") -> bool:
        """Numbers are slow to compare, so most are ruled out by how they end."""
        return not self._endings.isdisjoint(other._endings) and any(
            same_contact(own, each) for own in self.contacts for each in other.contacts
        )

    @cached_property
    def _endings(self) -> set[str]:
        return set(map(_ending, self.contacts))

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


def identities(search: Search) -> Iterator[Identity]:
    """Of each account, each record that is on none, and each request that a visitor has waiting."""
    yield from search.each(customers, sa.true(), _on_account, _on_account)
    for kind, table in RECORDS.items():
        loose = table.c.customer_id.is_(None) & ~table.c.made_by.startswith("customer:")
        yield from search.each(table, loose, partial(_on_record, kind), _on_record)
    waiting = approvals.c.status == "pending", approvals.c.requester.startswith("visitor:")
    asked = sa.select(approvals.c.args, approvals.c.requester).where(*waiting)
    for row in each_row(search.connection, asked.where(approvals.c.server.in_(["rooms", "customers"]))):
        yield Identity.of(row["args"], row["requester"])


def introductions(search: Search, contact: str) -> Iterator[Identity]:
    """Of the visitors who typed it as theirs, as in "you can reach me at …"."""
    pattern = re.compile(contact_pattern(contact), re.IGNORECASE)

    def introduced_in(row: Row) -> str | None:
        text = row["content"]
        is_own = any(is_given_as_own(text[: at.start()], text[at.end() :]) for at in pattern.finditer(text))
        return row["thread_id"] if is_own else None

    for thread_id in search.each(messages, messages.c.role == "user", introduced_in, pattern):
        owner = search.connection.scalar(sa.select(threads.c.owner).filter_by(id=thread_id))
        if owner and owner.startswith("visitor:"):
            yield Identity(None, (contact,), owner)


def _on_account(row: Row) -> Identity:
    return Identity.of(row, f"customer:{row['id']}")


def _on_record(kind: str, row: Row) -> Identity:
    visitor = row["made_by"] if row["made_by"].startswith("visitor:") else None
    return Identity.of(row, visitor, f"{kind}:{row['id']}")


def _ending(contact: str) -> str:
    return contact.lower() if "@" in contact else normalize_digits_only(contact)[-_ENDING_DIGITS:]
