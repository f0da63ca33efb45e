"""Judges single passages: the encoder's vector and the listed words go into small regressions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from domain.slots import Sentiment
from language.classifier import Classifier, Matrix
from language.encoder import DIMENSIONS, Encoder
from language.opinion_examples import NO_OPINION, TOPICS, examples
from language.opinion_words import Lexicon, normalise
from language.own_topic import OwnTopic

SENTIMENTS: tuple[Sentiment, ...] = ("negative", "neutral", "positive")
"""In the classifier's order, which is sorted."""

_SIGNS = (
    ("positive", False),
    ("positive", True),
    ("negative", False),
    ("negative", True),
    ("negation", False),
    ("duration", False),
    ("request", False),
)
_SENTIMENT_FEATURES = DIMENSIONS + len(_SIGNS)
"""Sentiment does not see the topic words, or it would learn that some topics are bad news."""
_WORD_SCALE = 0.3
"""Keeps the words a second witness: they cover the training sentences better than they cover strangers'."""
_SENTIMENT_L2 = 1.0
_YES_NO_L2 = 0.5


@dataclass(frozen=True)
class Verdicts:
    """Probabilities, with a row for each passage."""

    opinionated: Matrix
    """That it holds an opinion, and is no request, question or plain statement."""
    sentiments: Matrix
    """Given that it does: a column for each of `SENTIMENTS`."""
    topics: Mapping[str, Matrix]

    def __getitem__(self, rows: slice) -> "Verdicts":
        topics = {topic: chances[rows] for topic, chances in self.topics.items()}
        return Verdicts(self.opinionated[rows], self.sentiments[rows], topics)


class OpinionModel:
    """Trains as it is made, or reads an earlier fit from the encoder's cache."""

    def __init__(self, encoder: Encoder, lexicon: Lexicon, own: Mapping[str, Sequence[str]]) -> None:
        self._encoder = encoder
        self._lexicon = lexicon
        known = examples()
        texts = [normalise(each.text) for each in known]
        vectors = encoder.encode_cached(texts)
        features = self._features(texts, vectors)

        def yes_or_no(rows: Matrix, answers: Sequence[bool]) -> Classifier:
            return Classifier.fit(rows, list(map(str, answers)), l2=_YES_NO_L2, cache_dir=encoder.cache_dir)

        opinionated = [each.stance != NO_OPINION for each in known]
        self._opinionated = yes_or_no(features, opinionated)
        self._sentiment = Classifier.fit(
            features[opinionated, :_SENTIMENT_FEATURES],
            [each.stance for each in known if each.stance != NO_OPINION],
            l2=_SENTIMENT_L2,
            cache_dir=encoder.cache_dir,
        )
        self._topics = {
            topic: yes_or_no(features, [topic in each.topics for each in known]) for topic in TOPICS
        }
        self._own = {name: OwnTopic(name, sentences, encoder, vectors) for name, sentences in own.items()}

    def judge(self, passages: Sequence[str]) -> Verdicts:
        vectors = self._encoder.encode(passages)
        features = self._features(passages, vectors)
        topics = {topic: head.probabilities(features)[:, 1] for topic, head in self._topics.items()}
        for name, own in self._own.items():
            # Under a built-in name, the owner's sentences widen that topic.
            topics[name] = np.maximum(own.chances(passages, vectors), topics.get(name, 0))
        return Verdicts(
            self._opinionated.probabilities(features)[:, 1],
            self._sentiment.probabilities(features[:, :_SENTIMENT_FEATURES]),
            topics,
        )

    def _features(self, texts: Sequence[str], vectors: Matrix) -> Matrix:
        counts = np.zeros((len(texts), len(_SIGNS) + len(TOPICS)), np.float32)
        for row, text in enumerate(texts):
            words = list(self._lexicon.find(text))
            counts[row] = [
                *(
                    sum(tag in word.tags and word.negated == negated for word in words)
                    for tag, negated in _SIGNS
                ),
                *(any(topic in word.tags for word in words) for topic in TOPICS),
            ]
        return np.hstack([vectors, _WORD_SCALE * np.sqrt(counts)])
