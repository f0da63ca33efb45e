"""Finds the files in the documents' folder, and says who may read each."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePath

from frontdesk.domain.text.decoding import decode
from frontdesk.mcp_servers.docs.formats.readers import READERS
from frontdesk.mcp_servers.docs.vocabulary import pattern

STAFF, ANSWERS = "staff", "answers"
_STAFF_FOLDER, _STAFF_FILE = pattern("staff_folder"), pattern("staff_file")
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
        # A staff folder may itself be a link, to a folder of another name.
        linked = (Path(os.path.realpath(each)) for each in root.glob("*") if _says(_STAFF_FOLDER, each.name))
        self._staff = [each for each in linked if each.is_relative_to(root) and each.is_dir()]

    def files(self, folder: Path, prefix: str) -> Iterator[File]:
        try:
            names = sorted(each.name for each in folder.iterdir())
        except OSError as error:
            problem = f"it cannot be opened: {error.strerror}"
            yield File(prefix or ".", folder, is_for_staff(prefix), problem=problem)
            return
        # A browser saves a page's pictures and scripts in a folder beside it.
        of_pages = {f"{name.rpartition('.')[0]}_files" for name in names if name.endswith((".html", ".htm"))}
        for name in names:
            if not is_litter(name) and name not in of_pages:
                yield from self._entry(folder / name, prefix + _legible(name))

    def _entry(self, path: Path, name: str) -> Iterator[File]:
        link, staff_only = None, self._is_for_staff(path)
        try:
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                yield from self.files(path, f"{name}/")
                return
            if stat.S_ISLNK(status.st_mode):
                target = Path(os.path.realpath(path))
                if problem := self._refusal(target, staff_only):
                    yield File(name, path, staff_only, problem=problem)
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
        if self._is_for_staff(target) and not staff_only:
            return "it is a public link to what is for staff only"
        if any(is_litter(part) for part in target.relative_to(self._root).parts):
            return "it is a link to a hidden file"
        return "it is a link to a folder, which is read under its own name" if target.is_dir() else ""

    def _is_for_staff(self, path: Path) -> bool:
        name = "/".join(map(_legible, path.parts[len(self._root.parts) :]))
        return is_for_staff(name) or any(map(path.is_relative_to, self._staff))


def is_for_staff(name: str) -> bool:
    """Whether a path inside the folder says so. A lesson's file is named after a visitor's question."""
    *folders, file = name.split("/")
    if any(_says(_STAFF_FOLDER, folder) for folder in folders):
        return True
    return folders != [ANSWERS] and _says(_STAFF_FILE, file)


@lru_cache(maxsize=10_000)
def _says(words: re.Pattern[str], name: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Za-z])", " ", unicodedata.normalize("NFKC", name))
    return bool(words.search(" ".join(re.findall(r"[^\W_]+", spaced))))


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def why_unread(name: str, size: int) -> str:
    if PurePath(name).suffix.lower() not in READERS:
        return f"only {', '.join(READERS)} files are read; save it as one of those"
    return f"it is over {_MOST_BYTES // 10**6} MB; split it" if size > _MOST_BYTES else ""


def _legible(name: str) -> str:
    """An archive made on Windows unpacks to names that are not UTF-8."""
    return name if name.isprintable() else " ".join(decode(os.fsencode(name)).split())
