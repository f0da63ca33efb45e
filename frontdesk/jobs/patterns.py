"""The patterns of each language's `requests.toml`, by which jobs read their own slots with no chat model."""

import re
from functools import cache

from frontdesk import locales


def found(name: str, text: str) -> re.Match[str] | None:
    """In any language."""
    return next(filter(None, (each.search(text.strip()) for each in _patterns(name))), None)


def without(name: str, text: str) -> str:
    for pattern in _patterns(name):
        text = pattern.sub("", text.strip())
    return text.strip()


@cache
def _patterns(name: str) -> list[re.Pattern[str]]:
    tables = locales.tables("requests.toml").values()
    written = (pattern for table in tables for pattern in table.get("patterns", {}).get(name, ()))
    return [re.compile(each, re.IGNORECASE | re.DOTALL | re.ASCII) for each in written]
