"""Reads the labelled sentences that the opinion reader trains on."""

from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parent / "data"

TOPICS = ("food", "service", "waiting", "price", "ambience", "cleanliness", "delivery", "rooms")
NO_OPINION = "none"


@dataclass(frozen=True)
class Example:
    text: str
    stance: str
    """A sentiment, or `NO_OPINION`."""
    topics: frozenset[str] = frozenset()


def examples() -> list[Example]:
    """Those of every language. A fragment, such as "tomorrow at 2", holds no opinion."""
    found = [each for path in sorted(DATA.glob("*/opinions.txt")) for each in read_examples(path)]
    for path in sorted(DATA.glob("*/fragments.txt")):
        found += [Example(line, NO_OPINION) for line in _lines(path)]
    return found


def read_examples(path: Path) -> list[Example]:
    """Each line under its heading, as in `[negative service waiting]`."""
    found = []
    stance, topics = NO_OPINION, list[str]()
    for line in _lines(path):
        if line.startswith("["):
            stance, *topics = line.strip("[]").split()
        else:
            found.append(Example(line, stance, frozenset(topics)))
    return found


def _lines(path: Path) -> list[str]:
    lines = (line.strip() for line in path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]
