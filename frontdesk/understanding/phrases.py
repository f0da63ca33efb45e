"""The words that steer a conversation, from each language's `dialogue.toml`."""

import re
import unicodedata
from functools import cache
from typing import Any, Literal

from frontdesk import locales
from frontdesk.understanding.detection import detect_language

Cue = Literal[
    "joins",
    "goes_on",
    "adds",
    "corrects",
    "contrasts",
    "another",
    "hedges",
    "asks",
    "identifies",
    "narrates",
    "gives_up",
    "cancels",
    "points",
    "same",
    "opens_ticket",
    "orders",
    "points_back",
    "room",
    "ticket",
    "feedback",
    "link",
    "note",
]

_APOSTROPHE = re.compile("['’‘`]")


def plain(text: str) -> str:
    """Lower case and half width, with no apostrophes."""
    return _APOSTROPHE.sub("", unicodedata.normalize("NFKC", text).casefold())


def phrase_books() -> dict[str, dict[str, Any]]:
    """By language. A message is matched against all of them, since people mix languages."""
    return locales.tables("understanding/dialogue.toml")


def in_one_language(text: str) -> str:
    """Translates the words that a language borrows: the encoder overlooks the verb in "帮我cancel会议室"."""
    for word, own in (
        locales.table("understanding/dialogue.toml", detect_language(text, None)).get("borrowed", {}).items()
    ):
        text = re.sub(rf" ?(?<![a-z@./]){word}s?(?![a-z@]) ?", own, text, flags=re.IGNORECASE)
    return text


@cache
def cue_pattern(*cues: Cue) -> re.Pattern[str]:
    phrases = {phrase for book in phrase_books().values() for cue in cues for phrase in book["cues"][cue]}
    choices = [
        rf"(?<![a-z0-9@._-]){re.escape(phrase)}(?![a-z0-9@_-])" if phrase.isascii() else re.escape(phrase)
        for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    ]
    return re.compile("|".join(choices), re.IGNORECASE)


def has_cue(text: str, *cues: Cue) -> bool:
    return cue_pattern(*cues).search(plain(text)) is not None


def opens_with(text: str, *cues: Cue) -> bool:
    return cue_pattern(*cues).match(plain(text).strip()) is not None


def is_only(text: str, *cues: Cue) -> bool:
    """Whether the text has no words but those of the cues."""
    return not any(letter.isalpha() for letter in cue_pattern(*cues).sub("", plain(text)))


def is_question(text: str) -> bool:
    return "?" in plain(text) or is_worded_as_question(text)


def is_worded_as_question(text: str) -> bool:
    # Where words are spaced, a question word counts only at the start: "that is how I like it".
    words = cue_pattern("asks").finditer(plain(text).strip())
    return any(found.start() == 0 or not found[0].isascii() for found in words)
