"""Lists, stores and removes the files in `docs/`."""

import asyncio
import os
import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from frontdesk.domain.errors import Conflict, Invalid, Missing
from frontdesk.domain.files import editing, write_over
from frontdesk.domain.knowledge import StoredDocument
from frontdesk.mcp_servers.docs.folder import STAFF, File, files_in, is_for_staff, is_litter, why_unread
from frontdesk.mcp_servers.docs.formats.blocks import Unreadable
from frontdesk.mcp_servers.docs.formats.readers import read_safely
from frontdesk.mcp_servers.docs.library import Library

_LONGEST_NAME = 255
"""Bytes, on the usual file systems. A Chinese character takes three."""
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]|^(con|prn|aux|nul|com\d|lpt\d)\.', re.IGNORECASE)


@dataclass(frozen=True)
class Uploads:
    folder: Path
    library: Library

    async def listed(self) -> list[StoredDocument]:
        return [self._described(file) for file in await self.library.files()]

    async def store(self, file: str, content: bytes, *, replace: bool) -> StoredDocument:
        name, unread = await asyncio.to_thread(self._store, file, content, replace)
        return self._described(await self._find(name)).model_copy(update={"unread_pages": unread})

    async def path_of(self, file: str) -> Path:
        found = await self._find(file)
        if not found.is_plain_file:
            raise Conflict(f'"{file}" cannot be fetched: {found.problem}.', "unreadable")
        return found.path

    async def remove(self, file: str) -> None:
        await asyncio.to_thread(self._remove, await self._find(file))

    async def _find(self, name: str) -> File:
        """Only a name that the folder's own listing gives, so none can lead out of it."""
        if found := next((each for each in await self.library.files() if each.name == name), None):
            return found
        raise Missing(f'There is no document "{name}".', "unknown_document")

    def _described(self, file: File) -> StoredDocument:
        read = self.library.as_read(file)
        problem = read.problem if read else file.problem
        return StoredDocument(
            file=file.name,
            staff_only=file.staff_only,
            size=file.size,
            modified_at=datetime.fromtimestamp(file.version[1] / 1e9, UTC) if file.version else None,
            status="skipped" if problem else "ready" if read else "reading",
            passages=len(read.passages) if read else 0,
            problem=problem or None,
            code=(read.code if read else Unreadable.code) if problem else None,
            unread_pages=list(read.unread_pages) if read else [],
        )

    def _store(self, wanted: str, content: bytes, replace: bool) -> tuple[str, list[int]]:
        """Gives the name that it is kept under, and its unread pages."""
        name = _checked(wanted, {file.name for file in files_in(self.folder)})
        try:
            if problem := why_unread(name, len(content)):
                raise Unreadable(problem)
            read = read_safely(PurePosixPath(name).suffix.lower(), content)
        except Unreadable as error:
            raise Invalid(f'"{name}" was not kept: {error}.', error.code) from None
        with editing(self.folder):
            # On some file systems, names that differ only in case are one file.
            files = files_in(self.folder)
            same = [file for file in files if _folded(file.name) == _folded(name)]
            earlier = next((file for file in same if file.name == name), same[0] if same else None)
            if earlier and not replace:
                raise Conflict(
                    f'"{earlier.name}" exists. Send replace=true, or choose another name.', "document_exists"
                )
            copies = _public_copies(files, name, content, earlier, replace) if is_for_staff(name) else []
            target = earlier.entry if earlier else self.folder / name
            if not target.parent.resolve().is_relative_to(self.folder.resolve()) or target.is_dir():
                raise Conflict(f'"{name}" leads to a folder, or out of docs/. Choose another name.', "in_use")
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.is_symlink():
                target.unlink()
            write_over(target, content)
            for copy in copies:
                copy.entry.unlink(missing_ok=True)
        return earlier.name if earlier else name, list(read.unread_pages)

    def _remove(self, file: File) -> None:
        with editing(self.folder):
            file.entry.unlink(missing_ok=True)


def _public_copies(
    files: list[File], name: str, content: bytes, earlier: File | None, replace: bool
) -> list[File]:
    """Those that must go when a file is stored for staff: with its content, or else with its name."""
    versions = [content, *([earlier.path.read_bytes()] if earlier and earlier.is_plain_file else [])]
    public = [file for file in files if not file.staff_only and file.is_plain_file]
    sized = (file for file in public if file.size in map(len, versions))
    copies = [file for file in sized if file.path.read_bytes() in versions]
    # A public and a staff document that already stand side by side under one name are two documents.
    own = _folded(PurePosixPath(name).name)
    named = [] if earlier else [file for file in public if _folded(PurePosixPath(file.name).name) == own]
    if (others := [file for file in named if file not in copies]) and not replace:
        listed = ", ".join(f'"{file.name}"' for file in others)
        raise Conflict(
            f"{listed} is public, and differs. Send replace=true to remove it, or choose another name.",
            "public_copy",
        )
    return [*copies, *others]


def _checked(wanted: str, existing: set[str]) -> str:
    if wanted in existing:
        return wanted
    tidy = " ".join(unicodedata.normalize("NFC", wanted).split())
    name = tidy.removeprefix(f"{STAFF}/")
    if "/" in name or "\\" in name:
        raise _bad_name(f"cannot hold a slash, but for {STAFF}/ in front")
    if not name.isprintable() or (os.name == "nt" and _NOT_ON_WINDOWS.search(name)):
        raise _bad_name("holds a character that no file's name may")
    if not name or is_litter(name):
        raise _bad_name("is that of a hidden or temporary file")
    if len(name.encode()) > _LONGEST_NAME:
        raise _bad_name(f"is over {_LONGEST_NAME} letters, or {_LONGEST_NAME // 3} Chinese characters")
    return tidy


def _bad_name(why: str) -> Invalid:
    return Invalid(f"The file's name {why}. Rename it.", "bad_name")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
