"""Finds the files in the documents' folder, and says who may read each."""

import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from frontdesk.domain.text.decoding import decode
from frontdesk.mcp_servers.docs.formats.readers import READERS

STAFF = "staff"
_MOST_BYTES = 50_000_000
_LITTER = re.compile(
    r"[.~].*|#.*#|.*(?:~|\.(?:tmp|swp|bak|part|crdownload))|thumbs\.db|desktop\.ini|__macosx",
    re.IGNORECASE | re.DOTALL,
)
"""Hidden files, and what editors, browsers and desktops leave about."""


@dataclass(frozen=True)
class File:
    """Equal to an earlier one only if it has not changed since."""

    name: str
    """Its path inside the folder, as answers cite it."""
    path: Path
    staff_only: bool
    size: int = 0
    version: tuple[int, ...] = ()
    problem: str = ""
    link: Path | None = None
    """The link that led to `path`."""

    @property
    def entry(self) -> Path:
        """What stands in the folder under its name."""
        return self.link or self.path

    @property
    def is_plain_file(self) -> bool:
        return bool(self.version) and self.path.is_file()

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()


def files_in(folder: Path) -> list[File]:
    """A folder that does not exist has no files."""
    root = Path(os.path.realpath(folder))
    return list(_Walk(root).files(root, "")) if root.is_dir() else []


class _Walk:
    def __init__(self, root: Path) -> None:
        self._root = root
        # `staff` may itself be a link, to a folder of another name.
        self._staff = Path(os.path.realpath(root / STAFF))
        self._staff_is_linked = self._staff != root / STAFF and self._staff.is_relative_to(root)

    def files(self, folder: Path, prefix: str) -> Iterator[File]:
        staff_only = self._is_for_staff(folder)
        try:
            names = sorted(each.name for each in folder.iterdir())
        except OSError as error:
            yield File(prefix or ".", folder, staff_only, problem=f"it cannot be opened: {error.strerror}")
            return
        # A browser saves a page's pictures and scripts in a folder beside it.
        of_pages = {f"{name.rpartition('.')[0]}_files" for name in names if name.endswith((".html", ".htm"))}
        for name in names:
            if not is_litter(name) and name not in of_pages:
                yield from self._entry(folder / name, prefix + _legible(name), staff_only)

    def _entry(self, path: Path, name: str, staff_only: bool) -> Iterator[File]:
        link = None
        try:
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                yield from self.files(path, f"{name}/")
                return
            if stat.S_ISLNK(status.st_mode):
                target = Path(os.path.realpath(path))
                if problem := self._refusal(target, staff_only):
                    yield File(name, path, staff_only or self._is_for_staff(path), problem=problem)
                    return
                link, path, status = path, target, target.stat()
        except OSError as error:
            yield File(name, path, staff_only, problem=f"it cannot be opened: {error.strerror}")
            return
        version = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
        is_ordinary = stat.S_ISREG(status.st_mode)
        problem = why_unread(name, status.st_size) if is_ordinary else "it is not an ordinary file"
        yield File(name, path, staff_only, status.st_size, version, problem, link)

    def _refusal(self, target: Path, staff_only: bool) -> str:
        if not target.is_relative_to(self._root):
            return "it is a link that leads out of the folder; copy the file in instead"
        if self._is_for_staff(target.parent) and not staff_only:
            return f"it is a link from a public folder into {STAFF}/"
        if any(is_litter(part) for part in target.relative_to(self._root).parts):
            return "it is a link to a hidden file"
        return "it is a link to a folder, which is read under its own name" if target.is_dir() else ""

    def _is_for_staff(self, folder: Path) -> bool:
        named = STAFF in (part.casefold() for part in folder.parts[len(self._root.parts) :])
        return named or (self._staff_is_linked and folder.is_relative_to(self._staff))


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def why_unread(name: str, size: int) -> str:
    if PurePath(name).suffix.lower() not in READERS:
        return f"only {', '.join(READERS)} files are read; save it as one of those"
    return f"it is over {_MOST_BYTES // 10**6} MB; split it" if size > _MOST_BYTES else ""


def _legible(name: str) -> str:
    """An archive made on Windows unpacks to names that are not UTF-8."""
    return name if name.isprintable() else " ".join(decode(os.fsencode(name)).split())
