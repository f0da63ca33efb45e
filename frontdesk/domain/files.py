"""Reads the owner's text files however an editor saved them, and writes files whole or not at all."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from frontdesk.domain.errors import Conflict, SetupError
from frontdesk.domain.text.decoding import decode, encoding_of

_LOCK_SECONDS = 20


def read_text(file: Path) -> str:
    try:
        return decode(file.read_bytes())
    except OSError as error:
        raise SetupError(f"{file} cannot be read: {error.strerror}.") from None


def read_pasted(file: Path) -> str:
    """For settings, which people copy from pages: without a code fence or no-break spaces. Lines stay put."""
    return re.sub(r"(?m)^```\w*$", "", read_text(file).replace("\xa0", " "))


def input_lines() -> Iterator[str]:
    """Standard input, a line at a time as it comes."""
    # A reader of our own: Python cannot exit cleanly while a thread waits on `sys.stdin`.
    source = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    # In UTF-16 and UTF-32, the byte that ends a line is also a part of other characters.
    is_wide = encoding_of([source.peek()]).startswith(("utf-16", "utf-32"))
    for piece in [source.read()] if is_wide else source:
        yield from decode(piece).removesuffix("\n").split("\n")


def write_new(file: Path, text: str) -> None:
    """Only its owner can read it. If the file exists, or another process gets there first, that one stays."""
    with _draft(file, text.encode()) as draft:
        try:
            os.link(draft, file)
        except FileExistsError:
            pass
        except OSError:
            # Some mounted folders have no hard links.
            if not file.exists():
                draft.rename(file)


def write_over(file: Path, content: bytes) -> None:
    """A reader sees the old file or the new one. A link stays a link, and the permissions stay."""
    target = file.resolve()
    with _draft(target, content) as draft:
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def editing(file: Path) -> Iterator[None]:
    """Keeps other editors of ours off the file or folder, in any process, and words a failure to write."""
    try:
        with FileLock(file.with_name(f".{file.name}.lock"), timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise Conflict(f"Another change to {file.name} is under way. Try again.", "busy") from None
    except OSError as error:
        raise Conflict(f"{file.name} cannot be written: {error.strerror}.", "not_writable") from None


@contextmanager
def _draft(file: Path, content: bytes) -> Iterator[Path]:
    handle, draft = tempfile.mkstemp(dir=file.parent, prefix=".draft-")
    try:
        with os.fdopen(handle, "wb") as writing:
            writing.write(content)
            writing.flush()
            os.fsync(handle)
        yield Path(draft)
    finally:
        Path(draft).unlink(missing_ok=True)
