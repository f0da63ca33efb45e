"""Reads what a piece of feedback thinks, overall and of each topic in it."""

import re
import threading

import numpy as np

from domain.business import Business
from domain.slots import Opinion, Sentiment
from language.classifier import Classifier
from language.encoder import Encoder
from language.opinion_examples import NO_OPINION, TOPICS, examples

_BREAK = re.compile(r"[.!?;]\s|[\n。！？；，]")


class OpinionReader:
    """Cheap to make. Both methods block, and may be called from any thread."""

    def __init__(self, encoder: Encoder, business: Business) -> None:
        self._encoder = encoder
        self._business = business
        self._loading = threading.Lock()
        self._heads: dict[str, Classifier] = {}

    def load(self) -> None:
        with self._loading:
            if self._heads:
                return
            known = examples()
            vectors = self._encoder.encode_cached([each.text for each in known])
            labels = {topic: [str(topic in each.topics) for each in known] for topic in TOPICS}
            labels[""] = [each.stance for each in known]
            self._heads = {
                name: Classifier.fit(vectors, column, cache_dir=self._encoder.cache_dir)
                for name, column in labels.items()
            }

    def read(self, text: str, rating: int | None = None) -> Opinion:
        self.load()
        texts = list(dict.fromkeys([text, *(part for part in _BREAK.split(text)[:40] if part.strip())]))
        vectors = self._encoder.encode(texts)
        odds = self._heads[""].probabilities(vectors)
        stances = [self._heads[""].labels[column] for column in np.argmax(odds, axis=1)]
        feelings: dict[str, Sentiment] = {"positive": "positive", "negative": "negative"}
        topics: dict[str, Sentiment] = {}
        for topic in TOPICS:
            for stance, (_, chance) in zip(stances, self._heads[topic].probabilities(vectors), strict=True):
                if chance > 0.4 and stance != NO_OPINION:
                    topics[topic] = feelings.get(stance, "neutral")
        sentiment = feelings.get(stances[0], "neutral")
        return Opinion(sentiment=sentiment, confidence=float(odds[0].max()), topics=topics)
