"""Export and erasure of one person, across the business's records and the desk's conversations."""

import asyncio
import re
from dataclasses import dataclass

import sqlalchemy as sa

from frontdesk.database.engine import Database
from frontdesk.database.scrubbing import scrub
from frontdesk.domain.business import Business
from frontdesk.domain.caller import OWNER, Caller
from frontdesk.domain.clock import Clock
from frontdesk.domain.errors import Conflict, Invalid, Missing
from frontdesk.domain.text import storable
from frontdesk.mcp_servers.work import Work
from frontdesk.privacy import conversations as erasure
from frontdesk.privacy import records as personal
from frontdesk.privacy.interface import Erasure, Holdings, Match
from frontdesk.privacy.mentions import Traces, require_contact

_PERSON = re.compile(r"customer:[1-9][0-9]{0,9}|(visitor|contact):.+")
_LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class _Found:
    keys: list[str]
    records: personal.Records
    traces: Traces
    threads: list[str]
    staff_threads: list[str]


@dataclass(frozen=True)
class People:
    """A person is named `customer:2`, `visitor:<id>` or `contact:<e-mail address or phone number>`."""

    database: Database
    business: Business
    clock: Clock

    async def find(self, contact: str) -> list[Match]:
        return await self.database.read(_matches, {require_contact(storable(contact))})

    async def export(self, person: str) -> Holdings:
        return await self.database.read(self._export, storable(person))

    async def erase(self, person: str) -> Erasure:
        erased = await self.database.write(self._erase, storable(person))
        scrubbed = await asyncio.to_thread(scrub, self.database, rewrite=True)
        return await self.database.read(_account_of, erased, scrubbed)

    def _export(self, connection: sa.Connection, person: str) -> Holdings:
        found = _gather(connection, person, *_named(connection, person))
        records = personal.written_out(Work(connection, OWNER, self.business, self.clock()), found.records)
        return Holdings(
            people=found.keys,
            records=records | erasure.noted(connection, found.keys),
            threads=[erasure.whole_thread(connection, thread_id) for thread_id in found.threads],
            staff_threads=found.staff_threads,
        )

    def _erase(self, connection: sa.Connection, person: str) -> _Found:
        people, contacts = _named(connection, person)
        erasure.hold_conversations(connection, [each.key for each in people])
        personal.hold_accounts(connection, people)
        found = _gather(connection, person, people, contacts)
        erasure.erase_threads(connection, [*found.threads, *found.staff_threads], self.clock())
        erasure.forget(connection, people, found.traces)
        personal.erase(connection, found.records)
        return found


def _account_of(connection: sa.Connection, erased: _Found, scrubbed: bool) -> Erasure:
    """Looking for what is left is slow, so it waits until others can write again."""
    return Erasure(
        people=erased.keys,
        records={table.name: len(rows) for table, rows in erased.records.rows.items()},
        threads=len(erased.threads),
        staff_threads=len(erased.staff_threads),
        same_contact=[each.person for each in _matches(connection, erased.records.account_contacts)],
        same_name=personal.bearing(connection, erased.records.names),
        scrubbed=scrubbed,
    )


def _gather(connection: sa.Connection, person: str, people: list[Caller], contacts: set[str]) -> _Found:
    keys, records = [each.key for each in people], personal.gather(connection, people, contacts)
    traces = records.traces(contacts)
    own, staffs = erasure.own_threads(connection, keys), erasure.staff_threads(connection, traces)
    if not (records.rows or own or staffs or erasure.noted(connection, keys)):
        raise _unknown(person)
    return _Found(keys, records, traces, own, staffs)


def _named(connection: sa.Connection, person: str) -> tuple[list[Caller], set[str]]:
    """Who is meant, and by which contact details."""
    if not _PERSON.fullmatch(person):
        raise Invalid(
            f'"{person}" is no person; write customer:2, visitor:ID or contact:EMAIL.', "bad_person"
        )
    kind, _, value = person.partition(":")
    if kind == "customer" and int(value) > _LARGEST_ID:
        raise _unknown(person)
    if kind == "contact":
        contacts = {require_contact(value)}
        people = [Caller.from_key(each.person) for each in _matches(connection, contacts)]
        if len(accounts := [each.key for each in people if each.role == "customer"]) > 1:
            raise Conflict(f"{' and '.join(accounts)} share {value}. Name one at a time.", "shared_contact")
        return people, contacts
    if kind == "visitor" and (owner := erasure.owner_of(connection, value)):
        if not owner.startswith("visitor:"):
            raise Invalid(f"Thread {value} is not a visitor's; it belongs to {owner}.", "bad_person")
        person = owner
    return [Caller.from_key(person)], set()


def _matches(connection: sa.Connection, contacts: set[str]) -> list[Match]:
    if not contacts:
        return []
    matches = personal.with_contact(connection, contacts)
    typists = erasure.visitors_who_typed(connection, Traces(contacts))
    known = {each.person for each in matches}
    return matches + [Match(person=key, name=None) for key in typists if key not in known]


def _unknown(person: str) -> Missing:
    return Missing(f"Nothing is held on {person}. Check it, or search by contact.", "unknown_person")
