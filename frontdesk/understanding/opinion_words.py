"""Finds the words of a text that praise, blame or name a topic, and the places where its clauses meet."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from frontdesk import locales
from frontdesk.understanding.opinion_examples import sections

# Han is written without spaces, so each character is a unit of its own.
_UNIT = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:'[a-z]+)?|[^\s-]")
_NEGATION_REACH = 4
_UNINFLECTED = frozenset({"negation", "contrast", "concession", "joint", "abbreviation", "plain", "request"})
_STOPS = frozenset(",.;:!?。、")


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    tags: frozenset[str]
    negated: bool = False

    @property
    def leaning(self) -> int:
        """1 for praise and -1 for blame."""
        return (("positive" in self.tags) - ("negative" in self.tags)) * (-1 if self.negated else 1)


def normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def units(text: str) -> list[str]:
    return [unit.lower() for unit in _UNIT.findall(text)]


class Lexicon:
    def __init__(self, entries: Mapping[tuple[str, ...], frozenset[str]]) -> None:
        self._entries = entries
        self._longest = max(map(len, entries))

    @classmethod
    def read(cls) -> Self:
        """The words of every language, since people mix them."""
        entries: dict[tuple[str, ...], frozenset[str]] = {}
        inflected: dict[tuple[str, ...], frozenset[str]] = {}
        for path in locales.files("understanding/opinion_words.txt"):
            listed = [(tags, each) for tags, line in sections(path) for each in line.split(", ")]
            endings = [each for tags, each in listed if tags == ["ending"]]
            for tags, each in listed:
                if tags == ["ending"]:
                    continue
                key = tuple(units(each))
                entries[key] = entries.get(key, frozenset()).union(tags)
                if not _UNINFLECTED.intersection(tags) and len(key[-1]) > 2:
                    inflected |= {(*key[:-1], key[-1] + ending): entries[key] for ending in endings}
        return cls(inflected | entries)

    def find(self, text: str) -> Iterator[Word]:
        """The listed words in a normalised text, in order."""
        matches = list(_UNIT.finditer(text))
        found = [match[0].lower() for match in matches]
        at, negated_until = 0, 0
        while at < len(found):
            sizes = range(min(self._longest, len(found) - at), 0, -1)
            size = next((size for size in sizes if tuple(found[at : at + size]) in self._entries), 1)
            tags = self._entries.get(tuple(found[at : at + size]), frozenset())
            if tags:
                yield Word(matches[at].start(), matches[at + size - 1].end(), tags, at < negated_until)
            # In "never a cold coffee or a rude word", the "or" carries the negation on.
            if "negation" in tags or ("alternative" in tags and negated_until):
                negated_until = at + size + _NEGATION_REACH
            elif found[at] in _STOPS or tags & {"contrast", "joint"}:
                negated_until = 0
            at += size
