"""Stores all of an import or none of it, and keeps other writers waiting for a moment only.

The rows first go to temporary tables, which lock nothing. The database then copies them over by itself.
"""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.database.copying import counters
from frontdesk.database.engine import SILENT_SECONDS, Database
from frontdesk.transfer.importing.kinds import Kind
from frontdesk.transfer.importing.remarks import Unreadable
from frontdesk.transfer.importing.values import Record


def count_receipts(connection: sa.Connection, kind: Kind) -> tuple[Any, ...]:
    """It changes whenever an import of that kind ends."""
    return tuple(connection.execute(sa.select(sa.func.count(), sa.func.max(kind.receipts.c.record_id))).one())


def store(
    database: Database,
    kind: Kind,
    batches: Iterable[list[Record]],
    now: datetime,
    receipts_seen: tuple[Any, ...],
    before_commit: Callable[[], None],
) -> int:
    """Returns how many records could not keep the file's number. One with `known_as` gets only a receipt."""
    scratch = sa.MetaData()
    records = _staged(scratch, kind.table)
    receipts = _staged(scratch, kind.receipts)
    children = None if kind.children is None else _staged(scratch, kind.children.table)
    with database.transaction(write=False) as connection:
        # It closes at the end, and the temporary tables go with it.
        connection.detach()
        scratch.create_all(connection, checkfirst=False)
        position = 0
        for batch in batches:
            rows: dict[sa.Table | None, list[Record]] = {records: [], receipts: [], children: []}
            for record in batch:
                position += "known_as" not in record
                at = {"position": None if "known_as" in record else position}
                receipt = {"marks": record["marks"], "source_id": record.get("source_id", "")}
                rows[receipts].append({**at, **receipt, "record_id": record.get("known_as")})
                if "known_as" not in record:
                    rows[records].append(kind.row(record, now) | at)
                    rows[children] += [each | at for each in kind.child_rows(record, now)]
            for table, staged in rows.items():
                if table is not None and staged:
                    connection.execute(table.insert(), staged)
        connection.commit()

        _lock(connection, kind.table)
        if count_receipts(connection, kind) != receipts_seen:
            raise Unreadable("changed_meanwhile")
        renumbered = _number(connection, kind.table, records)
        try:
            _copy(connection, records, kind.table.c.id, records)
            _copy(connection, receipts, kind.receipts.c.record_id, records)
            if children is not None and kind.children is not None:
                _copy(connection, children, kind.children, records)
        except sa.exc.IntegrityError:
            raise Unreadable("changed_meanwhile") from None
        before_commit()
    return renumbered


def _staged(scratch: sa.MetaData, table: sa.Table) -> sa.Table:
    columns = (sa.Column(each.name, each.type) for each in table.c)
    position = sa.Column("position", sa.Integer, index=True)
    return sa.Table(f"staged_{table.name}", scratch, position, *columns, prefixes=["TEMPORARY"])


def _lock(connection: sa.Connection, table: sa.Table) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{SILENT_SECONDS}s'")
        # Nobody else may take a number meanwhile. Reading goes on, and so does writing to other tables.
        connection.exec_driver_sql(f"LOCK TABLE {table.name} IN SHARE ROW EXCLUSIVE MODE")


def _number(connection: sa.Connection, table: sa.Table, records: sa.Table) -> int:
    """A record keeps the file's number unless that has been given out, even to one since erased."""

    def highest(of: sa.Table) -> int:
        return connection.scalar(sa.select(sa.func.max(of.c.id))) or 0

    given_out = max(counters(connection).get(table.name, 0), highest(table))
    lost = connection.execute(records.update().where(records.c.id <= given_out).values(id=None)).rowcount
    after = max(given_out, highest(records))
    connection.execute(records.update().where(records.c.id.is_(None)).values(id=records.c.position + after))
    if connection.dialect.name == "postgresql" and (last := highest(records)):
        connection.execute(sa.select(sa.func.setval(sa.func.pg_get_serial_sequence(table.name, "id"), last)))
    return lost


def _copy(connection: sa.Connection, staged: sa.Table, link: sa.Column[Any], records: sa.Table) -> None:
    """Into `link`'s table, with the number of the record at the same position in `link`."""
    names = [each.name for each in link.table.c if each is not link and each.name != "id"]
    source = (
        staged if staged is records else staged.outerjoin(records, staged.c.position == records.c.position)
    )
    number = sa.func.coalesce(records.c.id, staged.c[link.name])
    query = sa.select(number, *(staged.c[name] for name in names)).select_from(source)
    # Comments are shown in the order of their own numbers.
    in_order = query.order_by(*(staged.c[name] for name in ("position", "id") if name in staged.c))
    connection.execute(link.table.insert().from_select([link.name, *names], in_order))
