"""What files call their columns and values, in every language at once."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from frontdesk import locales

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_BETWEEN_WORDS = re.compile(r"<[^<>]*>|[\W_]+")
_SCRIPT_CHANGE = re.compile(r"(?<=[a-z])(?=[\u3400-\u9fff])|(?<=[\u3400-\u9fff])(?=[a-z])")


@lru_cache(4096)
def plain(text: str) -> str:
    """Lower case and simplified, with no accents, and one space for whatever stood between words."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    spaced = _BETWEEN_WORDS.sub(" ", _HUMP.sub(" ", letters)).casefold().translate(_simplified())
    return unicodedata.normalize("NFC", " ".join(_SCRIPT_CHANGE.sub(" ", spaced).split()))


def squeezed(text: str) -> str:
    return plain(text).replace(" ", "")


@cache
def listed(*path: str) -> dict[str, int]:
    """The squeezed words under that key, each with its place in its language's list."""
    return {squeezed(word): place for words in _each(path) for place, word in enumerate(words)}


@cache
def meanings(name: str) -> dict[str, str]:
    """For a table that lists the spellings of each meaning: the meaning of each squeezed spelling."""
    return {word: key for table in _each((name,)) for key in table for word in listed(name, key)}


@cache
def pattern(*path: str) -> re.Pattern[str]:
    """Finds one of the words in plain text. Chinese has no spaces to say where a word ends."""
    words = sorted((plain(word) for words in _each(path) for word in words), key=len, reverse=True)
    return re.compile("|".join(rf"\b{word}s?\b" if word.isascii() else word for word in words) or "(?!)")


def _each(path: tuple[str, ...]) -> list[Any]:
    found: list[Any] = list(locales.tables("import_vocabulary.toml").values())
    for key in path:
        found = [table[key] for table in found if key in table]
    return found


@cache
def _simplified() -> dict[int, str]:
    return {ord(pair[0]): pair[1] for pairs in _each(("traditional",)) for pair in pairs.split()}
