"""Recognises the owner's topics by their likeness to a name and a handful of sentences."""

from collections.abc import Mapping, Sequence

import numpy as np

from frontdesk.understanding.classifier import Matrix, unit
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.opinion_words import normalise, units

_ALIKE = 0.39
"""The cosine at which a topic is as likely as not."""
_STEEPNESS = 20


class OwnTopics:
    """Two or three sentences are too few to fit a regression on, so this compares vectors."""

    def __init__(
        self, topics: Mapping[str, Sequence[str]], encoder: Encoder, praise: Matrix, blame: Matrix
    ) -> None:
        """`praise` and `blame` hold the vectors of feedback on all kinds of matters."""
        self._centre = (praise.mean(axis=0) + blame.mean(axis=0)) / 2
        self._mood = unit(praise.mean(axis=0) - blame.mean(axis=0))
        self._examples = {
            name: self._subjects(
                encoder.encode_cached(
                    [normalise(each) for each in (_spaced(name), *sentences) if each.strip()]
                )
            )
            for name, sentences in topics.items()
            if name.strip("_- ")
        }

    def chances(self, passages: Sequence[str], vectors: Matrix) -> dict[str, Matrix]:
        """How likely each passage is to speak of each topic. Naming a topic settles the matter."""
        subjects = self._subjects(vectors)
        found = {}
        for name, examples in self._examples.items():
            likeness = ((subjects @ examples.T).max(axis=1) + subjects @ unit(examples.mean(axis=0))) / 2
            named = np.array([_padded(_spaced(name)) in _padded(each) for each in passages], np.float32)
            found[name] = np.maximum(named, 1 / (1 + np.exp(_STEEPNESS * (_ALIKE - likeness))))
        return found

    def _subjects(self, vectors: Matrix) -> Matrix:
        """Takes the mood out, so that complaints about parking also teach praise of it."""
        centred = vectors - self._centre
        return unit(centred - np.outer(centred @ self._mood, self._mood))


def _spaced(name: str) -> str:
    return normalise(name).replace("_", " ")


def _padded(text: str) -> str:
    return f" {' '.join(units(text))} "
