"""Measures every passage against a query: by keywords, by the meaning of sentences, and by that of words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from frontdesk.mcp_servers.docs.reading import Document, Encode, has_meaning
from frontdesk.mcp_servers.docs.vocabulary import keywords_of, main_language, subject_of, words_in

Vectors = NDArray[np.float32]
Numbers = NDArray[np.floating]

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
"""BM25's usual k1 and b."""
_UNRELATED, _SYNONYM = 0.4, 0.8
"""The likeness of two words at which one starts to stand for the other, and at which it fully does."""
_MOST_WORDS = 48


@dataclass(frozen=True)
class Query:
    words: list[str]
    vector: Vectors
    word_vectors: Vectors

    @classmethod
    def of(cls, text: str, encode: Encode) -> Self:
        text = subject_of(text)
        words = list(dict.fromkeys(words_in(text)))[:_MOST_WORDS]
        vectors = encode([text, *words])
        vectors[1:][[not has_meaning(word) for word in words]] = 0
        return cls(words, vectors[0], vectors[1:])

    @property
    def keywords(self) -> set[str]:
        return {keyword for word in self.words for keyword in keywords_of(word)}


class Index:
    """Building it and searching it both take time in proportion to the documents' text."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.passages = [(each.file.name, passage) for each in documents for passage in each.passages]
        words = [listed for each in documents for listed in each.words]
        self.languages = np.array([main_language(listed) for listed in words])
        self._add_keywords(words)
        self._add_sentences(documents)
        self._add_words(documents, words)

    def keywords(self, query: Query) -> Numbers:
        """BM25, scaled so that a passage of usual length with each keyword once scores 1."""
        scores, ideal = np.zeros(len(self.passages)), 0.0
        for keyword in query.keywords:
            rows, counts = self._holders(keyword)
            ideal += (weight := self.rarity(keyword))
            scores[rows] += weight * counts * (_SATURATION + 1) / (counts + self._damping[rows])
        return scores / (ideal or 1)

    def meaning(self, query: Query) -> tuple[Numbers, Numbers]:
        """The likeness of each passage as a whole, and of its nearest sentence."""
        nearest = np.maximum.reduceat(_dot(self._sentences, query.vector), self._sentence_starts[:-1])
        return _dot(self._wholes, query.vector), nearest

    def coverage(self, query: Query) -> Numbers:
        """The share of the query that each passage has a word for, in any language. Rare words count more."""
        covered, total = np.zeros(len(self.passages)), 0.0
        for word, vector in zip(query.words, query.word_vectors, strict=True):
            likeness = np.maximum.reduceat(_dot(self._vocabulary, vector)[self._word_rows], self._word_starts)
            spelt = np.zeros(len(self.passages))
            for keyword in keywords_of(word):
                spelt[self._holders(keyword)[0]] += 1 / len(keywords_of(word))
            held = np.maximum(spelt, np.clip((likeness - _UNRELATED) / (_SYNONYM - _UNRELATED), 0, 1)) ** 2
            total += (weight := self._weight(float(held.sum())))
            covered += weight * held
        return covered / (total or 1)

    def rarity(self, keyword: str) -> float:
        return self._weight(len(self._holders(keyword)[0]))

    def sentence_likeness(self, row: int, query: Query) -> Numbers:
        start = self._sentence_starts[row]
        return _dot(self._sentences[start : start + len(self.passages[row][1].spans)], query.vector)

    def likeness(self, row: int, other: int) -> float:
        return float(self._wholes[row] @ self._wholes[other])

    def _weight(self, holders: float) -> float:
        return float(np.log(1 + (len(self.passages) - holders + 0.5) / (holders + 0.5)))

    def _holders(self, keyword: str) -> NDArray[np.int32]:
        """Two rows: the passages that have it, and how often each does."""
        return np.array(self._postings.get(keyword, ()), np.int32).reshape(-1, 2).T

    def _add_keywords(self, words: list[list[str]]) -> None:
        self._postings: dict[str, list[int]] = defaultdict(list)
        lengths = np.ones(len(words))
        for row, listed in enumerate(words):
            counts = Counter(keyword for word in listed for keyword in keywords_of(word))
            lengths[row] += counts.total()
            for keyword, count in counts.items():
                self._postings[keyword] += row, count
        # Chinese makes more keywords of the same thought, so a passage is long or short for its language.
        for language in set(self.languages):
            lengths[self.languages == language] /= lengths[self.languages == language].mean()
        self._damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths)

    def _add_sentences(self, documents: Sequence[Document]) -> None:
        self._sentences = _stacked(
            each.vectors[sentence]
            for each in documents
            for passage in each.passages
            for sentence in passage.meanings
        )
        self._sentence_starts = np.cumsum([0, *(len(passage.meanings) for _, passage in self.passages)])
        # The mean of its sentences serves as well as encoding the passage, which would cut a long one short.
        sizes = np.array([len(text) for _, each in self.passages for text in each.meanings], np.float32)
        self._wholes = np.add.reduceat(self._sentences * sizes[:, None], self._sentence_starts[:-1])
        self._wholes /= np.linalg.norm(self._wholes, axis=1, keepdims=True)

    def _add_words(self, documents: Sequence[Document], words: list[list[str]]) -> None:
        known = {
            word: each.vectors[word]
            for each in documents
            for listed in each.words
            for word in listed
            if has_meaning(word)
        }
        # Row 0 is like no word, and gives every passage at least one.
        self._vocabulary = _stacked([bytes(2 * self._sentences.shape[1]), *known.values()])
        row_of = {word: row for row, word in enumerate(known, 1)}
        rows = [{0, *(row_of.get(word, 0) for word in listed)} for listed in words]
        self._word_rows = np.array([row for each in rows for row in each])
        self._word_starts = np.cumsum([0, *map(len, rows[:-1])])


def _stacked(vectors: Iterable[bytes]) -> Vectors:
    rows = list(vectors)
    return np.frombuffer(b"".join(rows), np.float16).reshape(len(rows), -1).astype(np.float32)


def _dot(vectors: Vectors, vector: Vectors) -> Numbers:
    # Not `@`: BLAS would split it over threads, which stall on a busy machine.
    return np.asarray(np.vecdot(vectors, vector))
