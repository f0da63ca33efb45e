"""Export and erasure of one person, across the business's records and the desk's conversations."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations
from typing import Any

import sqlalchemy as sa

from frontdesk.access.links import without_link_keys
from frontdesk.database.engine import Database
from frontdesk.database.scrubbing import scrub
from frontdesk.domain.business import Business
from frontdesk.domain.caller import OWNER, Caller
from frontdesk.domain.clock import Clock
from frontdesk.domain.contacts import is_email, is_phone
from frontdesk.domain.errors import Conflict, Invalid, Missing
from frontdesk.domain.text import storable
from frontdesk.mcp_servers.work import Work
from frontdesk.privacy import conversations, records, tombstones
from frontdesk.privacy.identities import RECORDS, Identity, identities, introductions
from frontdesk.privacy.interface import Erasure, Holdings, Match
from frontdesk.privacy.mentions import Mentions
from frontdesk.privacy.search import Search

_PERSON = re.compile(rf"customer:[1-9][0-9]{{0,9}}|(visitor|contact|{'|'.join(RECORDS)}):.+")
_LARGEST_ID = 2**31 - 1


@dataclass(frozen=True)
class Found:
    """All that is held on one person."""

    callers: list[Caller]
    named: list[str]
    """The records on which staff, or somebody else, named them."""
    records: records.Records
    names: set[str]
    sole_contacts: set[str]
    """Those that nobody else has."""
    sharers: list[str]
    mentions: Mentions
    threads: list[str]
    staff_threads: list[str]
    others_threads: list[str]
    staff_notes: dict[sa.Table, list[Any]]

    @property
    def keys(self) -> list[str]:
        return [each.key for each in self.callers]


@dataclass(frozen=True)
class People:
    """A person is named as `customer:2`, `visitor:ID`, `contact:EMAIL_OR_PHONE` or `booking:REFERENCE`."""

    database: Database
    business: Business
    clock: Clock
    erase_from_copies: Callable[[Database, datetime], bool] = lambda database, now: True
    """Whether the backups within reach were cleared too."""

    async def find(self, contact: str) -> list[Match]:
        def holders(connection: sa.Connection) -> list[Identity]:
            search = Search(connection)
            return _holders(search, list(identities(search)), storable(contact))

        return _matches(await self.database.read(holders))

    async def export(self, person: str) -> Holdings:
        return await self.database.read(self._export, storable(person))

    async def erase(self, person: str) -> Erasure:
        person, memory = storable(person), dict[Any, Any]()
        # The slow search is made while others can still write. The erasure repeats it only for what changed.
        await self.database.read(lambda connection: gather(Search(connection, memory), person))
        erased = await self.database.write(lambda connection: self._erase(Search(connection, memory), person))
        scrubbed = await asyncio.to_thread(scrub, self.database, rewrite=True)
        scrubbed &= await asyncio.to_thread(self.erase_from_copies, self.database, self.clock())
        return Erasure(
            people=erased.keys,
            records={table.name: len(rows) for table, rows in erased.records.rows.items()},
            threads=len(erased.threads),
            staff_threads=len(erased.staff_threads),
            other_threads=len(erased.others_threads),
            same_contact=erased.sharers,
            # Looking for what is left is slow, so it waits until others can write again.
            same_name=await self.database.read(records.bearing, erased.names),
            scrubbed=scrubbed,
        )

    def _export(self, connection: sa.Connection, person: str) -> Holdings:
        found = gather(Search(connection), person)
        held = records.written_out(Work(connection, OWNER, self.business, self.clock()), found.records)
        return Holdings(
            people=found.keys,
            records=without_link_keys(held | conversations.noted(connection, found.keys)),
            threads=[
                without_link_keys(conversations.whole_thread(connection, each)) for each in found.threads
            ],
            staff_threads=found.staff_threads,
        )

    def _erase(self, search: Search, person: str) -> Found:
        conversations.hold_conversations(connection := search.connection)
        found = gather(search, person, to_erase=True)
        conversations.refuse_if_running(connection, [*found.threads, *found.others_threads])
        erase(search, found, self.clock())
        return found


def gather(search: Search, person: str, *, to_erase: bool = False) -> Found:
    connection, everyone = search.connection, list(identities(search))
    keys, theirs = _named(search, everyone, person)
    callers = [Caller.from_key(key) for key in keys]
    if to_erase:
        records.hold_accounts(connection, callers)
    named = {each.record for each in theirs if each.record and each.owner not in keys}
    others = [each for each in everyone if each.owner not in keys and each.record not in named]
    given = _pooled(theirs)
    sharers = list(filter(given.shares_contact_with, others))
    shared = _pooled(sharers)
    sole = {each for each in given.contacts if not shared.shares_contact_with(Identity(None, (each,)))}
    contacts = Mentions(sole)
    mentioning = records.mentioning(search, contacts)
    held = records.gather(connection, callers, named, mentioning, contacts)
    names = {each.name for each in theirs if each.name}
    namesakes = {each.name for each in others if each.is_account}
    mentions = Mentions(sole, names - namesakes, held.words, held.ids)
    found = Found(
        callers=callers,
        named=sorted(named),
        records=held,
        names=names,
        sole_contacts=sole,
        sharers=[each.person for each in _matches(sharers)],
        mentions=mentions,
        threads=conversations.own_threads(connection, keys),
        staff_threads=conversations.staff_threads(search, mentions),
        others_threads=conversations.others_threads(search, keys, contacts),
        staff_notes=conversations.staff_notes(search, mentions),
    )
    in_threads = found.threads or found.staff_threads or found.others_threads
    if not (held.rows or in_threads or conversations.noted(connection, keys) or mentioning.rows):
        raise _unknown(person)
    return found


def erase(search: Search, found: Found, now: datetime) -> None:
    connection = search.connection
    contacts, details = Mentions(found.sole_contacts), Mentions(found.sole_contacts, found.names)

    def blank(value: Any) -> Any:
        """Away from their contact details, the name may be a namesake's."""
        return details.blanked(value) if contacts(value) else value

    conversations.erase_threads(connection, found.threads, now)
    for thread_id in found.staff_threads:
        conversations.redact_thread(connection, thread_id, found.mentions, now)
    for thread_id in found.others_threads:
        conversations.blank_thread(connection, thread_id, details)
    conversations.forget(connection, found.callers, found.staff_notes)
    records.erase(connection, found.records)
    # Searched again, since withdrawing an approval tells webhooks of it.
    records.blank(connection, records.mentioning(search, contacts), blank)
    tombstones.erect(connection, [*found.keys, *found.named], found.records.naming, found.sole_contacts, now)


