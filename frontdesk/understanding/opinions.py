"""Reads what a piece of feedback thinks, overall and of each topic in it."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Opinion, Sentiment
from frontdesk.understanding.encoder import Encoder

if TYPE_CHECKING:
    from frontdesk.understanding.opinion_weighing import Weigher


class OpinionReader:
    """Cheap to import and to make. Every method blocks, and may be called from any thread."""

    def __init__(self, encoder: Encoder, business: Business) -> None:
        self._encoder = encoder
        self._own_topics = business.topics
        self._loading = threading.Lock()
        self._weigher: Weigher | None = None

    def load(self) -> None:
        """Trains at the first start, and reads the encoder's cache after that."""
        self._loaded()

    def read(self, text: str, rating: int | None = None) -> Opinion:
        """The person's own `rating` outweighs their words, but not what they say of each topic."""
        return _rated(self.read_many([text])[0], rating)

    def read_many(self, texts: Sequence[str]) -> list[Opinion]:
        """Calls the encoder once, and only once for a passage that several texts share."""
        return self._loaded().opinions(texts)

    def _loaded(self) -> "Weigher":
        with self._loading:
            if self._weigher is None:
                from frontdesk.understanding.opinion_weighing import Weigher

                self._weigher = Weigher(self._encoder, self._own_topics)
            return self._weigher


def _rated(opinion: Opinion, rating: int | None) -> Opinion:
    """Three stars go with mild praise and with mild blame, so there the words decide."""
    if rating is None or rating == 3:
        return opinion
    sentiment: Sentiment = "positive" if rating > 3 else "negative"
    confidence = max(opinion.confidence, 0.95) if sentiment == opinion.sentiment else 0.8
    return Opinion(sentiment=sentiment, confidence=confidence, topics=opinion.topics)
