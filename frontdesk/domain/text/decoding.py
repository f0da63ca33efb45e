"""Turns a text file's bytes into text, however an editor saved it."""

import codecs
import re
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SAMPLE = 200_000
_USUAL = re.compile("[\t\n\r -~\xa0-\xff\u2010-\u2026\u3000-\u303f\u4e00-\u9fff\uff01-\uff5e]")


def decode(content: bytes) -> str:
    text = content.decode(encoding_of(content), errors="replace")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(content: bytes) -> str:
    if marked := next((name for mark, name in _MARKS if content.startswith(mark)), None):
        return marked
    if 0 in content and (name := _utf_16(content[:_SAMPLE])):
        return name
    # One stray byte, pasted in from elsewhere, does not make the rest another encoding.
    others = _not_ascii(content, "utf-8")
    if others.count("\ufffd") <= len(others) / 10:
        return "utf-8"
    return _legacy(content)


def _utf_16(content: bytes) -> str | None:
    """With no mark, Latin text shows by its zeros, and Chinese by making sense."""
    if content.count(0) > len(content) // 8:
        return "utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"
    with suppress(UnicodeDecodeError):
        content.decode()
        return None
    for name in ("utf-16-le", "utf-16-be"):
        text = content.decode(name, errors="replace")
        if len(_USUAL.findall(text)) >= 0.98 * len(text):
            return name
    return None


def _legacy(content: bytes) -> str:
    """Western text has lone accented letters among plain ones; Chinese has runs of two-byte characters."""
    simplified, traditional = _not_ascii(content, "gb18030"), _not_ascii(content, "cp950")
    if _share(simplified, "gb2312", b"\xf8") >= 0.8:
        return "gb18030"
    in_runs = sum(map(len, re.findall(rb"(?:[\x81-\xfe][\x40-\xfe]){3,}", content))) / 2
    if in_runs <= len(simplified) / 3:
        return "cp1252"
    # Traditional characters, in Big5 or in GBK. The right reading gives the everyday ones.
    return (
        "cp950" if _share(traditional, "big5", b"\xc7") > _share(simplified, "big5", b"\xc7") else "gb18030"
    )


def _not_ascii(content: bytes, encoding: str) -> str:
    return re.sub("[\x00-\x7f]+", "", content.decode(encoding, errors="replace"))


def _share(letters: str, table: str, end: bytes) -> float:
    """Of the letters, those that the table lists before `end`. Both tables put common characters first."""
    codes = [letter.encode(table, errors="ignore") for letter in letters[:_SAMPLE]]
    return sum(b"" < code < end for code in codes) / len(codes) if codes else 0
