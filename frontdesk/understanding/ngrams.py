"""How alike two sentences are in their wording, which catches what the encoder blurs: typos and key words.

Every message needs this, and importing scikit-learn's vectorizer would add seconds and 140 MB to each start.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from frontdesk.understanding.classifier import Matrix

# That a sentence holds an address, a file name or a number says much; which one says little.
_MASKS = (
    (re.compile(r"[a-z0-9._%+-]{1,64}@[a-z0-9.-]+"), " emailaddress "),
    (re.compile(r"(https?://|www\.)[!-~]+"), " webaddress "),
    (
        re.compile(r"[a-z0-9_-]{1,64}\.(txt|md|csv|tsv|json|pdf|docx?|xlsx?|toml|ya?ml|log|py)(?![a-z])"),
        " filename ",
    ),
    (re.compile(r"\d+"), "0"),
)
_WORD = re.compile(r"[a-z]+|[^\s,.!。、'’]")
_PIECE = 4
_NOWHERE = np.array([], np.int64)


class NgramIndex:
    """Cosine similarity to a fixed list of lower-case sentences, over n-grams weighted by their rarity."""

    def __init__(self, sentences: Sequence[str]) -> None:
        rows: dict[str, list[int]] = defaultdict(list)
        for row, sentence in enumerate(sentences):
            for gram in _ngrams(sentence):
                rows[gram].append(row)
        self._rows = {gram: np.array(found) for gram, found in rows.items()}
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
                found = self._rows.get(gram, _NOWHERE)
                square += (weight := self._weight(len(found)))
                row[found] += weight
            row /= math.sqrt(square) * self._lengths
        return shared

    def _weight(self, sentences: int) -> float:
        return 1 + math.log((1 + self._size) / (1 + sentences))


def _ngrams(text: str) -> list[str]:
    """Words and pairs of words, a Chinese character being a word; and pieces of the longer words."""
    for pattern, mask in _MASKS:
        text = pattern.sub(mask, text)
    words = _WORD.findall(text.replace("'", "").replace("’", ""))
    pairs = [f"{first} {second}" for first, second in pairwise(["^", *words, "$"])]
    padded = [f"<{word}>" for word in words if len(word) >= _PIECE]
    pieces = [f"#{word[at : at + _PIECE]}" for word in padded for at in range(len(word) - _PIECE + 1)]
    return list(dict.fromkeys(words + pairs + pieces))
