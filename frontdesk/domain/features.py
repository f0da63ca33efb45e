"""What rooms have. The usual things are known by their names in every language, and others as written."""

import re
from collections.abc import Iterable
from functools import cache

from frontdesk import locales


def feature_of(words: str) -> str:
    """The same for "Beamer" and "投影仪"."""
    written = " ".join(words.casefold().split())
    return _known().get(written, written)


def feature_name(words: str, language: str) -> str:
    return str(locales.table("features.toml", language).get(feature_of(words), [words])[0])


def lacking(has: Iterable[str], wanted: Iterable[str] | None) -> list[str]:
    there = set(map(feature_of, has))
    return [each for each in wanted or () if feature_of(each) not in there]


def features_in(text: str, own: Iterable[str]) -> list[re.Match[str]]:
    """Where a text in lower case names a usual feature, or one of the business's own."""
    names = sorted({*_known(), *map(feature_of, own)}, key=len, reverse=True)
    return list(re.finditer(rf"(?<![a-z])({'|'.join(map(re.escape, names))})s?(?![a-z])", text))


@cache
def _known() -> dict[str, str]:
    tables = locales.tables("features.toml").values()
    return {
        name.casefold(): key for table in tables for key, names in table.items() for name in (key, *names)
    }
