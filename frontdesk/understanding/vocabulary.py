"""The words that the example sentences use. Any other word is the business's own, or a stranger's."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from frontdesk.understanding.phrases import plain
from frontdesk.understanding.ranking import Label

_RUN = re.compile(r"([a-z]+)|([^\W\da-z_]+)")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s)$")
_MOST_USES = 0.002
"""The share of the examples that a rare word may stand in."""


def words_of(text: str) -> set[str]:
    """Rough stems. Where words are not spaced, each letter and each pair of letters."""
    words: set[str] = set()
    for spaced, unspaced in _RUN.findall(plain(text)):
        words |= {_ENDING.sub("", spaced)} if spaced else set(unspaced)
        words |= {unspaced[at : at + 2] for at in range(len(unspaced) - 1)}
    return words


class Vocabulary:
    def __init__(self, examples: Mapping[str, Label]) -> None:
        self._words: dict[Label, Counter[str]] = defaultdict(Counter)
        self._uses: Counter[str] = Counter()
        self._most_uses = _MOST_USES * len(examples)
        for sentence, label in examples.items():
            self._words[label].update(words := words_of(sentence))
            self._uses.update(words)

    def is_rare(self, word: str) -> bool:
        stem = _ENDING.sub("", word)
        return len(word) > 1 and self._uses[stem] <= self._most_uses

    def lacking(self, words: set[str], among: Callable[[Label], bool], least: int = 1) -> set[str]:
        """Those of the words that stand in fewer than `least` of the examples with such a label."""
        counts = [own for label, own in self._words.items() if among(label)]
        return {word for word in words if sum(own[word] for own in counts) < least}
