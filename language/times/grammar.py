r"""Patterns that live in data files, one set for each language, all tried on every message.

A grammar file has three kinds of table:

    [terms]           link = 'to|until'             a piece of a pattern, used as {link}
    [words.weekday]   'tue(?:s|sday)?' = 1          a term whose words each have a meaning
    [patterns]        date = ['on <weekday>']       what the code asks for by name, tried in order

`<weekday>` captures that term under its own name, and `<hour:number>` under another. Line breaks in a
pattern are dropped. Patterns see the message in lower case with single spaces, and `\b` and `\d` are
ASCII. To keep reading linear, every repeat in a pattern has an upper bound.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent.parent / "data"

MARKS = {
    name: chr(0xE000 + n) for n, name in enumerate(["OTHER", "DAY", "PART", "CLOCK", "LENGTH", "CONTACT"])
}
"""What stands in for words that are already read. Each is a term too, so patterns can lean on them."""

_TERM = re.compile(r"\{([A-Za-z_]+)\}")
_CAPTURE = re.compile(r"(?<!\(\?P)<(?:([a-z_]+):)?([a-z_]+)>")
_LINE_BREAK = re.compile(r"\n *")

File = dict[str, Any]


@cache
def _load(path: Path) -> File:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _files(name: str, figures_path: Path | None) -> list[File]:
    """Read at import, since a turn must not block its event loop on a file."""
    figures = _load(figures_path) if figures_path else {}
    shared = MARKS | figures.get("terms", {})
    files = []
    for path in sorted(DATA.glob(f"*/{name}.toml")):
        basics, own = _load(path.with_name("basics.toml")), _load(path)
        words = basics.get("words", {}) | own.get("words", {})
        terms = {term: "|".join(table) for term, table in words.items()}
        terms |= shared | basics.get("terms", {}) | own.get("terms", {})
        files.append(own | {"words": words, "terms": terms})
    return [*files, figures | {"terms": shared}]


class Grammar:
    """Every language's `<name>.toml` over its `basics.toml`, then `figures`, which needs no language."""

    def __init__(self, name: str, figures: Path | None = None) -> None:
        self.files = _files(name, figures)
        self._compiled: dict[str, list[re.Pattern[str]]] = {}
        self._meanings: dict[str, list[tuple[re.Pattern[str], Any]]] = {}

    def patterns(self, name: str) -> list[re.Pattern[str]]:
        if name not in self._compiled:
            self._compiled[name] = [
                _compile(pattern, file["terms"])
                for file in self.files
                for pattern in file.get("patterns", {}).get(name, [])
            ]
        return self._compiled[name]

    def matches(self, name: str, text: str) -> Iterator[re.Match[str]]:
        for pattern in self.patterns(name):
            yield from pattern.finditer(text)

    def finds(self, name: str, text: str) -> bool:
        return any(pattern.search(text) for pattern in self.patterns(name))

    def meaning(self, table: str, words: str | None) -> Any:
        """What `[words.<table>]` gives for those words, in any language, or None."""
        if words is None:
            return None
        if table not in self._meanings:
            self._meanings[table] = [
                (_compile(pattern, file["terms"]), meaning)
                for file in self.files
                for pattern, meaning in file.get("words", {}).get(table, {}).items()
            ]
        return next((meaning for pattern, meaning in self._meanings[table] if pattern.fullmatch(words)), None)


def _compile(pattern: str, terms: dict[str, str]) -> re.Pattern[str]:
    return re.compile(_expand(pattern, terms), re.ASCII)


def _expand(pattern: str, terms: dict[str, str]) -> str:
    pattern = _LINE_BREAK.sub("", pattern)
    pattern = _CAPTURE.sub(lambda use: f"(?P<{use[1] or use[2]}>{{{use[2]}}})", pattern)
    return _TERM.sub(lambda use: f"(?:{_expand(terms[use[1]], terms)})", pattern)
