"""A message being read: each find is struck out, so that no words are read twice."""

import re
import string
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from frontdesk.understanding.grammar import MARKS, Grammar

BASICS = Grammar("basics")

_UNSEEN = re.compile("[\x00-\x08\u200b-\u200f\u2060\ufdfa\ufdfb\ufeff\ufe0e\ufe0f\ud800-\uf8ff]")
_HALF = re.compile(r"(\d)? ?½")
_SPACE = re.compile(r"\s+")
_PUNCTUATION = str.maketrans("‘’`“”「」‐‑–—−〜⁄。、", '\'\'\'""""-----~/.,')


@dataclass(frozen=True)
class Find:
    start: int
    end: int
    groups: dict[str, str]
    """The captures that took part."""
    match: re.Match[str]


class Message:
    def __init__(self, text: str) -> None:
        text = _HALF.sub(lambda half: f"{half[1] or ' 0'}.5", _UNSEEN.sub("", text))
        # A Chinese full stop must not turn into a decimal point.
        text = unicodedata.normalize("NFKC", text).replace("。", ". ").translate(_PUNCTUATION).strip()
        self.written = _SPACE.sub(lambda space: ", " if "\n" in space[0] else " ", text)
        self.folded = self.written.translate(_folding())
        """Letter for letter the same as `written`, in the forms that patterns use."""
        self.rest = self.folded

    def take(self, grammar: Grammar, name: str, mark: str = "OTHER") -> list[Find]:
        """Strikes out all that those patterns find, and returns it in the message's order."""
        taken = []
        for find in self.look(grammar, name):
            self.strike(find.start, find.end, mark)
            taken.append(find)
        return sorted(taken, key=lambda find: find.start)

    def look(self, grammar: Grammar, name: str) -> Iterator[Find]:
        """Finds in the patterns' order. A group named `it` narrows a find; the rest is then only context."""
        for pattern in grammar.patterns(name, self.rest):
            for match in pattern.finditer(self.rest):
                groups = {group: words for group, words in match.groupdict().items() if words is not None}
                yield Find(*match.span("it" if "it" in groups else 0), groups, match)

    def strike(self, start: int, end: int, mark: str = "OTHER") -> None:
        self.rest = self.rest[:start] + MARKS[mark] * (end - start) + self.rest[end:]

    def as_written(self, find: Find, group: str) -> str:
        return self.written[slice(*find.match.span(group))]


@cache
def _folding() -> dict[int, int]:
    table = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
    for file in BASICS.files:
        if variants := file.get("variants"):
            table |= str.maketrans(variants["written"], variants["read_as"])
    return table
