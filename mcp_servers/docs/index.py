"""Measures every passage against a query: by keywords, by the meaning of sentences, and by that of words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from frontdesk.mcp_servers.docs.reading import Document, Encode, has_meaning
from frontdesk.mcp_servers.docs.vocabulary import keywords_of, main_language, pattern, subject_of, words_in

Vectors = NDArray[np.float32]
Numbers = NDArray[np.floating]

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
"""BM25's usual k1 and b."""
_UNRELATED, _SYNONYM = 0.4, 0.8
"""The likeness of two words at which one starts to stand for the other, and at which it fully does."""
_SAME_WORD = 0.8
_MOST_WORDS = 48
_LIGHT_WORD, _LIGHT = pattern("light_words"), 0.25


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

    @property
    def shares(self) -> list[float]:
        """How much each word counts, beside its rarity."""
        return [_LIGHT if _LIGHT_WORD.fullmatch(word) else 1 for word in self.words]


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
        pairs = sorted(zip(query.shares, query.words, strict=True))
        for keyword, share in {key: share for share, word in pairs for key in keywords_of(word)}.items():
            rows, counts = self._holders(keyword)
            ideal += (weight := share * self.rarity(keyword))
            scores[rows] += weight * counts * (_SATURATION + 1) / (counts + self._damping[rows])
        return scores / (ideal or 1)

    def meaning(self, query: Query) -> tuple[Numbers, Numbers]:
        """The likeness of each passage as a whole, and of its nearest sentence."""
        nearest = np.maximum.reduceat(_dot(self._sentences, query.vector), self._sentence_starts[:-1])
        return _dot(self._wholes, query.vector), nearest

    def coverage(self, query: Query) -> Numbers:
        """The share of the query that each passage has a word for, in any language. Rare words count more."""
        held = self.held(query)
        weights = np.array([self._weight(float(each.sum())) for each in held]) * query.shares
        return np.asarray(weights @ held / (weights.sum() or 1))

    def spelt(self, query: Query) -> tuple[Numbers, Numbers]:
        """The share of the query's subject that each passage spells out, and that its heading does."""
        subject = [word for word, share in zip(query.words, query.shares, strict=True) if share == 1]
        texts, headings = np.zeros((2, len(subject), len(self.passages)))
        for at, word in enumerate(subject):
            for keyword in _telling(word):
                texts[at, self._holders(keyword)[0]] = 1
                headings[at, self._headed.get(keyword, [])] = 1
        weights = np.array([self._weight(float(each.sum())) for each in texts])
        weights /= weights.sum() or 1
        return weights @ texts, weights @ headings

    def held(self, query: Query) -> Numbers:
        """How fully each passage has each word, or one for it: a row for each word."""
        held = np.zeros((len(query.words), len(self.passages)))
        for row, word, vector in zip(held, query.words, query.word_vectors, strict=True):
            likeness = np.maximum.reduceat(_dot(self._vocabulary, vector)[self._word_rows], self._word_starts)
            for keyword in keywords_of(word):
                row[self._holders(keyword)[0]] += 1 / len(keywords_of(word))
            row[:] = np.maximum(row, np.clip((likeness - _UNRELATED) / (_SYNONYM - _UNRELATED), 0, 1)) ** 2
        return held

    def used(self, query: Query, row: int | None = None) -> list[str]:
        """The query's words that the documents, or one passage, use. Across languages, meaning counts."""
        rows = slice(None) if row is None else slice(row, row + 1)
        is_foreign = self.languages[rows] != main_language(query.words)
        meant = self.held(query)[:, rows].max(axis=1) >= _SAME_WORD if is_foreign.all() else None

        def is_spelt(word: str) -> bool:
            holders = (self._holders(keyword)[0] for keyword in _telling(word))
            return any(len(found) if row is None else row in found for found in holders)

        return [
            word
            for at, (word, share) in enumerate(zip(query.words, query.shares, strict=True))
            if share == 1 and has_meaning(word) and (is_spelt(word) or (meant is not None and meant[at]))
        ]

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
        self._headed: dict[str, list[int]] = defaultdict(list)
        for row, (_, passage) in enumerate(self.passages):
            for word in words_in(" ".join(passage.headings[-1:])):
                for keyword in _telling(word):
                    self._headed[keyword].append(row)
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


def _telling(word: str) -> list[str]:
    """Its keywords, less the single characters that many Chinese words share."""
    return [each for each in keywords_of(word) if len(each) > 1] or [word]


def _stacked(vectors: Iterable[bytes]) -> Vectors:
    rows = list(vectors)
    return np.frombuffer(b"".join(rows), np.float16).reshape(len(rows), -1).astype(np.float32)


def _dot(vectors: Vectors, vector: Vectors) -> Numbers:
    # Not `@`: BLAS would split it over threads, which stall on a busy machine.
    return np.asarray(np.vecdot(vectors, vector))
