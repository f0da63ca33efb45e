"""Keeps a CSV cell from being run as a formula, in a way that can be undone."""

import re

# Apostrophes that were there already count too, or reading back would take one of them off.
_RUNS = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def guarded(text: str) -> str:
    return f"'{text}" if _RUNS.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _RUNS.match(text) else text
