"""Finds which of a file's records are not here yet."""

from collections.abc import Iterable, Iterator

import sqlalchemy as sa

from frontdesk.database.rows import each_row
from frontdesk.transfer.importing.accounts import list_accounts
from frontdesk.transfer.importing.checking import Checker
from frontdesk.transfer.importing.kinds import KINDS, mark
from frontdesk.transfer.importing.remarks import Place
from frontdesk.transfer.importing.rows import Spool
from frontdesk.transfer.importing.values import Record


def recall(connection: sa.Connection, checker: Checker) -> None:
    """Enters in the ledger what the business holds: each record as it stands, and as its file had it."""
    kind, ledger = KINDS[checker.kind], checker.ledger
    if checker.kind != "customers":
        list_accounts(connection, ledger)
    query = sa.select(kind.table, kind.receipts).outerjoin(kind.receipts)
    for row in each_row(connection, query):
        own = kind.marks(row | {"source_id": str(row["id"])})
        ledger.hold(row["id"], (*own, *(row["marks"] or "").split()))
        if row["source_id"] and checker.kind == "customers":
            ledger.seen_before("receipt", f"{row['id']} {row['source_id']}", 1)


def to_store(
    records: Iterable[tuple[Place, Record]],
    checker: Checker,
    offered: Spool[tuple[Place, Record]],
    digest: str,
) -> Iterator[Record]:
    """The new records; and, with `known_as`, known customers whose tickets will use the file's number.

    `digest` stands for the whole file. With a row's place it knows that row again, whatever the options.
    """
    kind, ledger = KINDS[checker.kind], checker.ledger
    for number, (place, record) in enumerate(records):
        ledger.offer(number, marks := (*kind.marks(record), mark("row", digest, *place)))
        offered.append((place, record | {"marks": " ".join(filter(None, marks))}))
    ledger.pair()
    for number, (place, record) in enumerate(offered):
        known, source = ledger.record_of(number), record.get("source_id")
        if known is None:
            checker.check_new(record, place)
            yield record
        elif (
            checker.kind == "customers"
            and source not in (None, str(known))
            and not ledger.seen_before("receipt", f"{known} {source}", 1)
        ):
            yield record | {"known_as": known}
