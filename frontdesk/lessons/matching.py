"""Finds the lesson whose phrase a message repeats, or nearly."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from functools import cached_property

from frontdesk.domain.knowledge import Lesson
from frontdesk.lessons.store import id_of
from frontdesk.mcp_servers.docs.answers import asks_the_same, plain_words
from frontdesk.mcp_servers.docs.vocabulary import is_negated, keywords_of, words_in
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.vectors import Vectors

# Cosines. The encoder puts "sell gift cards" at 0.87 from "sell birthday cards", so below the first of
# these the words must agree too.
_SAME_MEANING, _MISSPELT, _RELATED = 0.9, 0.8, 0.7
_SAME_LETTERS = 0.9
_MOST_ADDED_WORDS = 2


class Closeness(IntEnum):
    RELATED = 1
    """On the same subject."""
    CONTAINED = 2
    """All the phrase's words, and more."""
    SAME = 3


@dataclass(frozen=True)
class Likeness:
    lesson: Lesson
    closeness: Closeness

    @property
    def is_same(self) -> bool:
        return self.closeness is Closeness.SAME


class Phrases:
    """Every method blocks. The encoder is not loaded until a message is no exact repeat."""

    def __init__(self, lessons: Sequence[Lesson], encoder: Encoder) -> None:
        self.lessons, self._encoder = lessons, encoder
        self._by_id = {id_of(lesson.phrase): lesson for lesson in lessons}
        self._tidy = [_tidy(lesson.phrase) for lesson in lessons]

    def nearest(self, text: str) -> Likeness | None:
        if lesson := self._by_id.get(id_of(text)):
            return Likeness(lesson, Closeness.SAME)
        said = _tidy(text)
        cosines = (self._vectors @ self._encoder.encode([said])[0]).tolist()
        found = [
            (closeness, cosine, lesson)
            for lesson, phrase, cosine in zip(self.lessons, self._tidy, cosines, strict=True)
            if (closeness := _closeness(lesson, text, cosine, phrase in said))
        ]
        best = max(found, key=lambda each: each[:2], default=None)
        return None if best is None else Likeness(best[2], best[0])

    @cached_property
    def _vectors(self) -> Vectors:
        return self._encoder.encode_cached(self._tidy)


def _closeness(lesson: Lesson, text: str, cosine: float, is_quoted: bool) -> Closeness | None:
    phrase, related = lesson.phrase, Closeness.RELATED if cosine >= _RELATED else None
    # An intent holds whatever the details are, and an answer does not.
    if lesson.file:
        return Closeness.SAME if asks_the_same(phrase, text) else related
    if not (related or is_quoted) or is_negated(phrase) != is_negated(text):
        return None
    taught, said = _keywords(phrase), _keywords(text)
    # "Can I book a room?" is not the same as "Can I book a room for a party?".
    if said < taught:
        return related
    is_misspelt = SequenceMatcher(None, _tidy(phrase), _tidy(text)).ratio() >= _SAME_LETTERS
    if (taught and taught == said) or cosine >= (_MISSPELT if is_misspelt else _SAME_MEANING):
        return Closeness.SAME
    added = len(words_in(text)) - len(words_in(phrase))
    may_add = (related and added <= _MOST_ADDED_WORDS) or len(words_in(phrase)) > 1
    return Closeness.CONTAINED if taught and taught < said and may_add else related


def _keywords(text: str) -> set[str]:
    return {keyword for word in words_in(text) for keyword in keywords_of(word)}


def _tidy(text: str) -> str:
    return " ".join(plain_words(text))
