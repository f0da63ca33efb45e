"""Keyed digests of who was erased, so that an old file or backup cannot bring them back."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.access.keys import keyed_digest, signing_secret
from frontdesk.database.inserting import insert_or_replace
from frontdesk.database.tables.access import tombstones
from frontdesk.domain.contacts import national_digits
from frontdesk.privacy.identities import Identity
from frontdesk.privacy.mentions import TELLING_BYTES

_ANY_NAME, _NO_NAME, _PERSON = "*", "", "person"
_LAST_DIGITS = 8
"""Of a number, so that the digest is the same with and without its country's code."""

Row = Mapping[str, Any]
Fact = tuple[str, str]


@dataclass(frozen=True)
class Tombstones:
    secret: str
    erased_at: dict[str, datetime]

    @classmethod
    def load(cls, connection: sa.Connection) -> "Tombstones":
        stored = {row.digest: row.erased_at for row in connection.execute(sa.select(tombstones))}
        return cls(signing_secret(connection) if stored else "", stored)

    def name(self, person: str) -> bool:
        return keyed_digest(self.secret, _PERSON, person) in self.erased_at

    def cover(self, row: Row) -> bool:
        """Whether a file's row is an erased person's. One dated after the erasure is a new visit."""
        if not self.erased_at:
            return False
        name, made_at = _folded(Identity.of(row).name), row.get("created_at")
        # The same words on a living customer's account are that customer's own.
        facts = [each for each in _facts(row) if each[0] != "words" or not row.get("customer_id")]
        digests = (keyed_digest(self.secret, *fact, whose) for fact in facts for whose in (name, _ANY_NAME))
        erasures = filter(None, map(self.erased_at.get, digests))
        return any(made_at is None or made_at <= erased_at for erased_at in erasures)


def erect(
    connection: sa.Connection,
    people: Iterable[str],
    rows: Collection[Row],
    sole: Iterable[str],
    now: datetime,
) -> None:
    """`sole` are the contacts that nobody else has. Any other fact counts only beside their name."""
    names = {_folded(name) for row in rows if (name := Identity.of(row).name)}
    facts = {fact for row in rows for fact in _facts(row)}
    marks: set[tuple[str, ...]] = {(_PERSON, person) for person in people}
    marks |= {(*fact, name) for fact in facts for name in names}
    for kind, value in {*map(_contact, sole), *(each for each in facts if each[0] in ("id", "words"))}:
        if kind in ("email", "id"):
            marks.add((kind, value, _ANY_NAME))
        elif kind == "phone" or len(value.encode()) >= TELLING_BYTES:
            marks.add((kind, value, _NO_NAME))
    secret = signing_secret(connection)
    if stones := [{"digest": keyed_digest(secret, *mark), "erased_at": now} for mark in marks]:
        connection.execute(insert_or_replace(connection.dialect.name, tombstones), stones)


def _facts(row: Row) -> list[Fact]:
    facts = [*map(_contact, Identity.of(row).contacts)]
    if row.get("external_id"):
        facts.append(("id", row["external_id"]))
    if said := row.get("feedback") or row.get("issue_description"):
        facts.append(("words", _folded(said)))
    return facts or [("nothing", "")]


def _contact(contact: str) -> Fact:
    return (
        ("email", contact.lower()) if "@" in contact else ("phone", national_digits(contact)[-_LAST_DIGITS:])
    )


def _folded(text: str | None) -> str:
    return "".join((text or "").casefold().split())
