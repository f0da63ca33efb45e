"""Finds, exports and erases one person's business records.

It covers every table with a `made_by` column, so a new one of those needs nothing here.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from frontdesk.database.rows import each_row
from frontdesk.database.tables import metadata
from frontdesk.database.tables.customers import customers, ticket_comments, tickets
from frontdesk.database.tables.feedback import feedback
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.caller import Caller
from frontdesk.mcp_servers.work import Work
from frontdesk.privacy.interface import Match
from frontdesk.privacy.mentions import Traces
from frontdesk.transfer.exporting.rows import export

_MADE = [table for table in metadata.sorted_tables if "made_by" in table.c]
_EXPORTED = (customers, tickets, feedback, bookings)
_ID_FIELDS = {customers: "customer_id", tickets: "ticket_id", feedback: "feedback_id", bookings: "booking_id"}
_CONTACTS, _NAMES = ("email", "phone"), ("name", "customer_name")
_WORDS = ("issue_description", "feedback", "fact", "question")
_BATCH = 500


@dataclass(frozen=True)
class Records:
    rows: dict[sa.Table, list[dict[str, Any]]]

    def written_in(self, *columns: str, of: sa.Table | None = None) -> set[str]:
        rows = [row for table, rows in self.rows.items() if of in (None, table) for row in rows]
        return {row[column] for row in rows for column in columns if row.get(column)}

    @property
    def account_contacts(self) -> set[str]:
        return self.written_in(*_CONTACTS, of=customers)

    @property
    def names(self) -> set[str]:
        return self.written_in(*_NAMES)

    def traces(self, contacts: Collection[str]) -> Traces:
        ids = {field: {row["id"] for row in self.rows.get(table, [])} for table, field in _ID_FIELDS.items()}
        # A ticket's contact is a name, an address and a number, in one text.
        listed = {part.strip() for text in self.written_in("contact") for part in text.split(",")}
        reached_at = {*contacts, *self.written_in(*_CONTACTS), *listed}
        return Traces(reached_at, self.names | listed, self.written_in(*_WORDS), ids)

    def batches(self, table: sa.Table) -> Iterator[sa.ColumnElement[bool]]:
        ids = [row["id"] for row in self.rows[table]]
        return (table.c.id.in_(ids[start : start + _BATCH]) for start in range(0, len(ids), _BATCH))


def with_contact(connection: sa.Connection, contacts: Collection[str]) -> list[Match]:
    """The customers whose accounts have one, and the visitors who left one on a record."""
    shows, found = Traces(contacts), {}
    for row in each_row(connection, sa.select(customers)):
        if shows([row["email"], row["phone"]]):
            found[f"customer:{row['id']}"] = row["name"]
    for table in _MADE:
        for row in each_row(connection, sa.select(table).where(table.c.made_by.startswith("visitor:"))):
            if shows(row):
                found[row["made_by"]] = found.get(row["made_by"]) or row.get("customer_name")
    return [Match(person=person, name=name) for person, name in found.items()]


def gather(connection: sa.Connection, people: Collection[Caller], contacts: Collection[str]) -> Records:
    """What they made, what is on their account, and what staff entered with their contact details."""
    keys, accounts = [each.key for each in people], [each.customer_id for each in people if each.customer_id]
    rows = {customers: list(each_row(connection, sa.select(customers).where(customers.c.id.in_(accounts))))}
    shows = Traces({*contacts, *Records(rows).account_contacts})
    for table in _MADE:
        own: sa.ColumnElement[bool] = table.c.made_by.in_(keys)
        if "customer_id" in table.c:
            own |= table.c.customer_id.in_(accounts)
        if table is ticket_comments:
            own |= table.c.ticket_id.in_([row["id"] for row in rows[tickets]])
        entered = filter(shows, each_row(connection, _entered_by_staff(table)))
        found = [*entered, *each_row(connection, sa.select(table).where(own))]
        rows[table] = sorted({row["id"]: row for row in found}.values(), key=itemgetter("id"))
    return Records({table: found for table, found in rows.items() if found})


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


def hold_accounts(connection: sa.Connection, people: Collection[Caller]) -> None:
    """Until the transaction ends, nothing new can be put on them."""
    accounts = [each.customer_id for each in people if each.customer_id]
    connection.execute(sa.select(customers.c.id).where(customers.c.id.in_(accounts)).with_for_update()).all()


def bearing(connection: sa.Connection, names: Collection[str]) -> dict[str, int]:
    """How many records have one of the names in them. They may be a namesake's."""
    shows = Traces(names=names)
    counts = {table.name: sum(map(shows, each_row(connection, sa.select(table)))) for table in _MADE}
    return {name: count for name, count in counts.items() if count}


def _entered_by_staff(table: sa.Table) -> sa.Select[Any]:
    maker = table.c.made_by
    query = sa.select(table).where(~maker.startswith("visitor:"), ~maker.startswith("customer:"))
    return query.where(table.c.customer_id.is_(None)) if "customer_id" in table.c else query
