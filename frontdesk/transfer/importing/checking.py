"""Checks a file's records against each other, and against those that are here already.

Each row and record has a few marks, the surest first. A record answers for one row only, so two equal rows
count twice, and a file that has grown adds just what is new.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from frontdesk.database.rows import each_row
from frontdesk.database.tables.customers import customers
from frontdesk.database.tables.imports import deleted_feedback, imported_customers
from frontdesk.privacy.tombstones import Tombstones
from frontdesk.transfer.importing.fields import FIELDS
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.rows import Spool
from frontdesk.transfer.importing.storing import DISTINCTIVE, KINDS, Marks, mark
from frontdesk.transfer.importing.values import Record
from frontdesk.transfer.importing.vocabulary import listed, plain, squeezed
from frontdesk.transfer.interface import Choice, ImportKind

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE held (mark TEXT, record INTEGER, PRIMARY KEY (mark, record)) WITHOUT ROWID;
    CREATE TABLE marks (level INTEGER, row INTEGER, mark TEXT, PRIMARY KEY (level, row)) WITHOUT ROWID;
    CREATE TABLE pairs (row INTEGER PRIMARY KEY, record INTEGER UNIQUE, level INTEGER);
    CREATE TABLE origins (record INTEGER PRIMARY KEY, import INTEGER);
    CREATE TABLE seen (field TEXT, value TEXT, line INTEGER, PRIMARY KEY (field, value)) WITHOUT ROWID;
    CREATE TABLE accounts (key TEXT, id INTEGER, name TEXT, email TEXT);
    CREATE INDEX accounts_by_key ON accounts (key, id);
"""
_KEPT_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
"""A longer one would leave the table too few to give out."""


class Account(NamedTuple):
    id: int
    name: str
    email: str | None


class Ledger:
    """Pairs rows with records, in a throw-away database on disk."""

    def __init__(self) -> None:
        self._store = sqlite3.connect("")
        self._store.executescript(_SCHEMA)

    def close(self) -> None:
        self._store.close()

    def hold(self, record: int, marks: Iterable[str | None], import_id: int | None) -> None:
        self._store.execute("INSERT OR IGNORE INTO origins VALUES (?, ?)", (record, import_id or 0))
        self._store.executemany(
            "INSERT OR IGNORE INTO held VALUES (?, ?)", [(each, record) for each in set(marks) if each]
        )

    def offer(self, row: int, marks: Marks) -> None:
        given = [(level, row, mark) for level, mark in enumerate(marks) if mark]
        self._store.executemany("INSERT INTO marks VALUES (?, ?, ?)", given)

    def pair(self) -> None:
        run = self._store.execute
        for level, row, offered in run(
            "SELECT level, row, mark FROM marks WHERE mark IN (SELECT mark FROM held) ORDER BY level, row"
        ):
            while self.record_of(row) is None:
                if not (held := run("SELECT record FROM held WHERE mark = ? LIMIT 1", (offered,)).fetchone()):
                    break
                run("DELETE FROM held WHERE mark = ? AND record = ?", (offered, *held))
                run("INSERT OR IGNORE INTO pairs VALUES (?, ?, ?)", (row, *held, level))

    def record_of(self, row: int) -> int | None:
        found = self._store.execute("SELECT record FROM pairs WHERE row = ?", (row,)).fetchone()
        return found[0] if found else None

    def loosely_paired(self) -> set[int]:
        """Rows that merely equal a record: the file is not the one that brought it, nor that one grown."""
        query = """
            SELECT row FROM pairs JOIN origins USING (record) WHERE level > 0
            AND import IN (SELECT import FROM origins WHERE record NOT IN (SELECT record FROM pairs))
        """
        return {row for (row,) in self._store.execute(query)}

    def seen_before(self, field: str, value: str, line: int) -> int | None:
        """The line that had this value first, if this one is not it."""
        if self._store.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", (field, value, line)).rowcount:
            return None
        query = "SELECT line FROM seen WHERE field = ? AND value = ?"
        return int(self._store.execute(query, (field, value)).fetchone()[0])

    def list_account(self, keys: Iterable[str], account: Account) -> None:
        self._store.executemany("INSERT INTO accounts VALUES (?, ?, ?, ?)", [(key, *account) for key in keys])

    def accounts(self, key: str) -> list[Account]:
        """The newest first."""
        query = "SELECT DISTINCT id, name, email FROM accounts WHERE key = ? ORDER BY id DESC LIMIT 20"
        return [Account(*each) for each in self._store.execute(query, (key,))]


