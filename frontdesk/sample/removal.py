"""Leaves the sample business for the owner's own."""

import tomllib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from frontdesk.access.revocations import revoke_tokens
from frontdesk.database.engine import lock
from frontdesk.database.scrubbing import scrub
from frontdesk.database.tables import metadata
from frontdesk.database.tables.access import properties
from frontdesk.database.tables.conversations import turns
from frontdesk.database.tables.customers import customers, tickets
from frontdesk.database.tables.feedback import feedback
from frontdesk.database.tables.rooms import bookings
from frontdesk.database.tables.workflows import alerts, runs
from frontdesk.domain.errors import Conflict, Invalid, SetupError
from frontdesk.domain.files import editing
from frontdesk.domain.text import storable
from frontdesk.folder.backup import backup
from frontdesk.folder.business_editor import Written, edit_business
from frontdesk.folder.data_folder import STARTER, DataFolder
from frontdesk.folder.interface import Clearance, Departure
from frontdesk.mcp_servers.docs.answers import plain_words
from frontdesk.mcp_servers.docs.folder import File, files_in
from frontdesk.mcp_servers.rooms.store import CONFIRMED
from frontdesk.mcp_servers.work import Host
from frontdesk.sample.seed import DOCS

_SETTINGS = DOCS.parent / "frontdesk.toml"
_KEPT = {"staff_keys", "properties", "outside_writes", "webhooks", "rooms", "revoked_tokens", "tombstones"}
"""The owner's set-up, and what was really done elsewhere. Any other table may lose rows."""
_MAKERS = ("made_by", "owner", "requester", "caller")
_COUNTED = ("customers", "tickets", "feedback", "bookings", "threads", "tasks", "memories")


def clearance(folder: DataFolder, host: Host) -> Clearance:
    if not host.business.sample:
        raise _not_the_sample()
    records, own = {}, {}
    with host.database.transaction(write=False) as connection:
        invented = _invented(connection)
        for name in _COUNTED:
            counting = sa.select(sa.func.count()).select_from(metadata.tables[name])
            records[name] = connection.execute(counting.where(invented[name])).scalar_one()
            own[name] = connection.execute(counting).scalar_one() - records[name]
    files = files_in(folder.docs)
    return Clearance(
        records={name: count for name, count in records.items() if count},
        own_records={name: count for name, count in own.items() if count},
        documents=[file.name for file in files if _is_shipped(file)],
        own_documents=[file.name for file in files if not _is_shipped(file)],
    )


def leave(folder: DataFolder, host: Host, departure: Departure) -> Clearance:
    """The settings change last, so a try that is cut off leaves a sample that can be left again."""
    comments = [line for line in _SETTINGS.read_text(encoding="utf-8").splitlines() if line.startswith("#")]

    def rewrite(*, dry_run: bool) -> None:
        with host.database.transaction(write=False) as connection:
            coming = sa.select(bookings.c.room_id).where(CONFIRMED, bookings.c.ends_at > host.clock())
            booked = set(connection.scalars(coming.where(bookings.c.block_reason.is_(None))))
            has_feedback = bool(connection.scalar(sa.select(sa.exists().select_from(feedback))))

        def change(written: Written) -> None:
            _drop_settings(written, booked)
            written["name"] = storable(departure.name)
            if not has_feedback:
                written.setdefault("built_in_topics", _read(STARTER)["built_in_topics"])

        edit_business(folder, change, without_lines=comments, dry_run=dry_run)

    with editing(folder.path / "sample"):
        business = folder.business()
        if not business.sample:
            raise _not_the_sample()
        if plain_words(departure.confirmation) != plain_words(business.name):
            raise Invalid(f'To confirm, type the name of the sample: "{business.name}".', "not_confirmed")
        rewrite(dry_run=True)
        cleared = clearance(folder, host)
        try:
            saved = backup(folder, _unused_name(folder, host.clock()), host.clock())
        except SetupError as error:
            raise Conflict(f"No backup could be made, so nothing was removed. {error}", "no_backup") from None
        with host.database.transaction() as connection:
            _remove_records(connection, host.clock(), own_too=departure.remove_own)
        for name in cleared.documents:
            (folder.docs / name).unlink(missing_ok=True)
        rewrite(dry_run=False)
        with host.database.transaction() as connection:
            connection.execute(properties.delete().where(properties.c.name == "sample"))
        scrub(host.database, rewrite=False)
    return cleared.model_copy(update={"backup": str(saved.absolute())})


