"""Splits text into the encoder's tokens, exactly as the `tokenizers` library does.

The library takes 360 MB to hold a quarter of a million tokens. So it is given only the single characters, and
normalises the text; the tokens are then looked up in a sorted array of their 64-bit hashes.
"""

import json
import re
from pathlib import Path

import numpy as np
import tokenizers

_WORD = re.compile("▁[^▁]*|[^▁]+")
"""The library writes a space as ▁, with which a token may only start."""


class Tokenizer:
    def __init__(self, file: Path) -> None:
        described = json.loads(file.read_bytes())
        vocabulary, marks = (
            described["model"]["vocab"],
            [each["content"] for each in described["added_tokens"]],
        )
        # Of the bytes, since as text two Latin letters can hash like one Chinese character.
        hashes = np.array([hash(token.encode()) for token, _ in vocabulary])
        self._ids = hashes.argsort().astype(np.int32)
        self._hashes = hashes[self._ids]
        self._scores = np.array([score for _, score in vocabulary])[self._ids]
        self._longest = max(len(token) for token, _ in vocabulary)
        self._most = described["truncation"]["max_length"]

        letters = [each for each in vocabulary if len(each[0]) == 1 or each[0] in marks]
        described["model"]["vocab"] = letters
        for mark in described["added_tokens"]:
            mark["id"] = [token for token, _ in letters].index(mark["content"])
        self._speller = tokenizers.Tokenizer.from_str(json.dumps(described)).compile()

    def encode(self, text: str) -> list[int]:
        first, *letters, last = self._speller.tokenize(text, truncation=None)
        ids = [each for word in _WORD.findall("".join(letters)) for each in self._word(word)]
        return [*self._word(first), *ids[: self._most - 2], *self._word(last)]

    def _word(self, word: str) -> tuple[int, ...]:
        """The split whose tokens' scores have the highest sum, by the Viterbi algorithm."""
        spans = [
            (start, end)
            for end in range(1, len(word) + 1)
            for start in range(max(end - self._longest, 0), end)
        ]
        pieces = np.array([hash(word[start:end].encode()) for start, end in spans])
        places = self._hashes.searchsorted(pieces).clip(max=len(self._hashes) - 1)
        best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, ())}
        for known in np.flatnonzero(self._hashes[places] == pieces):
            (start, end), place = spans[known], places[known]
            score = best[start][0] + self._scores[place]
            if end not in best or score > best[end][0]:
                best[end] = score, (*best[start][1], int(self._ids[place]))
        return best[len(word)][1]
