"""Measures text, joins its wrapped lines, and finds its sentences."""

import re
from collections.abc import Iterable, Iterator

from frontdesk.mcp_servers.docs.vocabulary import LANGUAGES

Span = tuple[int, int]

_LONGEST = 450
"""The encoder reads no further than about this."""
_WIDE = "\u3000-\u9fff\uff00-\uffef"
_WIDE_CHARACTER = re.compile(f"[{_WIDE}]")
_WIDE_BREAK = re.compile(f"(?<=[{_WIDE}])\n|\n(?=[{_WIDE}])")
_END = re.compile(r"[。！？]+[”’」）]*|[.!?][\"”’)\]]*(?= [^a-z])")
_ABBREVIATIONS = "|".join(re.escape(word) for each in LANGUAGES for word in each.abbreviations.split())
_NO_END = re.compile(rf"(?:\b(?:{_ABBREVIATIONS}|[a-z])|^\d+)\.$", re.IGNORECASE)
_PAUSE = re.compile(r".*(?:[,;:] |[，；：、])|.* ", re.DOTALL)
_ITEM = re.compile(r"[-*+] |[•·●▪◦‣\uf0b7\uf0a7]|\(?\d{1,2}[.)] |（?\d{1,2}[、）]")


def length(text: str) -> int:
    """In Latin letters. A Chinese character says about as much as three."""
    return len(text) + 2 * len(_WIDE_CHARACTER.findall(text))


def is_item(line: str) -> bool:
    return bool(_ITEM.match(line))


def unwrapped(lines: Iterable[str]) -> str:
    """One line. Chinese gets no space where it was broken."""
    return " ".join(_WIDE_BREAK.sub("", "\n".join(line.strip() for line in lines)).split())


def sentence_spans(text: str) -> list[Span]:
    """An item of a list, or a row of a table, counts as one sentence."""
    spans: list[Span] = []
    for line in re.finditer(".+", text):
        whole = is_item(line[0]) and length(line[0]) <= _LONGEST
        start = line.start()
        for end in [*([] if whole else _ends(text, *line.span())), line.end()]:
            spans += _pieces(text, start, end)
            start = end
    return spans


def _ends(text: str, start: int, end: int) -> Iterator[int]:
    for mark in _END.finditer(text, start, end):
        if not _NO_END.search(text[max(start, mark.end() - 12) : mark.end()]):
            yield mark.end()


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        piece = text[start : min(end, start + _LONGEST)]
        piece = piece[: _LONGEST * len(piece) // length(piece)]
        if start + len(piece) < end and (pause := _PAUSE.match(piece, len(piece) // 2)):
            piece = piece[: pause.end()]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start += len(piece)
