r"""Patterns that live in data files, one set for each language.

A grammar file has three kinds of table:

    [terms]           link = 'to|until'             a piece of a pattern, used as {link}
    [words.weekday]   'tue(?:s|sday)?' = 1          a term whose words each have a meaning
    [patterns]        date = ['on <weekday>']       what the code asks for by name, tried in order

`<weekday>` captures that term under its own name, and `<hour:number>` under another. Line breaks in a
pattern are dropped. Patterns see the message in lower case with single spaces, and `\b` and `\d` are
ASCII. To keep reading linear, every repeat in a pattern has an upper bound.

To save time, a file may give its `script`. Its patterns are then tried only on text that has a letter of
it, except for those whose names it lists as `in_any_script`.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from frontdesk import locales

MARKS = {
    name: chr(0xE000 + n) for n, name in enumerate(["OTHER", "DAY", "PART", "CLOCK", "LENGTH", "CONTACT"])
}
"""What stands in for words that are already read. Each is a term too, so patterns can lean on them."""

_TERM = re.compile(r"\{([A-Za-z_]+)\}")
_CAPTURE = re.compile(r"(?<!\(\?P)<(?:([a-z_]+):)?([a-z_]+)>")
_LINE_BREAK = re.compile(r"\n *")

File = dict[str, Any]


def _files(name: str, figures_path: Path | None) -> list[File]:
    """Read at import, since a turn must not block its event loop on a file."""
    figures = tomllib.loads(figures_path.read_text(encoding="utf-8")) if figures_path else {}
    shared = MARKS | figures.get("terms", {})
    files = []
    for language, own in locales.tables(f"understanding/{name}.toml").items():
        basics = locales.tables("understanding/basics.toml").get(language, {})
        words = basics.get("words", {}) | own.get("words", {})
        terms = {term: "|".join(table) for term, table in words.items()}
        terms |= shared | basics.get("terms", {}) | own.get("terms", {})
        files.append(own | {"words": words, "terms": terms})
    return [*files, figures | {"terms": shared}]


class Grammar:
    """Every language's `<name>.toml` over its `basics.toml`, then `figures`, which needs no language."""

    def __init__(self, name: str, figures: Path | None = None) -> None:
        self.files = _files(name, figures)
        self._compiled: dict[str, list[tuple[re.Pattern[str] | None, list[re.Pattern[str]]]]] = {}
        self._meanings: dict[str, list[tuple[re.Pattern[str], Any]]] = {}

    def patterns(self, name: str, text: str | None = None) -> list[re.Pattern[str]]:
        """With a `text`, less those whose script it lacks."""
        if name not in self._compiled:
            self._compiled[name] = [
                (_script(file, name), [_compile(pattern, file["terms"]) for pattern in written])
                for file in self.files
                if (written := file.get("patterns", {}).get(name))
            ]
        found = []
        for script, patterns in self._compiled[name]:
            if script is None or text is None or script.search(text):
                found += patterns
        return found

    def matches(self, name: str, text: str) -> Iterator[re.Match[str]]:
        for pattern in self.patterns(name, text):
            yield from pattern.finditer(text)

    def finds(self, name: str, text: str) -> bool:
        return any(pattern.search(text) for pattern in self.patterns(name, text))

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


def _script(file: File, name: str) -> re.Pattern[str] | None:
    needed = "script" in file and name not in file.get("in_any_script", ())
    return re.compile(file["script"]) if needed else None


def _compile(pattern: str, terms: dict[str, str]) -> re.Pattern[str]:
    return re.compile(_expand(pattern, terms), re.ASCII)


def _expand(pattern: str, terms: dict[str, str]) -> str:
    pattern = _LINE_BREAK.sub("", pattern)
    pattern = _CAPTURE.sub(lambda use: f"(?P<{use[1] or use[2]}>{{{use[2]}}})", pattern)
    return _TERM.sub(lambda use: f"(?:{_expand(terms[use[1]], terms)})", pattern)
