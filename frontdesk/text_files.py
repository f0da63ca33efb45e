"""Reads the owner's text files however an editor saved them, and writes files whole or not at all."""

import codecs
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from domain.decoding import decode
from domain.errors import SetupError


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
    line = source.readline()
    if line.count(0) > len(line) // 8 or line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        line += source.read()
    while line:
        yield from decode(line).removesuffix("\n").split("\n")
        line = source.readline()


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