def _invented(connection: sa.Connection) -> dict[str, sa.ColumnElement[bool]]:
    """By table, the rows that the sample brought, that its people made, or that count them."""
    shipped = _read(DOCS.parent / "records.toml")
    names, addresses, _ = zip(*shipped["customers"], strict=True)
    # The sample's were the first, so theirs are the lowest numbers. An import may since have taken one.
    is_shipped = (customers.c.id <= len(names)) & (
        customers.c.name.in_(names) | customers.c.email.in_(addresses)
    )
    people = [
        f"customer:{number}" for number in connection.scalars(sa.select(customers.c.id).where(is_shipped))
    ]
    found: dict[str, sa.ColumnElement[bool]] = {}
    for name, table in metadata.tables.items():
        makers = [column for column in table.c if column.name in _MAKERS]
        found[name] = sa.or_(
            sa.false(), *(each.in_(people) | each.startswith("visitor:sample ") for each in makers)
        )
    entries = [
        str(number) for number in connection.scalars(sa.select(feedback.c.id).where(found["feedback"]))
    ]
    described = tickets.c.issue_description.in_([ticket[-1] for ticket in shipped["tickets"]])
    return found | {
        "customers": is_shipped,
        "tickets": found["tickets"] | ((tickets.c.id <= len(shipped["tickets"])) & described),
        "reports": sa.true(),
        "runs": runs.c.workflow.in_(["daily_analysis", "weekly_report"]) | runs.c.subject.in_(entries),
        "alerts": found["alerts"] | alerts.c.kind.in_(["negative_share", "weekly_report"]),
    }


def _remove_records(connection: sa.Connection, now: datetime, *, own_too: bool) -> None:
    lock(connection, "sample")
    emptied = [table for table in reversed(metadata.sorted_tables) if table.name not in _KEPT]
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("LOCK TABLE threads IN EXCLUSIVE MODE")
    if connection.scalar(sa.select(sa.exists().where(turns.c.finished_at.is_(None)))):
        raise Conflict("The desk is answering someone, so nothing was removed. Try again.", "turn_running")
    removed = dict.fromkeys(metadata.tables, sa.true()) if own_too else _invented(connection)
    accounts = sa.select(customers.c.id).where(removed["customers"])
    # An import may give a real customer a removed one's id, which that one's token must not open.
    for number in connection.scalars(accounts).all():
        revoke_tokens(connection, number, now)
    for table in emptied:
        connection.execute(table.delete().where(removed[table.name]))
        for key in table.foreign_keys:
            if key.references(customers) and key.parent.nullable:
                connection.execute(table.update().where(key.parent.in_(accounts)).values({key.parent: None}))


def _drop_settings(written: Written, booked: set[str]) -> None:
    """What still stands as it was shipped goes, but for a booked room and a location that has rooms."""
    sample = _read(_SETTINGS)
    places, rooms = sample.pop("locations"), sample.pop("rooms")
    for key, shipped in sample.items():
        own = written.get(key)
        if isinstance(shipped, dict) and isinstance(own, dict):
            written[key] = {inner: each for inner, each in own.items() if each != shipped.get(inner)}
        if key in written and (own == shipped or not written[key]) and key not in ("name", "hours"):
            del written[key]
    # The console writes out where a room is, when the locations change their order.
    _drop_entries(
        written, "rooms", [*rooms, *({"location": places[0]["id"]} | each for each in rooms)], booked
    )
    first = next((place["id"] for place in written.get("locations", [])), "")
    _drop_entries(
        written, "locations", places, {room.get("location") or first for room in written.get("rooms", [])}
    )


def _drop_entries(written: Written, key: str, shipped: list[Written], needed: set[str]) -> None:
    for entry in written.pop(key, []):
        if entry in shipped and entry["id"] not in needed:
            continue
        twin = next((each for each in shipped if each["id"] == entry["id"]), None)
        if twin and "address" in twin and entry.get("address") == twin["address"]:
            del entry["address"]
        if twin and (names := dict(entry.pop("names", {}).items() - twin["names"].items())):
            entry["names"] = names
        written.setdefault(key, []).append(entry)


def _read(file: Path) -> Written:
    return tomllib.loads(file.read_text(encoding="utf-8"))


def _is_shipped(file: File) -> bool:
    with suppress(OSError):
        return (DOCS / file.name).read_bytes() == file.path.read_bytes()
    return False


def _unused_name(folder: DataFolder, now: datetime) -> Path:
    """An earlier try's backup may be the only whole one."""
    tries = len(list(folder.path.glob("frontdesk-backup-sample-*")))
    return folder.path / f"frontdesk-backup-sample-{now:%Y%m%d-%H%M%S}-{tries + 1}.zip"


def _not_the_sample() -> Conflict:
    return Conflict("This is not the sample business, so there is nothing to leave.", "not_the_sample")
