"""A backup: one ZIP of a database snapshot and the data folder's other files, made even while serving."""

import os
import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from frontdesk.database.copying import copy
from frontdesk.database.engine import Database
from frontdesk.database.schema import migrate
from frontdesk.domain.errors import SetupError
from frontdesk.domain.text import storable
from frontdesk.folder.data_folder import DataFolder


def backup(folder: DataFolder, wanted: Path | None, now: datetime) -> Path:
    """Returns the file that it wrote. A mistake in `frontdesk.toml` does not stop it."""
    folder.require_business()
    file = _destination(folder, wanted, now)
    files = belongings(folder.path)
    if garbled := next((name for name in files if storable(name) != name), None):
        raise SetupError(f"The name of {folder.path / storable(garbled)} is not UTF-8. Rename the file.")
    # Beside the destination, so that the last step is a rename.
    with TemporaryDirectory(prefix=".frontdesk-backup-", dir=file.parent) as scratch:
        snapshot, draft = Path(scratch, SNAPSHOT), Path(scratch, "draft")
        with folder.database() as database, closing(Database.sqlite(snapshot)) as copied:
            migrate(copied)
            with database.transaction(write=False) as source, copied.transaction() as target:
                copy(source, target)
        pack(draft, {SNAPSHOT: snapshot, **files}, now)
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
    may_replace = not is_database and file.is_file() and (not file.stat().st_size or is_backup(file))
    if is_database or (file.exists() and not may_replace):
        raise SetupError(f"{file} is not an earlier backup, so it was not replaced. Name another file.")
    return file


FORMAT = 1
MANIFEST = "frontdesk-backup.json"
SNAPSHOT = "frontdesk.db"
_NEEDED = {SNAPSHOT, "frontdesk.toml"}
# The database's own files; hidden ones, such as .env and drafts; and what other databases leave lying.
_LEFT_OUT = re.compile(r"frontdesk\.db([.-].*)?|\..*|[^/]*(-wal|-shm|-journal|\.locks)|frontdesk-backup.*")
_UNSAFE = re.compile(r"(^|/)\.{0,2}(/|$)|\x00" + (r"|[\\:]" if os.name == "nt" else ""))
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


class _Versioned(BaseModel):
    format: int


class Manifest(_Versioned):
    created_at: datetime
    files: list[str]


def is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return MANIFEST in archive.namelist()
    except (*_DAMAGE, OSError):
        return False


def belongings(folder: Path) -> dict[str, Path]:
    """The files of a data folder that a backup takes, by their names in it."""
    if not folder.is_dir():
        return {}
    kept = [entry for entry in sorted(folder.iterdir()) if not _LEFT_OUT.fullmatch(entry.name)]
    return {
        file.relative_to(folder).as_posix(): file
        for entry in kept
        for file in _files(entry, {folder.resolve()})
        # An empty one is a process's lock; one with contents pins the MCP servers.
        if not (file.suffix == ".lock" and not file.stat().st_size) and not is_backup(file)
    }


def pack(file: Path, files: Mapping[str, Path], now: datetime) -> None:
    """Writes a new file that only its owner can read, through to the disk."""
    with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            manifest = Manifest(format=FORMAT, created_at=now, files=list(files))
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
            for name, source in files.items():
                archive.write(source, name)
        out.flush()
        os.fsync(out.fileno())


def unpack(file: Path, into: Path) -> Manifest:
    """Checks each name before it writes any, and each file's checksum as it is read."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = _checked(file, archive)
            needed = sum(archive.getinfo(name).file_size for name in manifest.files)
            if needed > shutil.disk_usage(into).free:
                raise SetupError(f"{file} unpacks to {needed // 10**6} MB. Free that much disk space first.")
            for name in manifest.files:
                _extract(archive, name, into / name)
            return manifest
    except (*_DAMAGE, FileExistsError, NotADirectoryError):
        raise damaged(file) from None


def damaged(file: Path) -> SetupError:
    return SetupError(f"{file} is damaged, or is no Frontdesk backup. Use another copy. Nothing was changed.")


def too_new(file: Path) -> SetupError:
    return SetupError(f"{file} was made by a newer Frontdesk. Upgrade Frontdesk. Nothing was changed.")


def _checked(file: Path, archive: zipfile.ZipFile) -> Manifest:
    listed = archive.read(MANIFEST)
    if _Versioned.model_validate_json(listed).format > FORMAT:
        raise too_new(file)
    manifest = Manifest.model_validate_json(listed)
    for name in {*manifest.files, *archive.namelist()} - {MANIFEST, SNAPSHOT}:
        is_link = stat.S_ISLNK(archive.getinfo(name).external_attr >> 16)
        if is_link or _UNSAFE.search(name) or _LEFT_OUT.fullmatch(name.partition("/")[0]):
            raise SetupError(f"{file} holds the unsafe path {name!r}. Use another copy. Nothing was changed.")
    if not _NEEDED.issubset(manifest.files) or {*manifest.files, MANIFEST} != set(archive.namelist()):
        raise damaged(file)
    return manifest


def _extract(archive: zipfile.ZipFile, name: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(name) as source, target.open("xb") as out:
        shutil.copyfileobj(source, out)
        out.flush()
        os.fsync(out.fileno())
    target.chmod(0o600 | (archive.getinfo(name).external_attr >> 16) & stat.S_IXUSR)


def _files(entry: Path, above: set[Path]) -> Iterator[Path]:
    """Follows links, since `docs` is often one, but not round in a circle."""
    if entry.is_file():
        yield entry
    elif entry.is_dir() and entry.resolve() not in above:
        for child in sorted(entry.iterdir()):
            yield from _files(child, above | {entry.resolve()})
