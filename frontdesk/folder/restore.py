"""Fills a data folder and its database from a backup."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from frontdesk.access.revocations import note_restore
from frontdesk.database.copying import copy, counters, holds_data, raise_counters
from frontdesk.database.engine import Database
from frontdesk.database.exclusion import alone_with, refuse_if_served
from frontdesk.database.schema import Damaged, TooNew, migrate, stored_format
from frontdesk.domain.clock import system_clock
from frontdesk.domain.errors import SetupError
from frontdesk.folder.backup import SNAPSHOT, belongings, damaged, too_new, unpack
from frontdesk.folder.data_folder import DataFolder
from frontdesk.folder.move import leave_note, set_aside
from frontdesk.privacy.restoring import carry_over
from frontdesk.settings import revealed

# The service would go on using one of these that the backup lacks.
_OURS = ("docs", "lessons.json", "mcp.json", "mcp.lock", "staff.key")


def restore(folder: DataFolder, file: Path, *, replace: bool) -> str:
    """Returns what it did. The whole backup is unpacked and checked before anything is replaced."""
    if not file.is_file():
        raise SetupError(f"There is no file {file}. Name one that `frontdesk backup` wrote.")
    url = revealed(folder.settings.database_url)
    with closing(Database.sqlite(folder.database_file)) as own:
        refuse_if_served(own)
    if not replace and (belongings(folder.path) or folder.database_file.exists()):
        raise _occupied(str(folder.path))
    with _scratch(folder) as scratch:
        manifest = unpack(file, scratch)
        with closing(Database.sqlite(scratch / SNAPSHOT)) as snapshot:
            _check(snapshot, file)
            with snapshot.transaction() as connection:
                note_restore(connection, counters(connection).get("customers", 0), system_clock())
            if replace:
                _keep_erasures(folder, url, snapshot)
            if url:
                place = _into_postgresql(folder, snapshot, url, replace)
            else:
                place = _into_sqlite(folder, snapshot, scratch / ".restored")
        _place_files(folder, scratch, [name for name in manifest.files if name != SNAPSHOT])
    return f"Restored the backup of {manifest.created_at:%Y-%m-%d %H:%M %Z} to {folder.path} and {place}."


@contextmanager
def _scratch(folder: DataFolder) -> Iterator[Path]:
    """Inside the folder, so that each file reaches its place by a rename."""
    missing = [each for each in (folder.path, *folder.path.parents) if not each.exists()]
    folder.create()
    try:
        with TemporaryDirectory(prefix=".restoring-", dir=folder.path) as scratch:
            yield Path(scratch)
    finally:
        for made in missing:
            with suppress(OSError):
                made.rmdir()


def _check(snapshot: Database, file: Path) -> None:
    try:
        if stored_format(snapshot) is None:
            raise damaged(file)
        with snapshot.transaction(write=False) as connection:
            if connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
                raise damaged(file)
    except TooNew:
        raise too_new(file) from None
    except (Damaged, sa.exc.DatabaseError):
        raise damaged(file) from None
    migrate(snapshot)


def _keep_erasures(folder: DataFolder, url: str | None, snapshot: Database) -> None:
    if not (url or folder.database_file.exists()):
        return
    current = Database.postgresql(url) if url else Database.sqlite(folder.database_file)
    # A damaged database is the usual reason to restore.
    with closing(current), suppress(Damaged, TooNew, sa.exc.DatabaseError):
        if stored_format(current) is not None:
            with current.transaction(write=False) as source, snapshot.transaction() as target:
                carry_over(source, target, system_clock())


def _last_ids(file: Path) -> dict[str, int]:
    """Of the SQLite file that is being replaced: tokens for its newer customers are still about."""
    if not file.exists():
        return {}
    # A damaged file is the usual reason to restore.
    with closing(Database.sqlite(file)) as old, suppress(Damaged, sa.exc.DatabaseError):
        if stored_format(old) is not None:
            with alone_with(old) as connection:
                return counters(connection)
    return {}


def _into_sqlite(folder: DataFolder, snapshot: Database, draft: Path) -> str:
    with closing(Database.sqlite(draft)) as restored:
        migrate(restored)
        with snapshot.transaction(write=False) as source, restored.transaction() as target:
            copy(source, target)
            raise_counters(target, _last_ids(folder.database_file))
    for suffix in ("-wal", "-shm"):
        Path(f"{folder.database_file}{suffix}").unlink(missing_ok=True)
    draft.replace(folder.database_file)
    folder.moved_note.unlink(missing_ok=True)
    return str(folder.database_file)


def _into_postgresql(folder: DataFolder, snapshot: Database, url: str, replace: bool) -> str:
    last_ids = _last_ids(folder.database_file)
    with closing(Database.postgresql(url)) as database:
        refuse_if_served(database)
        with database.transaction(write=False) as connection:
            if not replace and holds_data(connection):
                raise _occupied(f"The database at {database.place}")
        migrate(database)
        with snapshot.transaction(write=False) as source, alone_with(database) as target:
            copy(source, target)
            raise_counters(target, last_ids)
            leave_note(folder, database)
    if folder.database_file.exists():
        set_aside(folder)
    return f"PostgreSQL at {database.place}"


def _place_files(folder: DataFolder, scratch: Path, names: list[str]) -> None:
    """Files that are neither the desk's nor in the backup stay, and so do earlier backups."""
    replaced = {*_OURS, *(name.partition("/")[0] for name in names)}
    for name in belongings(folder.path):
        if name.partition("/")[0] in replaced:
            # What a link points to lies outside the folder, so only the link goes.
            steps = [folder.path / step for step in (*reversed(Path(name).parents[:-1]), Path(name))]
            next((step for step in steps if step.is_symlink()), steps[-1]).unlink(missing_ok=True)
    # Without `frontdesk.toml` no service starts, so it comes last.
    for name in sorted(names, key=lambda name: name == folder.business_file.name):
        (folder.path / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).replace(folder.path / name)


def _occupied(what: str) -> SetupError:
    return SetupError(f"{what} already holds data. Use an empty one, or add --replace to overwrite it.")
