"""Copies the database and the data folder to one file, even while serving."""

import os
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from frontdesk.database.copying import copy
from frontdesk.database.engine import Database
from frontdesk.database.schema import migrate
from frontdesk.domain.errors import SetupError
from frontdesk.domain.text import storable
from frontdesk.folder import archive
from frontdesk.folder.data_folder import DataFolder


def backup(folder: DataFolder, wanted: Path | None, now: datetime) -> Path:
    """Returns the file that it wrote. A mistake in `frontdesk.toml` does not stop it."""
    folder.require_business()
    file = _destination(folder, wanted, now)
    files = archive.belongings(folder.path)
    if garbled := next((name for name in files if storable(name) != name), None):
        raise SetupError(f"The name of {folder.path / storable(garbled)} is not UTF-8. Rename the file.")
    # Beside the destination, so that the last step is a rename.
    with TemporaryDirectory(prefix=".frontdesk-backup-", dir=file.parent) as scratch:
        snapshot, draft = Path(scratch, archive.SNAPSHOT), Path(scratch, "draft")
        with folder.database() as database, closing(Database.sqlite(snapshot)) as copied:
            migrate(copied)
            with database.transaction(write=False) as source, copied.transaction() as target:
                copy(source, target)
        archive.pack(draft, {archive.SNAPSHOT: snapshot, **files}, now)
        draft.replace(file)
    return file


def _destination(folder: DataFolder, wanted: Path | None, now: datetime) -> Path:
    file = (wanted or Path()).expanduser()
    if file.is_dir():
        file /= f"frontdesk-backup-{now:%Y%m%d-%H%M%S}.zip"
    if not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):
        raise SetupError(f"{file.parent} is not a folder that you can write to. Name another file.")
    is_database = file.resolve().is_relative_to(folder.path.resolve()) and file.name.startswith(
        folder.database_file.name
    )
    may_replace = not is_database and file.is_file() and (not file.stat().st_size or archive.is_backup(file))
    if is_database or (file.exists() and not may_replace):
        raise SetupError(f"{file} is not an earlier backup, so it was not replaced. Name another file.")
    return file
