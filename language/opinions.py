"""Reads what a piece of feedback thinks, overall and of each topic in it."""

import threading
from collections.abc import Sequence

import numpy as np

from domain.business import Business
from domain.slots import Opinion, Sentiment
from language.classifier import Matrix
from language.clauses import Clause, clauses
from language.encoder import Encoder
from language.opinion_model import SENTIMENTS, OpinionModel, Verdicts
from language.opinion_words import Lexicon, normalise

_OPINION = 0.5
_TOPIC = 0.45
_BLAME = 1
_WHOLE_TEXT = 0.3
"""The least say that the whole text has against its clauses. The encoder blurs a long one."""
_MAX_CHARACTERS = 20_000


class OpinionReader:
    """Cheap to make. Every method blocks, and may be called from any thread."""

    def __init__(self, encoder: Encoder, business: Business) -> None:
        self._encoder = encoder
        self._own_topics = business.topics
        self._loading = threading.Lock()
        self._loaded: tuple[Lexicon, OpinionModel] | None = None

    def load(self) -> None:
        """Trains at the first start, and reads the encoder's cache after that."""
        self._parts()

    def read(self, text: str, rating: int | None = None) -> Opinion:
        """The person's own `rating` outweighs their words, but not what they say of each topic."""
        lexicon, model = self._parts()
        text = normalise(text[:_MAX_CHARACTERS]).strip()
        parts = clauses(text, lexicon)
        if not parts:
            return _rated(Opinion(sentiment="neutral", confidence=1), rating)
        # One call to the encoder. The whole text is the first row, and for a single clause the only one.
        several = len(parts) > 1
        verdicts = model.judge([text, *(part.text for part in parts)] if several else [text])
        whole, each = verdicts[:1], verdicts[several:]
        opinionated = float(max(whole.opinionated[0], each.opinionated.max()))
        if opinionated < _OPINION and rating is None:
            return Opinion(sentiment="neutral", confidence=round(1 - opinionated, 3))
        weights = np.array([part.weight for part in parts], np.float32)
        share = max(1 / len(parts), _WHOLE_TEXT)
        overall = share * whole.sentiments[0] + (1 - share) * _pooled(each, weights)
        opinion = Opinion(
            sentiment=SENTIMENTS[overall.argmax()],
            confidence=round(float(overall.max()), 3),
            topics=_topics(whole, each, parts),
        )
        return _rated(
            opinion if opinionated >= _OPINION else opinion.model_copy(update={"sentiment": "neutral"}),
            rating,
        )

    def _parts(self) -> tuple[Lexicon, OpinionModel]:
        with self._loading:
            if self._loaded is None:
                lexicon = Lexicon.read()
                self._loaded = lexicon, OpinionModel(self._encoder, lexicon, self._own_topics)
            return self._loaded


def _topics(whole: Verdicts, each: Verdicts, parts: Sequence[Clause]) -> dict[str, Sentiment]:
    """Each topic takes the sentiment of the clauses that speak of it."""
    named = {topic: chances >= _TOPIC for topic, chances in each.topics.items()}
    # In "I had the soup. It was awful", a clause with no topic carries on the one before it.
    for row in range(1, len(parts)):
        if not any(rows[row] for rows in named.values()):
            for rows in named.values():
                rows[row] = rows[row - 1] and (
                    parts[row].sentence == parts[row - 1].sentence or each.opinionated[row - 1] < _OPINION
                )
    weights = np.array([part.weight for part in parts], np.float32)
    topics: dict[str, Sentiment] = {}
    for topic, rows in named.items():
        if rows.any():
            about = np.where(rows, np.maximum(each.topics[topic], _TOPIC), 0)
        elif whole.topics[topic][0] >= _TOPIC:
            about = each.topics[topic]
        else:
            continue
        topics[topic] = SENTIMENTS[_pooled(each, weights * about).argmax()]
    return topics


def _pooled(verdicts: Verdicts, weights: Matrix) -> Matrix:
    """A mean in which plain statements count for little, and a complaint for more than praise."""
    blame = verdicts.sentiments[:, SENTIMENTS.index("negative")]
    weights = weights * verdicts.opinionated * (1 + _BLAME * blame) + 1e-9
    pooled: Matrix = weights @ verdicts.sentiments / weights.sum()
    return pooled


def _rated(opinion: Opinion, rating: int | None) -> Opinion:
    """Three stars go with mild praise and with mild blame, so there the words decide."""
    if rating is None or rating == 3:
        return opinion
    sentiment: Sentiment = "positive" if rating > 3 else "negative"
    confidence = max(opinion.confidence, 0.95) if sentiment == opinion.sentiment else 0.8
    return Opinion(sentiment=sentiment, confidence=confidence, topics=opinion.topics)
