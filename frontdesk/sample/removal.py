"""Leaves the sample business for an empty one."""

import tomllib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import sqlalchemy as sa

from frontdesk.access.revocations import note_restore
from frontdesk.database.engine import lock
from frontdesk.database.scrubbing import scrub
from frontdesk.database.tables import metadata
from frontdesk.database.tables.access import properties
from frontdesk.database.tables.conversations import turns
from frontdesk.domain.errors import Conflict, Invalid, SetupError
from frontdesk.domain.files import editing
from frontdesk.domain.text import storable
from frontdesk.folder.backup import backup
from frontdesk.folder.business_editor import Written, edit_business
from frontdesk.folder.data_folder import DataFolder
from frontdesk.folder.interface import Clearance, Departure
from frontdesk.mcp_servers.docs.answers import plain_words
from frontdesk.mcp_servers.docs.folder import File, files_in
from frontdesk.mcp_servers.work import Host
from frontdesk.sample.seed import DOCS

_SETTINGS = DOCS.parent / "frontdesk.toml"
_KEPT = {"staff_keys", "properties", "outside_writes", "webhooks", "rooms"}
"""The owner's set-up, and what was really done elsewhere. Every other table is emptied."""
_COUNTED = ("customers", "tickets", "feedback", "bookings", "threads", "tasks", "memories")


def clearance(folder: DataFolder, host: Host) -> Clearance:
    if not host.business.sample:
        raise _not_the_sample()
    shipped = tomllib.loads((DOCS.parent / "records.toml").read_text(encoding="utf-8"))
    # The sample's records were the first, so theirs are the lowest numbers.
    tables = metadata.tables
    invented = {name: tables[name].c.id <= len(shipped[name]) for name in ("customers", "tickets")}
    invented["feedback"] = tables["feedback"].c.made_by.startswith("visitor:sample ")
    records, own = {}, {}
    with host.database.transaction(write=False) as connection:
        for name in _COUNTED:
            counting = sa.select(sa.func.count()).select_from(tables[name])
            records[name] = connection.scalar(counting)
            own[name] = connection.scalar(counting.where(~invented.get(name, sa.false())))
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
        name = storable(departure.name)
        edit_business(folder, lambda written: _empty(written, name), without_lines=comments, dry_run=dry_run)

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
            _remove_records(connection, host.clock())
        for name in cleared.documents:
            (folder.docs / name).unlink(missing_ok=True)
        rewrite(dry_run=False)
        with host.database.transaction() as connection:
            connection.execute(properties.delete().where(properties.c.name == "sample"))
        scrub(host.database, rewrite=False)
    return cleared.model_copy(update={"backup": str(saved.absolute())})


def _remove_records(connection: sa.Connection, now: datetime) -> None:
    lock(connection, "sample")
    emptied = [table for table in reversed(metadata.sorted_tables) if table.name not in _KEPT]
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("LOCK TABLE threads IN EXCLUSIVE MODE")
    if connection.scalar(sa.select(sa.exists().where(turns.c.finished_at.is_(None)))):
        raise Conflict("The desk is answering someone, so nothing was removed. Try again.", "turn_running")
    for table in emptied:
        connection.execute(table.delete())
    # An import may give a real customer an invented one's id, which that one's token must not open.
    note_restore(connection, 0, now)


def _empty(written: Written, name: str) -> None:
    """What still stands as it was shipped goes. What the owner has changed is theirs."""
    for key, shipped in tomllib.loads(_SETTINGS.read_text(encoding="utf-8")).items():
        own = written.get(key)
        if isinstance(shipped, list) and isinstance(own, list):
            written[key] = [each for each in own if each not in shipped]
        elif isinstance(shipped, dict) and isinstance(own, dict):
            written[key] = {inner: each for inner, each in own.items() if each != shipped.get(inner)}
        if key in written and (own == shipped or not written[key]) and key not in ("name", "hours"):
            del written[key]
    written["name"] = name
    places = {place["id"] for place in written.get("locations", [])}
    for room in written.get("rooms", []):
        if room.get("location") not in places:
            room.pop("location", None)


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
