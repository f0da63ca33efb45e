"""A text file's lines, in whatever encoding it was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from frontdesk.domain.text.decoding import encoding_of
from frontdesk.transfer.importing.remarks import Place, Unreadable

_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")


def find_encoding(file: IO[bytes], given: str | None) -> str:
    if given:
        try:
            "".encode(given)
            io.TextIOWrapper(io.BytesIO(), given)
            return codecs.lookup(given).name
        except (LookupError, ValueError):
            raise Unreadable("unknown_encoding", value=given) from None
    file.seek(0)
    encoding = encoding_of(file)
    file.seek(0)
    start = file.read(4096).decode(encoding, errors="replace")
    if start.startswith("%PDF") or len(_CONTROL.findall(start)) > 2 + len(start) / 50:
        raise Unreadable("not_a_table")
    return encoding


def lines_of(file: IO[bytes], encoding: str) -> Iterator[tuple[int, str]]:
    """Each with its number and its own line end, which may be part of a quoted cell."""
    file.seek(0)
    text, number = io.TextIOWrapper(file, encoding, "surrogateescape", newline=""), 0
    try:
        for number, line in enumerate(text, 1):
            if _UNDECODED.search(line):
                raise Unreadable("undecodable", Place(number), encoding=encoding)
            yield number, line.lstrip("\ufeff") if number == 1 else line.removesuffix("\x1a")
    except UnicodeError:
        raise Unreadable("undecodable", Place(number + 1), encoding=encoding) from None
    finally:
        if not file.closed:
            text.detach()
