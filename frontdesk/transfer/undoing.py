"""Lists imports, and takes back what one added. Whatever was changed or used since stays."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.rows import each_row
from frontdesk.database.tables import metadata
from frontdesk.database.tables.conversations import threads
from frontdesk.database.tables.customers import customers, ticket_comments
from frontdesk.database.tables.imports import deleted_feedback, imports
from frontdesk.database.tables.rooms import bookings, rooms
from frontdesk.domain.errors import Missing
from frontdesk.mcp_servers.work import Work
from frontdesk.transfer.importing.remarks import shortened
from frontdesk.transfer.importing.rooms import Change
from frontdesk.transfer.importing.storing import KINDS, Kind, fingerprint
from frontdesk.transfer.interface import Import, ImportKind, Kept, Undone

_BATCH, _MOST_LISTED = 500, 100


def list_imports(work: Work, kind: ImportKind | None) -> list[Import]:
    query = sa.select(imports).where(imports.c.kind == kind if kind else sa.true())
    return [
        Import(**row | {"import_id": row["id"], "created_at": work.written(row["created_at"])})
        for row in each_row(work.connection, query.order_by(imports.c.id.desc()))
    ]


def undo(connection: sa.Connection, import_id: int, edit_settings: Callable[[Change], object]) -> Undone:
    """The settings change after the records, since a file's change cannot be rolled back."""
    lock(connection, f"import {import_id}")
    this = imports.c.id == import_id
    if (entry := connection.execute(sa.select(imports).where(this)).first()) is None:
        raise Missing(f"There is no import {import_id}. It may have been undone already.", "unknown_import")
    undone = Undone(kind=entry.kind)
    if entry.kind in KINDS:
        _remove_records(connection, KINDS[entry.kind], import_id, undone)
    connection.execute(deleted_feedback.delete().filter_by(import_id=import_id))
    if any(entry.settings.values()):
        edit_settings(lambda written: _remove_settings(connection, entry.settings, written, undone))
    # What stays can be undone later, once nothing depends on it.
    connection.execute(
        imports.update().where(this).values(added=undone.kept_count)
        if undone.kept
        else imports.delete().where(this)
    )
    return undone


def _remove_records(connection: sa.Connection, kind: Kind, import_id: int, undone: Undone) -> None:
    table, receipts = kind.table, kind.receipts
    own = receipts.c.import_id == import_id
    # Those of customers whom the file only gave another number.
    connection.execute(receipts.delete().where(own, receipts.c.stored_as.is_(None)))
    query = sa.select(table, receipts.c.stored_as).join(receipts).where(own).order_by(table.c.id)
    # Once they are held, nothing can change them or come to refer to them.
    connection.execute(query.with_only_columns(table.c.id).with_for_update(of=table)).all()
    used = {number for each in _uses(kind, import_id) for number in connection.scalars(each.distinct())}
    comments = Counter(
        connection.scalars(sa.select(ticket_comments.c.ticket_id)) if kind is KINDS["tickets"] else ()
    )
    unwanted = []
    for row in each_row(connection, query):
        is_changed = fingerprint(table, row, comments[row["id"]]) != row["stored_as"]
        if is_changed or {row["id"], f"customer:{row['id']}"} & used:
            label = row.get("name") or row.get("issue_description") or row["feedback"] or row["customer_name"]
            _keep(undone, str(row["id"]), label, is_changed)
            undone.kept_count += 1
        else:
            unwanted.append(row["id"])
    for start in range(0, len(unwanted), _BATCH):
        connection.execute(table.delete().where(table.c.id.in_(unwanted[start : start + _BATCH])))
    undone.removed = len(unwanted)


def _uses(kind: Kind, import_id: int) -> Iterator[sa.Select[Any]]:
    """Every column that can refer to such a record, by its number or as a caller."""
    for table in metadata.sorted_tables:
        for link in (key.parent for key in table.foreign_keys if key.references(kind.table)):
            if table is kind.receipts:
                yield sa.select(link).where(table.c.import_id.is_distinct_from(import_id))
            elif link is not kind.children:
                yield sa.select(link)
        if (
            kind.table is customers
            and (maker := threads.c.owner if table is threads else table.c.get("made_by")) is not None
        ):
            yield sa.select(maker).where(maker.startswith("customer:"))


def _remove_settings(
    connection: sa.Connection, added: dict[str, Any], written: dict[str, Any], undone: Undone
) -> None:
    def remove(key: str, used: set[str | None]) -> tuple[int, int]:
        before, kept = written.get(key, []), 0
        ours = {entry["id"]: entry for entry in added[key]}
        written[key] = [each for each in before if each != ours.get(each.get("id")) or each["id"] in used]
        for each in written[key]:
            if each.get("id") in ours:
                _keep(undone, each["id"], each.get("name", ""), each != ours[each["id"]])
                kept += 1
        gone = len(before) - len(written[key])
        if not written[key]:
            del written[key]
        undone.changed_settings |= gone > 0
        return gone, kept

    if undone.kind == "rooms":
        undone.removed, undone.kept_count = remove(
            "rooms", set(connection.scalars(sa.select(bookings.c.room_id).distinct()))
        )
    placed = (
        table.c.location for table in metadata.sorted_tables if "location" in table.c and table is not rooms
    )
    used = {each for column in placed for each in connection.scalars(sa.select(column).distinct())}
    remove("locations", used | {room.get("location") for room in written.get("rooms", [])})


def _keep(undone: Undone, key: str, label: str, is_changed: bool) -> None:
    if len(undone.kept) < _MOST_LISTED:
        undone.kept.append(Kept(id=key, label=shortened(label), reason="changed" if is_changed else "used"))
