"""Turns a text file's bytes into text, however an editor saved it."""

from collections.abc import Iterable
from io import BytesIO
from itertools import islice

import chardet

_USUAL = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp1252")


def decode(content: bytes, *, is_web_page: bool = False) -> str:
    text = content.decode(encoding_of(BytesIO(content), is_web_page=is_web_page), errors="replace")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(lines: Iterable[bytes], *, is_web_page: bool = False) -> str:
    """A web page can declare any encoding. Plain lines tell nothing, and would drown the few that do."""
    telling = (line for line in lines if not line.isascii() or b"\0" in line or b"charset" in line.lower())
    found = chardet.detect(
        b"".join(islice(telling, 2000)),
        include_encodings=None if is_web_page else _USUAL,
        no_match_encoding="utf-8",
        prefer_superset=True,
        compat_names=False,
    )
    return found["encoding"] or "utf-8"