def list_accounts(connection: sa.Connection, ledger: Ledger) -> None:
    query = sa.select(customers, imported_customers.c.source_id).outerjoin(imported_customers)
    for row in connection.execute(query.execution_options(yield_per=1000)):
        keys = {
            "source": row.source_id,
            "external": row.external_id,
            "id": row.id,
            "email": (row.email or "").lower(),
            "name": squeezed(row.name),
        }
        ledger.list_account(
            (f"{name}:{key}" for name, key in keys.items() if key), Account(row.id, row.name, row.email)
        )


def find_account(ledger: Ledger, number: str | None, name: str | None, email: str | None) -> int | None:
    """`number` may be from an imported list of customers, so a name or an address has to agree with it."""
    email = email and email.lower()
    for way in ("source", "external", "id") if number else ():
        for account in ledger.accounts(f"{way}:{number}"):
            if (
                not (name or email)
                or (email and email == (account.email or "").lower())
                or _agree(name, account.name)
            ):
                return account.id
    found = ledger.accounts(f"email:{email}") if email else []
    # A family or an office may share an address.
    if len(found) > 1 or (name and ledger.accounts(f"name:{squeezed(name)}")):
        found = [each for each in found if _may_be(name, each)]
    return found[0].id if len(found) == 1 else None


def _agree(given: str | None, name: str) -> bool:
    words = set(plain(given or "").split())
    return given == name or (bool(words) and words <= set(plain(name).split()))


def _may_be(name: str | None, account: Account) -> bool:
    """For someone with the account's address. An account opened by e-mail is named after that."""
    if not name or account.name == (account.email or "").partition("@")[0]:
        return True
    return (
        squeezed(name) == squeezed(account.name) or _agree(name, account.name) or _agree(account.name, name)
    )


@dataclass(frozen=True)
class Checker:
    kind: ImportKind
    ledger: Ledger
    remarks: Remarks
    now: datetime
    is_export: bool

    def completed(self, record: Record, place: Place) -> Record | None:
        """None for a row that is skipped or bad."""
        if self.kind == "customers" and "name" not in record and {"email", "phone"} & record.keys():
            # As when somebody signs in by e-mail for the first time.
            record["name"] = record.get("email", "").partition("@")[0] or record["phone"]
            record["is_unnamed"] = True
            self.remarks.tally("unnamed", place)
        if self.kind == "feedback":
            if not {"feedback", "rating"} & record.keys():
                self.remarks.tally("unanswered", place)
                return None
            # Or all whom a review site calls "A Google user" would count as one person.
            if not self.is_export and squeezed(record.get("customer_name", "")) in listed("nameless"):
                del record["customer_name"]
        elif missing := [each for each in FIELDS[self.kind] if each.required and each.name not in record]:
            self.remarks.problem(Unreadable("missing", place, field=missing[0].name))
            return None
        if self.kind in KINDS:
            self._number(record, place)
            if self.kind == "customers":
                self._check_customer(record, place)
            else:
                self._link(record)
        return record

    def check_new(self, record: Record, place: Place) -> None:
        """The checks that matter only for a record that is not here yet."""
        number, remarks = record.get("customer_number"), self.remarks
        email = record.get("email", "").lower() if self.kind == "customers" else ""
        if email and (
            self.ledger.accounts(f"email:{email}") or self.ledger.seen_before("email", email, place.line)
        ):
            # Nobody can sign in with an address that two accounts have.
            remarks.tally("taken_email", place, value=record.pop("email"))
        if number and not record["customer_id"]:
            if self.kind == "tickets":
                name = record.get("customer_name") or record.get("email")
                code = "other_customer" if name else "unknown_customer"
                remarks.problem(Unreadable(code, place, value=number, name=name))
            else:
                remarks.tally("unlinked", place)
        elif number and number.isdecimal() and int(number) != record["customer_id"]:
            remarks.tally("relinked", place, value=number, number=record["customer_id"])
        if "created_at" not in record:
            if self.kind != "customers":
                remarks.tally("undated", place)
        elif record["created_at"] > self.now + timedelta(days=1):
            remarks.tally("future", place)

    def _number(self, record: Record, place: Place) -> None:
        if (source := record.pop(KINDS[self.kind].id_field, None)) is None:
            return
        record["source_id"] = source
        if (first := self.ledger.seen_before("id", source, place.line)) and self.kind == "customers":
            self.remarks.problem(Unreadable("twice", place, field="customer_id", value=source, first=first))
        elif not first and _KEPT_NUMBER.fullmatch(source):
            record["id"] = int(source)
        elif self.kind == "customers":
            record.setdefault("external_id", source)

    def _check_customer(self, record: Record, place: Place) -> None:
        external = record.get("external_id")
        record["is_numbered"] = bool(external or record.get("source_id"))
        if external and (first := self.ledger.seen_before("external_id", external, place.line)):
            self.remarks.problem(Unreadable("twice", place, field="external_id", value=external, first=first))

    def _link(self, record: Record) -> None:
        number, email = record.pop("customer_id", None), record.get("email")
        name = record.get("account_name") or record.get("customer_name")
        # In a file of reviews, a bare number is more likely the review site's than ours.
        is_sure = self.kind == "tickets" or name
        account = find_account(self.ledger, number, name, email) if is_sure and (number or email) else None
        record |= {"customer_number": number, "customer_id": account}
        if self.kind == "tickets":
            record["requester"] = (number, name, email, record.get("contact"))
            if account is None and (name or email):
                record["contact"] = ", ".join(filter(None, (name, email, record.get("contact"))))


