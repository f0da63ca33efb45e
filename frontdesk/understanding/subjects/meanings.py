"""Compares remarks by what they are about, whatever their words and tone."""

import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import blake2b

import numpy as np

from frontdesk import locales
from frontdesk.domain.business import TOPICS
from frontdesk.domain.subjects import Group
from frontdesk.understanding.classifier import Matrix, unit
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.subjects import words
from frontdesk.understanding.subjects.grouping import grouped
from frontdesk.understanding.subjects.remarks import Remark
from frontdesk.understanding.vectors import DIMENSIONS

_MOST_EXAMPLES = 20
_REMEMBERED = 4000
_ABOUT = 0.47
"""The cosine with a subject that a remark needs, if it does not have the subject's words."""


class Meanings:
    def __init__(
        self, encoder: Encoder, own_topics: Mapping[str, Sequence[str]], topics: Sequence[str]
    ) -> None:
        self._encoder, self._own, self._topics = encoder, own_topics, topics
        self._encoding = threading.Lock()
        self._vectors: OrderedDict[bytes, Matrix] = OrderedDict()

    def groups(self, complaints: Sequence[Remark], asides: Sequence[Remark]) -> list[Group]:
        return grouped(complaints, asides, unit(self._usual - self._centre), self._encode)

    def alike(self, subject: str, named: Sequence[Remark], others: Sequence[Remark]) -> list[Remark]:
        """Those of the `others` that speak of the subject, as the `named` do by its own words."""
        # A lone word lies close to any short text. Sentences with it, ours and the customers', do not.
        frames = locales.table("understanding/subjects.toml", detect_language(subject, None))["frames"]
        sought = unit(self._encode([frame.format(subject) for frame in frames]).sum(axis=0))
        if examples := list(dict.fromkeys(each.text for each in named))[:_MOST_EXAMPLES]:
            sought = unit(sought + unit(self._encode(examples).sum(axis=0)))
        likeness = self._encode([each.text for each in others]) @ sought
        return [each for each, cosine in zip(others, likeness, strict=True) if cosine >= _ABOUT]

    @cached_property
    def _usual(self) -> Matrix:
        usual = (each for book in words.books().values() for each in book["usual"].items())
        lists = [texts for name, texts in usual if name in self._topics or name not in TOPICS]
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
