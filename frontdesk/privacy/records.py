"""Finds, exports and erases one person's business records.

It covers every table with a `made_by` column, so a new one of those needs nothing here.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from frontdesk.database.rows import each_row, rewrite
from frontdesk.database.tables import metadata
from frontdesk.database.tables.access import sign_in_links
from frontdesk.database.tables.customers import customers, ticket_comments, tickets
from frontdesk.database.tables.feedback import feedback, follow_ups
from frontdesk.database.tables.imports import RECEIPTS, imports
from frontdesk.database.tables.notes import memories, tasks
from frontdesk.database.tables.rooms import bookings
from frontdesk.database.tables.workflows import mails
from frontdesk.domain.caller import Caller
from frontdesk.mcp_servers.records import export
from frontdesk.mcp_servers.work import Work
from frontdesk.privacy.conversations import WRITES
from frontdesk.privacy.identities import RECORDS
from frontdesk.privacy.mentions import Mentions
from frontdesk.privacy.search import Search

_MADE = [table for table in metadata.sorted_tables if "made_by" in table.c]
_EXPORTED = (customers, tickets, feedback, bookings)
_ID_FIELDS = {customers: "customer_id", tickets: "ticket_id", feedback: "feedback_id", bookings: "booking_id"}
_WORDS = ("issue_description", "feedback", "fact", "question", "message")
_BATCH = 500


@dataclass(frozen=True)
class Records:
    rows: dict[sa.Table, list[dict[str, Any]]]

    @property
    def naming(self) -> list[dict[str, Any]]:
        """Those that can bear a name and contact details."""
        return [row for table in _EXPORTED for row in self.rows.get(table, [])]

    @property
    def ids(self) -> dict[str, set[Any]]:
        return {field: {row["id"] for row in self.rows.get(table, [])} for table, field in _ID_FIELDS.items()}

    @property
    def words(self) -> set[str]:
        return {
            row[name] for rows in self.rows.values() for row in rows for name in _WORDS if row.get(name)
        } | {row["comment"] for row in self.rows.get(ticket_comments, []) if row["shared"]}

    def batches(self, table: sa.Table) -> Iterator[sa.ColumnElement[bool]]:
        [key] = table.primary_key
        ids = [row[key.name] for row in self.rows[table]]
        return (key.in_(ids[start : start + _BATCH]) for start in range(0, len(ids), _BATCH))


def gather(
    connection: sa.Connection,
    people: Collection[Caller],
    named: Collection[str],
    mentions: Records,
    contacts: Mentions,
) -> Records:
    """What they made, what is on their account, the `named` records, and staff's notes and mail to them."""
    keys, accounts = [each.key for each in people], [each.customer_id for each in people if each.customer_id]
    rows = {customers: list(each_row(connection, sa.select(customers).where(customers.c.id.in_(accounts))))}
    for table in _MADE:
        own: sa.ColumnElement[bool] = table.c.made_by.in_(keys)
        if "customer_id" in table.c:
            own |= table.c.customer_id.in_(accounts)
        if table is ticket_comments:
            own |= table.c.ticket_id.in_([row["id"] for row in rows[tickets]])
        found = list(each_row(connection, sa.select(table).where(own | _among(table, named))))
        if table in (mails, sign_in_links, memories, tasks):
            staffs = [row for row in mentions.rows.get(table, []) if row["made_by"].startswith("staff:")]
            # One that has somebody else's address too is not theirs to see.
            found += [row for row in staffs if "@" not in str(contacts.blanked(row))]
        rows[table] = sorted({row["id"]: row for row in found}.values(), key=itemgetter("id"))
    return Records({table: found for table, found in rows.items() if found})


def mentioning(search: Search, contacts: Mentions) -> Records:
    """Anyone's records and writes that have the contact details in them."""
    rows = {table: search.rows(table, sa.true(), contacts) for table in (*_MADE, follow_ups, *WRITES)}
    return Records({table: found for table, found in rows.items() if found})


def blank(connection: sa.Connection, records: Records, change: Callable[[Any], Any]) -> None:
    """In other people's records, which stay."""
    for table in records.rows:
        for batch in records.batches(table):
            rewrite(connection, table, batch, change)


def written_out(work: Work, records: Records) -> dict[str, list[dict[str, Any]]]:
    def as_tools_name_them(table: sa.Table) -> list[dict[str, Any]]:
        return [record for batch in records.batches(table) for record in export(work, table.name, batch)]

    return {
        table.name: as_tools_name_them(table) if table in _EXPORTED else rows
        for table, rows in records.rows.items()
    }


def erase(connection: sa.Connection, records: Records) -> None:
    for table in reversed(metadata.sorted_tables):
        for batch in records.batches(table) if table in records.rows else ():
            connection.execute(table.delete().where(batch))
    # A file that held only their records may be named after them.
    held = (sa.select(each.c.import_id).where(each.c.import_id.is_not(None)) for each in RECEIPTS)
    emptied = imports.update().where(imports.c.kind != "rooms", imports.c.id.not_in(sa.union(*held)))
    connection.execute(emptied.values(file_name="", added=0))


def hold_accounts(connection: sa.Connection, people: Collection[Caller]) -> None:
    """Until the transaction ends, nothing new can be put on them."""
    accounts = [each.customer_id for each in people if each.customer_id]
    connection.execute(sa.select(customers.c.id).where(customers.c.id.in_(accounts)).with_for_update()).all()


def bearing(connection: sa.Connection, names: Collection[str]) -> dict[str, int]:
    """How many records have one of the names in them. They may be a namesake's."""
    shows = Mentions(names=names)
    counts = {table.name: sum(map(shows, each_row(connection, sa.select(table)))) for table in _MADE}
    return {name: count for name, count in counts.items() if count}


def _among(table: sa.Table, named: Collection[str]) -> sa.ColumnElement[bool]:
    ids = [id for kind, _, id in (each.partition(":") for each in named) if RECORDS[kind] is table]
    return sa.cast(table.c.id, sa.Text).in_(ids) if ids else sa.false()