def recall(connection: sa.Connection, checker: Checker) -> None:
    """Enters in the ledger what the business holds: each record as it stands, and as its file had it."""
    kind, ledger = KINDS[checker.kind], checker.ledger
    list_accounts(connection, ledger)
    if checker.kind == "feedback":
        for row in each_row(connection, sa.select(deleted_feedback)):
            ledger.hold(-row["record_id"], row["marks"].split(), row["import_id"])
    query = sa.select(kind.table, kind.receipts).outerjoin(kind.receipts)
    for row in each_row(connection, query):
        own = kind.marks(row | {"source_id": str(row["id"])})
        ledger.hold(row["id"], (*own, f"#{row['id']}", *(row["marks"] or "").split()), row["import_id"])
        if row["source_id"] and checker.kind == "customers":
            ledger.seen_before("receipt", f"{row['id']} {row['source_id']}", 1)


def to_store(
    records: Iterable[tuple[Place, Record]],
    checker: Checker,
    offered: Spool[tuple[Place, Record]],
    digest: str,
    repeats: str | None,
) -> Iterator[Record]:
    """The new records; and, with `known_as`, known customers whose tickets will use the file's number.

    `digest` stands for the whole file. With a row's place it knows that row again, whatever the options.
    """
    kind, ledger = KINDS[checker.kind], checker.ledger
    for number, (place, record) in enumerate(records):
        own, again = kind.marks(record), mark("row", digest, *place)
        marks = (mark(again, *own) if _is_common(record) else None, *own, again)
        sharing = (
            ledger.accounts(f"email:{record.get('email', '').lower()}") if checker.kind == "customers" else []
        )
        same = [f"#{each.id}" for each in sharing if "is_unnamed" in record or _may_be(record["name"], each)]
        ledger.offer(
            number, (marks[0], again) if repeats == "new" and _is_common(record) else (*marks, *same)
        )
        offered.append((place, record | {"marks": " ".join(filter(None, marks))}))
    ledger.pair()
    loose = set() if repeats else ledger.loosely_paired()
    if loose and (
        doubts := [place for row, (place, each) in enumerate(offered) if row in loose and _is_common(each)]
    ):
        choices = [
            Choice(option="repeats", value=each, label=checker.remarks.label(each))
            for each in ("same", "new")
        ]
        raise Unreadable("same_or_new", doubts[0], choices, count=len(doubts))
    for number, (place, record) in enumerate(offered):
        known, source = ledger.record_of(number), record.get("source_id")
        if known is None:
            checker.check_new(record, place)
            yield record
        elif known < 0:
            checker.remarks.tally("deleted", place)
        elif (
            checker.kind == "customers"
            and source not in (None, str(known))
            and not ledger.seen_before("receipt", f"{known} {source}", 1)
        ):
            yield record | {"known_as": known}


def _is_common(record: Record) -> bool:
    """As "Good, 5" is: with no date or id, another month's file may well have its like."""
    text = record.get("feedback") or record.get("issue_description") or ""
    return not {"name", "created_at", "source_id"} & record.keys() and len(text) < DISTINCTIVE


def unerased(
    records: Iterable[tuple[Place, Record]], erased: Tombstones, remarks: Remarks
) -> Iterator[tuple[Place, Record]]:
    for place, record in records:
        if erased.cover(record):
            remarks.tally("erased", place)
        else:
            yield place, record
