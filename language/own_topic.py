"""Learns a topic of the owner's from its name and a handful of sentences."""

from collections.abc import Sequence

import numpy as np

from language.classifier import Classifier, Matrix
from language.encoder import Encoder
from language.opinion_words import normalise, units

_SAME_SUBJECT = 0.6
_TOTAL_WEIGHT = 30.0
"""Shared among the owner's sentences, so that two of them can stand against the whole background."""
_L2 = 0.5


class OwnTopic:
    def __init__(self, name: str, sentences: Sequence[str], encoder: Encoder, background: Matrix) -> None:
        """`background` holds the vectors of feedback on other matters."""
        title = normalise(name).replace("_", " ")
        self._name = _spaced(title)
        own = encoder.encode_cached([title, *(normalise(each) for each in sentences if each.strip())])
        # The built-in sentences mention parking and wifi too, and those must not count against the topic.
        others = background[background @ own[0] < _SAME_SUBJECT]
        self._head = Classifier.fit(
            np.vstack([others, own]),
            ["other"] * len(others) + ["own"] * len(own),
            weights=[1.0] * len(others) + [max(_TOTAL_WEIGHT / len(own), 1.0)] * len(own),
            l2=_L2,
            cache_dir=encoder.cache_dir,
        )

    def chances(self, passages: Sequence[str], vectors: Matrix) -> Matrix:
        """For each passage, how likely it is to speak of the topic. Naming it settles the matter."""
        named = np.array([self._name in _spaced(each) for each in passages], np.float32)
        return np.maximum(named, self._head.probabilities(vectors)[:, 1])


def _spaced(text: str) -> str:
    return f" {' '.join(units(text))} "
