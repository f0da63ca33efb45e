"""Numbers in figures or in any language's words."""

import re
from functools import cache

from frontdesk.understanding.grammar.message import BASICS

_FIGURES = re.compile(r"\d+(?:\.\d+)?", re.ASCII)


def amount(words: str) -> float:
    """The value of "2.5", "twenty-four", "3rd", "二十四" or "二〇二七"."""
    if figures := _FIGURES.search(words):
        return float(figures[0])
    pattern, values = _numerals()
    parts = [values[word] for word in pattern.findall(words)]
    if len(parts) > 1 and max(parts) < 10:
        return float("".join(str(int(part)) for part in parts))
    total, units = 0.0, 0.0
    for part in parts:
        if part in (10, 100, 1000):
            total, units = total + (units or 1) * part, 0
        else:
            units += part
    return total + units


def whole(words: str) -> int:
    return int(amount(words))


@cache
def _numerals() -> tuple[re.Pattern[str], dict[str, float]]:
    values = {word: value for file in BASICS.files for word, value in file.get("numerals", {}).items()}
    return re.compile("|".join(sorted(values, key=len, reverse=True))), values