def _named(search: Search, everyone: list[Identity], person: str) -> tuple[list[str], list[Identity]]:
    """The customer and the visitors who are meant, and each place where they gave their details."""
    if not _PERSON.fullmatch(person):
        raise Invalid(
            f'"{person}" is no person; write customer:2, visitor:ID, contact:EMAIL or booking:REFERENCE.',
            "bad_person",
        )
    kind, _, value = person.partition(":")
    if kind == "customer" and int(value) > _LARGEST_ID:
        raise _unknown(person)
    if kind == "visitor" and (owner := conversations.owner_of(search.connection, value)):
        if not owner.startswith("visitor:"):
            raise Invalid(f"Thread {value} is not a visitor's; it belongs to {owner}.", "bad_person")
        person = owner
    if kind == "contact":
        theirs = _holders(search, everyone, value)
        if any(one.differs_from(other) for one, other in combinations(_distinct(theirs), 2)):
            listed = "; ".join(f"{each.person} ({each.name or 'no name'})" for each in _matches(theirs))
            raise Conflict(f"Different people go with {value}: {listed}. Name one of them.", "shared_contact")
        keys = list(dict.fromkeys(each.owner for each in theirs if each.owner))
        theirs.append(Identity(None, (value.strip(),)))
    elif kind in RECORDS:
        keys, theirs = [], [each for each in everyone if each.record == person]
    else:
        keys, theirs = [person], [each for each in everyone if each.owner == person]
    # Nobody has checked a visitor's details, so they lead to nothing that the visitor did not make.
    sure = [each for each in theirs if each.is_account or (kind != "visitor" and each.record)]
    sure, pool = _distinct(sure), _pooled(sure)
    entered = [each for each in everyone if not each.owner and each.shares_contact_with(pool)]
    return keys, theirs + [each for each in entered if not any(map(each.differs_from, sure))]


def _holders(search: Search, everyone: list[Identity], contact: str) -> list[Identity]:
    """Where the contact was given, and all else that the same visitors gave."""
    if not (is_email(contact := contact.strip()) or is_phone(contact)):
        raise Invalid(f'"{contact}" is neither an e-mail address nor a phone number.', "bad_contact")
    holders = [
        *filter(Identity(None, (contact,)).shares_contact_with, everyone),
        *introductions(search, contact),
    ]
    owners = {each.owner for each in holders if each.owner}
    return list(dict.fromkeys([*holders, *(each for each in everyone if each.owner in owners)]))


def _pooled(found: list[Identity]) -> Identity:
    return Identity(None, tuple({contact for each in found for contact in each.contacts}))


def _distinct(found: list[Identity]) -> list[Identity]:
    return list({(each.owner, each.name, each.contacts): each for each in found}.values())


def _matches(found: list[Identity]) -> list[Match]:
    """A visitor who named several people is listed with each of those records."""
    names: dict[str, str | None] = {}
    by_owner = defaultdict(list)
    for each in _distinct(found):
        by_owner[each.owner].append(each)
    for each in found:
        is_mixed = each.owner and any(map(each.differs_from, by_owner[each.owner]))
        names[each.person] = names.get(each.person) or (None if is_mixed else each.name)
        if is_mixed and each.record:
            names[each.record] = each.name
    return [Match(person=person, name=name) for person, name in names.items()]


def _unknown(person: str) -> Missing:
    return Missing(f"Nothing is held on {person}. Check it, or search by contact.", "unknown_person")
