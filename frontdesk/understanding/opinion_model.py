"""Judges single passages: the encoder's vector and the listed words go into small regressions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from frontdesk.domain.business import TOPICS
from frontdesk.domain.slots import Sentiment
from frontdesk.locales import LANGUAGES
from frontdesk.understanding.classifier import Classifier, Matrix, softmax
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.opinion_examples import NO_OPINION, Example, examples
from frontdesk.understanding.opinion_words import Lexicon, normalise
from frontdesk.understanding.own_topics import OwnTopics
from frontdesk.understanding.vectors import DIMENSIONS

SENTIMENTS: tuple[Sentiment, ...] = ("negative", "neutral", "positive")

_SIGNS = (
    *((tag, negated) for tag in ("positive", "negative") for negated in (False, True)),
    *((tag, False) for tag in ("neutral", "negation", "duration", "request")),
)
"""The kinds of word that are counted, and whether after a negation."""
_TOPIC_WORDS = DIMENSIONS + len(_SIGNS)
"""The column where they start. Sentiment stops before it, or it would learn that a topic is bad news."""
# The words stay a second witness: they cover the training sentences better than they cover strangers'.
_SIGN_SCALE = 0.3
_TOPIC_SCALE = 0.5
_L2 = 0.7
_STANCE_L2 = 0.35
_OTHER_LANGUAGE = 0.1
"""Each language has its own regression for sentiment: one's idioms would mislead another's."""


@dataclass(frozen=True)
class Verdicts:
    """Probabilities, with a row for each passage."""

    opinionated: Matrix
    """That it holds an opinion, and is no request, question or plain statement."""
    sentiments: Matrix
    """Given that it does: a column for each of `SENTIMENTS`."""
    topics: Mapping[str, Matrix]

    def __getitem__(self, rows: slice | list[int]) -> "Verdicts":
        topics = {topic: chances[rows] for topic, chances in self.topics.items()}
        return Verdicts(self.opinionated[rows], self.sentiments[rows], topics)


def _languages(texts: Sequence[str]) -> NDArray[np.str_]:
    return np.array([detect_language(text, None) for text in texts])


class OpinionModel:
    """Trains as it is made, or reads an earlier fit from the encoder's cache."""

    def __init__(self, encoder: Encoder, lexicon: Lexicon, own: Mapping[str, Sequence[str]]) -> None:
        self._encoder = encoder
        self._lexicon = lexicon
        known = examples()
        texts = [normalise(each.text) for each in known]
        vectors = encoder.encode_cached(texts)
        features = self._features(texts, vectors)
        self._opinionated = self._fit(features, [str(each.stance != NO_OPINION) for each in known])
        # People who write feedback take a side more often than the training sentences do.
        weights = np.array([0.6 if each.stance == "neutral" else 1.0 for each in known])
        languages, stances = _languages(texts), [each.stance for each in known]
        self._stances = {
            language: self._fit(
                features[:, :_TOPIC_WORDS],
                stances,
                (weights * np.where(languages == language, 1, _OTHER_LANGUAGE)).tolist(),
                _STANCE_L2,
            )
            for language in LANGUAGES
        }
        self._topics: dict[str, Classifier] = {
            topic: self._fit_topic(topic, features, known) for topic in TOPICS
        }
        praise, blame = (
            vectors[[each.stance == side for each in known]] for side in ("positive", "negative")
        )
        self._own = OwnTopics(own, encoder, praise, blame)

    def judge(self, passages: Sequence[str]) -> Verdicts:
        """Takes normalised passages, and calls the encoder once."""
        vectors = self._encoder.encode(passages)
        features = self._features(passages, vectors)
        topics = {topic: head.probabilities(features)[:, 1] for topic, head in self._topics.items()}
        for name, chances in self._own.chances(passages, vectors).items():
            # Under a built-in name, the owner's sentences widen that topic.
            topics[name] = np.maximum(chances, topics.get(name, 0))
        languages, sentiments = _languages(passages), np.zeros((len(passages), len(SENTIMENTS)), np.float32)
        for language, head in self._stances.items():
            rows, columns = languages == language, [head.labels.index(each) for each in SENTIMENTS]
            sentiments[rows] = softmax(head.logits(features[rows, :_TOPIC_WORDS])[:, columns])
        return Verdicts(self._opinionated.probabilities(features)[:, 1], sentiments, topics)

    def _fit_topic(self, topic: str, features: Matrix, known: Sequence[Example]) -> Classifier:
        # "Do you have oat milk?" is filed under no topic, yet must not teach that milk is not food.
        named = features[:, _TOPIC_WORDS + TOPICS.index(topic)] > 0
        rows = [
            row
            for row, each in enumerate(known)
            if each.stance != NO_OPINION or each.topics or not named[row]
        ]
        return self._fit(features[rows], [str(topic in known[row].topics) for row in rows])

    def _fit(
        self, features: Matrix, labels: Sequence[str], weights: Sequence[float] | None = None, l2: float = _L2
    ) -> Classifier:
        return Classifier.fit(features, labels, weights=weights, l2=l2, cache_dir=self._encoder.cache_dir)

    def _features(self, texts: Sequence[str], vectors: Matrix) -> Matrix:
        signs = np.zeros((len(texts), len(_SIGNS)), np.float32)
        topics = np.zeros((len(texts), len(TOPICS)), np.float32)
        for row, text in enumerate(texts):
            found = [(tag, word.negated) for word in self._lexicon.find(text) for tag in word.tags]
            signs[row] = [found.count(sign) for sign in _SIGNS]
            topics[row] = [(topic, False) in found or (topic, True) in found for topic in TOPICS]
        return np.hstack([vectors, _SIGN_SCALE * np.sqrt(signs), _TOPIC_SCALE * topics])
