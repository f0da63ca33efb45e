"""Finds the lesson whose phrase a message repeats, or nearly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from domain.documents import plain_words
from domain.knowledge import Lesson
from frontdesk.knowledge.lessons import id_of
from jobs.documents import is_about_allergies
from language.encoder import Encoder, Vectors
from mcp_servers.documents.vocabulary import is_negated, keywords_of, words_in

# Cosines. The encoder puts "sell gift cards" at 0.87 from "sell birthday cards", so below the first of
# these the words must agree too.
_SAME_MEANING, _MISSPELT, _RELATED = 0.9, 0.8, 0.7
_SAME_LETTERS = 0.9
_MOST_ADDED_WORDS = 2


@dataclass(frozen=True)
class Likeness:
    lesson: Lesson
    is_same: bool
    """If not, it is only on the same subject, and counts where the desk has no better idea."""


class Phrases:
    """Every method blocks. The encoder is not loaded until a message is no exact repeat."""

    def __init__(self, lessons: Sequence[Lesson], encoder: Encoder) -> None:
        self.lessons, self._encoder = lessons, encoder
        self._by_id = {id_of(lesson.phrase): lesson for lesson in lessons}

    def nearest(self, text: str) -> Likeness | None:
        if lesson := self._by_id.get(id_of(text)):
            return Likeness(lesson, is_same=True)
        cosines = (self._vectors @ self._encoder.encode([_tidy(text)])[0]).tolist()
        close = sorted(
            (pair for pair in enumerate(cosines) if pair[1] >= _RELATED), key=lambda pair: -pair[1]
        )
        found = [
            Likeness(self.lessons[row], _is_same(self.lessons[row], text, cosine))
            for row, cosine in close[:5]
            if is_negated(self.lessons[row].phrase) == is_negated(text)
        ]
        return max(found, key=lambda each: each.is_same, default=None)

    @cached_property
    def _vectors(self) -> Vectors:
        return self._encoder.encode_cached([_tidy(lesson.phrase) for lesson in self.lessons])


def _is_same(lesson: Lesson, text: str, cosine: float) -> bool:
    phrase = lesson.phrase
    # An intent holds whatever the details are. An answer does not.
    if lesson.file and _details(phrase) != _details(text):
        return False
    taught, said = _keywords(phrase), _keywords(text)
    if taught and taught <= said and len(words_in(text)) - len(words_in(phrase)) <= _MOST_ADDED_WORDS:
        return True
    # "Can I book a room?" is not "Can I book a room for a party?".
    if said < taught:
        return False
    letters = SequenceMatcher(None, _tidy(phrase), _tidy(text))
    return cosine >= _SAME_MEANING or (cosine >= _MISSPELT and letters.ratio() >= _SAME_LETTERS)


def _details(text: str) -> tuple[list[str], bool]:
    return re.findall(r"\d+", _tidy(text)), is_about_allergies(text)


def _keywords(text: str) -> set[str]:
    return {keyword for word in words_in(text) for keyword in keywords_of(word)}


def _tidy(text: str) -> str:
    return " ".join(plain_words(text))
