"""The words that steer a conversation, from each language's `dialogue.toml`."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any, Literal

DATA = Path(__file__).parent.parent / "data"

Cue = Literal["joins", "adds", "corrects", "another", "hedges", "asks"]

_APOSTROPHE = re.compile("['’‘`]")


def plain(text: str) -> str:
    """Lower case and half width, with no apostrophes."""
    return _APOSTROPHE.sub("", unicodedata.normalize("NFKC", text).casefold())


@cache
def phrase_books() -> list[dict[str, Any]]:
    """Every language's at once, since people mix them."""
    return [tomllib.loads(file.read_text(encoding="utf-8")) for file in sorted(DATA.glob("*/dialogue.toml"))]


@cache
def cue_pattern(*cues: Cue) -> re.Pattern[str]:
    phrases = {phrase for book in phrase_books() for cue in cues for phrase in book["cues"][cue]}
    choices = [
        rf"(?<![a-z0-9@._-]){re.escape(phrase)}(?![a-z0-9@_-])" if phrase.isascii() else re.escape(phrase)
        for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    ]
    return re.compile("|".join(choices), re.IGNORECASE)


def has_cue(text: str, *cues: Cue) -> bool:
    return cue_pattern(*cues).search(plain(text)) is not None


def opens_with(text: str, *cues: Cue) -> bool:
    return cue_pattern(*cues).match(plain(text).strip()) is not None


def is_question(text: str) -> bool:
    text = plain(text).strip()
    # Where words are spaced, a question word counts only at the start: "that is how I like it".
    return "?" in text or any(
        found.start() == 0 or not found[0].isascii() for found in cue_pattern("asks").finditer(text)
    )
