"""Finds recurring complaints, and the entries that speak of any subject, at a bounded cost."""

import logging
import re
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b

import numpy as np

from domain.business import Business
from domain.errors import SetupError
from domain.interfaces.subjects import Entry, Groups, Mentions
from domain.slots import Sentiment
from language.classifier import Matrix
from language.detection import detect_language
from language.encoder import DIMENSIONS, Encoder
from language.opinion_examples import TOPICS
from language.opinion_words import Lexicon
from language.subjects import words
from language.subjects.grouping import grouped, unit
from language.subjects.remarks import Remark, passage, remarks

log = logging.getLogger(__name__)

_MOST_ENCODED = 500
"""Clauses for one question. This is what bounds its cost, however much is stored."""
_MOST_EXAMPLES = 20
_REMEMBERED = 4000
_ABOUT = 0.47
"""The cosine with a subject that a remark needs, if it does not have the subject's words."""


class SubjectReader:
    """Cheap to make. Every method blocks, and may be called from any thread."""

    def __init__(self, encoder: Encoder, business: Business) -> None:
        self._encoder, self._own = encoder, business.topics
        self._encoding = threading.Lock()
        self._vectors: OrderedDict[bytes, Matrix] = OrderedDict()

    @property
    def topics(self) -> Sequence[str]:
        return list(dict.fromkeys([*TOPICS, *self._own]))

    def pattern(self, subject: str) -> str:
        return words.pattern(subject)

    def passage(self, words: str, focus: str | None, feeling: Sentiment) -> tuple[int, int]:
        return passage(words, focus, feeling, self._lexicon)

    def recurring(self, entries: Sequence[Entry]) -> Groups:
        own = re.compile(words.pattern(", ".join(self._own).replace("_", " ")))
        unhappy = [
            remark
            for entry in entries
            for remark in remarks(entry, self._lexicon)
            if remark.terms and remark.feeling != "positive" and not own.search(remark.text)
        ]
        complaints = [each for each in unhappy if each.complains]
        asides = [each for each in unhappy if not each.complains]
        read = _affordable(sorted(complaints, key=lambda remark: remark.on_a_topic))
        if len(read) < 3:
            return Groups()
        try:
            usual = unit(self._usual - self._centre)
            found = grouped(read, asides, usual, self._encode)
        except SetupError as error:
            log.warning("Recurring complaints cannot be found: %s", error)
            return Groups(partly_read=True)
        return Groups(found, len(read) < len(complaints))

    def mentions(self, subject: str, entries: Sequence[Entry]) -> Mentions:
        names = re.compile(words.pattern(subject))
        every = [remark for entry in entries for remark in remarks(entry, self._lexicon)]
        named = [each for each in every if names.search(each.text)]
        rest = [each for each in every if (each.terms or each.on_a_topic) and not names.search(each.text)]
        read = _affordable(rest)
        try:
            alike = self._alike(subject, named, read)
        except SetupError as error:
            log.warning("Feedback is searched by its words alone: %s", error)
            alike, read = [], []
        feelings = {each.entry.id: each.feeling for each in [*alike, *reversed(named)]}
        return Mentions(feelings, len(read) < len(rest))

    def _alike(self, subject: str, named: Sequence[Remark], others: Sequence[Remark]) -> list[Remark]:
        if not others:
            return []
        # A lone word lies close to any short text. Sentences with it, ours and the customers', do not.
        frames = words.books()[detect_language(subject, None)]["frames"]
        sought = unit(self._encode([frame.format(subject) for frame in frames]).sum(axis=0))
        if examples := list(dict.fromkeys(each.text for each in named))[:_MOST_EXAMPLES]:
            sought = unit(sought + unit(self._encode(examples).sum(axis=0)))
        likeness = self._encode([each.text for each in others]) @ sought
        return [each for each, cosine in zip(others, likeness, strict=True) if cosine >= _ABOUT]

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon.read()

    @cached_property
    def _usual(self) -> Matrix:
        lists = [*(each for book in words.books().values() for each in book["usual"].values())]
        return self._encoder.encode_cached([text for each in [*lists, *self._own.values()] for text in each])

    @cached_property
    def _centre(self) -> Matrix:
        """What complaints have in common. Without it, two are alike by their subject, not their tone."""
        centre: Matrix = self._usual.mean(axis=0)
        return centre

    def _encode(self, texts: Sequence[str]) -> Matrix:
        """Remembered in memory and by digest, so that an erasure has nothing here to find."""
        keys = [blake2b(text.encode(errors="replace"), digest_size=16).digest() for text in texts]
        with self._encoding:
            fresh = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._vectors}
            for key, vector in zip(fresh, self._encoder.encode(list(fresh.values())), strict=True):
                self._vectors[key] = vector.copy()
            for key in keys:
                self._vectors.move_to_end(key)
            vectors = np.array([self._vectors[key] for key in keys], np.float32).reshape(-1, DIMENSIONS)
            while len(self._vectors) > _REMEMBERED:
                self._vectors.popitem(last=False)
        return unit(vectors - self._centre)


def _affordable(wanted: Sequence[Remark]) -> list[Remark]:
    texts = set(list(dict.fromkeys(each.text for each in wanted))[:_MOST_ENCODED])
    return [each for each in wanted if each.text in texts][: 2 * _MOST_ENCODED]
