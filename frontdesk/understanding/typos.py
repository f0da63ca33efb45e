"""Mends a slip in a word that the example sentences use often. The encoder makes nothing of "resevation"."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"(?<![a-z@./])[a-z]{5,20}(?![a-z@])")
_OFTEN = 8


class Speller:
    def __init__(self, sentences: Iterable[str]) -> None:
        self._counts = Counter(word for sentence in sentences for word in _WORD.findall(sentence))
        often = [word for word, count in reversed(self._counts.most_common()) if count >= _OFTEN]
        self._meant = {slip: word for word in often for slip in _slips(word)}

    def mend(self, text: str) -> str:
        return _WORD.sub(lambda found: self._word(found[0]), text)

    def _word(self, word: str) -> str:
        return word if word in self._counts else self._meant.get(word, word)


def _slips(word: str) -> Iterable[str]:
    """A letter dropped, doubled or swapped with the next. A changed letter too often makes another word."""
    for at in range(1, len(word)):
        yield word[:at] + word[at] + word[at:]
        if at < len(word) - 1:
            yield word[:at] + word[at + 1 :]
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
