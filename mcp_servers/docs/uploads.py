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
from frontdesk.mcp_servers.docs.folder import STAFF, File, files_in, is_litter, why_unread
from frontdesk.mcp_servers.docs.formats.blocks import Unreadable
from frontdesk.mcp_servers.docs.formats.readers import read_blocks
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
        name = await asyncio.to_thread(self._store, file, content, replace)
        return self._described(await self._find(name))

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
        )

    def _store(self, wanted: str, content: bytes, replace: bool) -> str:
        name = _checked(wanted, {file.name for file in files_in(self.folder)})
        try:
            if problem := why_unread(name, len(content)):
                raise Unreadable(problem)
            read_blocks(PurePosixPath(name).suffix.lower(), content)
        except Unreadable as error:
            raise Invalid(f'"{name}" was not kept: {error}.', "unreadable") from None
        with editing(self.folder):
            # On some file systems, names that differ only in case are one file.
            same = [file for file in files_in(self.folder) if _folded(file.name) == _folded(name)]
            earlier = next((file for file in same if file.name == name), same[0] if same else None)
            if earlier and not replace:
                raise Conflict(
                    f'"{earlier.name}" exists. Send replace=true, or choose another name.', "document_exists"
                )
            target = earlier.entry if earlier else self.folder / name
            if not target.parent.resolve().is_relative_to(self.folder.resolve()) or target.is_dir():
                raise Conflict(f'"{name}" leads to a folder, or out of docs/. Choose another name.', "in_use")
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.is_symlink():
                target.unlink()
            write_over(target, content)
        return earlier.name if earlier else name

    def _remove(self, file: File) -> None:
        with editing(self.folder):
            file.entry.unlink(missing_ok=True)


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
