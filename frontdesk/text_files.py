"""Reads the owner's text files however an editor saved them, and writes files whole or not at all."""

import codecs
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from domain.errors import SetupError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(file: Path) -> str:
    try:
        return decode(file.read_bytes())
    except OSError as error:
        raise SetupError(f"{file} cannot be read: {error.strerror}.") from None


def input_lines() -> Iterator[str]:
    """Standard input, a line at a time as it comes."""
    # A reader of our own: Python cannot exit cleanly while a thread waits on `sys.stdin`.
    source = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    line = source.readline()
    if line.count(0) > len(line) // 8 or line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        line += source.read()
    while line:
        yield from decode(line).removesuffix("\n").split("\n")
        line = source.readline()


def decode(content: bytes) -> str:
    text = content.decode(_encoding(content), errors="replace")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def write_new(file: Path, text: str) -> None:
    """Only its owner can read it. If the file exists, or another process gets there first, that one stays."""
    handle, draft = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as writing:
            writing.write(text)
            writing.flush()
            os.fsync(handle)
        try:
            os.link(draft, file)
        except FileExistsError:
            pass
        except OSError:
            # Some mounted folders have no hard links.
            if not file.exists():
                Path(draft).rename(file)
    finally:
        with suppress(FileNotFoundError):
            Path(draft).unlink()


def _encoding(content: bytes) -> str:
    if marked := next((name for mark, name in _MARKS if content.startswith(mark)), None):
        return marked
    if content.count(0) > len(content) // 8:
        return "utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"
    with suppress(UnicodeDecodeError):
        content.decode()
        return "utf-8"
    # Western text has lone accented letters among plain ones; common Chinese has two high bytes a character.
    with suppress(UnicodeDecodeError):
        wide = [letter for letter in content.decode("gb18030") if not letter.isascii()]
        if sum(len(letter.encode("gb2312", errors="ignore")) == 2 for letter in wide) >= 0.8 * len(wide):
            return "gb18030"
    return "cp1252"
