"""Reads the labelled sentences that the opinion reader trains on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from frontdesk import locales

NO_OPINION = "none"


@dataclass(frozen=True)
class Example:
    text: str
    stance: str
    """A sentiment, or `NO_OPINION`."""
    topics: frozenset[str] = frozenset()


def examples() -> list[Example]:
    """Those of every language. A fragment, such as "tomorrow at 2", holds no opinion."""
    found = [each for path in locales.files("understanding/opinions.txt") for each in read_examples(path)]
    for path in locales.files("understanding/fragments.txt"):
        found += [Example(line, NO_OPINION) for _, line in sections(path)]
    return found


def read_examples(path: Path) -> list[Example]:
    return [Example(line, stance, frozenset(topics)) for (stance, *topics), line in sections(path)]


def sections(path: Path) -> Iterator[tuple[list[str], str]]:
    """Each line with the words of the heading above it, as in `[negative service waiting]`."""
    heading: list[str] = []
    for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("["):
            heading = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield heading, line
