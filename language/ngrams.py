"""How alike two sentences are in their wording, which catches what the encoder blurs: typos and key words."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from language.classifier import Matrix

_ADDRESS = re.compile(r"[a-z0-9._%+-]{1,64}@[a-z0-9.-]+")
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"[a-z]+|[^\s,.!。、'’]")
_PIECE = 4


class NgramIndex:
    """Cosine similarity to a fixed list of sentences, over n-grams weighted by their rarity."""

    def __init__(self, sentences: Sequence[str]) -> None:
        rows: dict[str, list[int]] = defaultdict(list)
        for row, sentence in enumerate(sentences):
            for gram in _ngrams(sentence):
                rows[gram].append(row)
        self._rows = dict(rows)
        self._size = len(sentences)
        squares = [0.0] * self._size
        for found in rows.values():
            weight = self._weight(len(found))
            for row in found:
                squares[row] += weight
        self._lengths = np.sqrt(np.array(squares, np.float32))

    def similarities(self, texts: Sequence[str]) -> Matrix:
        """A row for each text, a column for each sentence."""
        shared = np.zeros((len(texts), self._size), np.float32)
        for row, text in zip(shared, texts, strict=True):
            square = 0.0
            for gram in _ngrams(text):
                found = self._rows.get(gram, [])
                square += (weight := self._weight(len(found)))
                row[found] += weight
            row /= math.sqrt(square) * self._lengths
        return shared

    def _weight(self, sentences: int) -> float:
        return (1 + math.log((1 + self._size) / (1 + sentences))) ** 2


def _ngrams(text: str) -> list[str]:
    """Words and pairs of words, a Chinese character being a word; and pieces of the longer words."""
    text = _NUMBER.sub("0", _ADDRESS.sub("@", unicodedata.normalize("NFKC", text).casefold()))
    words = _WORD.findall(text.replace("'", "").replace("’", ""))
    pairs = [f"{first} {second}" for first, second in pairwise(["^", *words, "$"])]
    padded = [f"<{word}>" for word in words if len(word) >= _PIECE]
    pieces = [f"#{word[at : at + _PIECE]}" for word in padded for at in range(len(word) - _PIECE + 1)]
    return list(dict.fromkeys(words + pairs + pieces))
