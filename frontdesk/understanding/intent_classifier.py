"""Which intent a sentence has, and how surely: kernel ridge regression over the example sentences.

Each example votes by its likeness in meaning and in wording, so a single one already counts near itself.
"""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from frontdesk import locales
from frontdesk.domain.errors import SetupError
from frontdesk.understanding.classifier import Matrix, keep_fit, row_blocks, softmax, solve
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.ngrams import NgramIndex
from frontdesk.understanding.ranking import FRAGMENT, Candidate, Label, Ranking
from frontdesk.understanding.reader import Intent
from frontdesk.understanding.typos import Speller
from frontdesk.understanding.vocabulary import Vocabulary

# Chosen by leave-one-out error on the examples; the temperature makes 0.8 mean right four times in five.
_SHARPNESS = 2.0
_WORDING = 0.4
_RIDGE = 0.05
_BALANCE, _BALANCE_OF_FEW = 0.15, 0.25
_TEMPERATURE = 0.08
# One sentence of the owner's must outvote dozens of built-in neighbours, but only close to itself.
_TAUGHT_REACH = 0.45
_TAUGHT_LAG = 0.15
_TAUGHT_VOTE = 4.0
_FEW_EXAMPLES = 40
"""An intent with fewer, such as that of a job from outside the package, votes as the owner's do."""
_FAVOUR = 0.15
_KEPT_ON_DISK = 20


class IntentClassifier:
    """Blocks while it trains, or reads what it learnt before. After that any thread may use it."""

    def __init__(
        self, encoder: Encoder, intents: Mapping[str, Intent], taught: Mapping[str, Sequence[str]]
    ) -> None:
        owners = _owners_examples(intents, taught)
        examples = _examples(intents) | owners
        sentences = list(examples)
        self._encoder = encoder
        self._labels = sorted(set(examples.values()))
        self.vocabulary = Vocabulary(examples)
        sizes = Counter(intent for intent, _ in examples.values())
        self._taught = [
            (row, self._labels.index(label))
            for row, (sentence, label) in enumerate(examples.items())
            if sentence in owners or sizes[label[0]] < _FEW_EXAMPLES
        ]
        self._vectors = encoder.encode_cached(sentences)
        self._ngrams = NgramIndex(sentences)
        self._speller = Speller(sentences)
        path = encoder.cache_dir / "intents" / f"{self._digest(examples)}.npy"
        try:
            self._votes: Matrix = np.load(path)
        except (OSError, ValueError, EOFError):
            self._votes = self._train(examples)
            with suppress(OSError):
                keep_fit(path, self._votes, _KEPT_ON_DISK)

    def rank(self, texts: Sequence[str]) -> list[Ranking]:
        return [self.ranking(row) for row in self.scores(texts)]

    def scores(self, texts: Sequence[str]) -> Matrix:
        """A row for each text, a column for each intent and kind."""
        texts = [self._speller.mend(_tidy(text)) for text in texts]
        cosines = self._encoder.encode(texts) @ self._vectors.T
        return self._likeness(texts, cosines) @ self._votes + self._taught_votes(cosines)

    def ranking(
        self,
        scores: Matrix,
        is_possible: Callable[[Label], bool] = lambda _: True,
        is_favoured: Callable[[Label], bool] = lambda _: False,
    ) -> Ranking:
        kinds: dict[str, dict[str, float]] = defaultdict(dict)
        for label, score in zip(self._labels, scores.tolist(), strict=True):
            if is_possible(label):
                kinds[label[0]][label[1]] = score
        best = [
            (intent, max(own, key=lambda kind: own[kind] + _FAVOUR * is_favoured((intent, kind))))
            for intent, own in kinds.items()
        ]
        totals = [sum(kinds[label[0]].values()) + _FAVOUR * is_favoured(label) for label in best]
        probabilities = softmax(np.array(totals, np.float32) / _TEMPERATURE).tolist()
        candidates = [Candidate(*label, chance) for label, chance in zip(best, probabilities, strict=True)]
        return sorted(candidates, key=lambda candidate: -candidate.probability)

    def _taught_votes(self, cosines: Matrix) -> Matrix:
        reach = np.maximum(cosines.max(axis=1) - _TAUGHT_LAG, _TAUGHT_REACH)
        votes = np.zeros((len(cosines), len(self._labels)), np.float32)
        for example, label in self._taught:
            votes[:, label] = np.maximum(votes[:, label], _TAUGHT_VOTE * (cosines[:, example] - reach))
        return votes

    def _likeness(self, texts: Sequence[str], cosines: Matrix) -> Matrix:
        likeness: Matrix = np.exp(_SHARPNESS * (cosines - 1))
        likeness += _WORDING * self._ngrams.similarities(texts)
        return likeness

    def _train(self, examples: Mapping[str, Label]) -> Matrix:
        sentences, likeness = list(examples), np.empty((len(examples), len(examples)), np.float32)
        for rows in row_blocks(len(sentences)):
            likeness[rows] = self._likeness(sentences[rows], self._vectors[rows] @ self._vectors.T)
        likeness[np.diag_indices_from(likeness)] += _RIDGE
        targets = np.eye(len(self._labels), dtype=np.float32)[[*map(self._labels.index, examples.values())]]
        # An intent with few examples would otherwise lose its borders to those with hundreds.
        sizes = Counter(intent for intent, _ in examples.values())
        usual = len(examples) / len(sizes)
        balance = {
            each: _BALANCE if size >= _FEW_EXAMPLES else _BALANCE_OF_FEW for each, size in sizes.items()
        }
        targets *= [(usual / sizes[intent]) ** balance[intent] for intent, _ in self._labels]
        return solve(likeness, targets)

    def _digest(self, examples: Mapping[str, Label]) -> str:
        digest = hashlib.sha256(
            ascii((examples, _SHARPNESS, _WORDING, _RIDGE, _BALANCE, _BALANCE_OF_FEW)).encode()
        )
        digest.update(self._vectors.data)
        # A sample of the wording's similarities, so that a change in how they are made is noticed.
        digest.update(self._ngrams.similarities(list(examples)[::200]).data)
        return digest.hexdigest()[:32]


def _examples(intents: Mapping[str, Intent]) -> dict[str, Label]:
    examples = {
        _tidy(line): (FRAGMENT, "")
        for file in locales.files("understanding/fragments.txt")
        for line in file.read_text(encoding="utf-8").splitlines()
    }
    for intent in intents.values():
        for kind, sentences in intent.examples.items():
            examples |= {_tidy(sentence): (intent.name, kind) for sentence in sentences}
    return examples


def _owners_examples(intents: Mapping[str, Intent], taught: Mapping[str, Sequence[str]]) -> dict[str, Label]:
    """The owner names an intent, or one kind of it, after a full stop."""
    examples: dict[str, Label] = {}
    for key, sentences in taught.items():
        name, _, kind = key.partition(".")
        if name not in intents or (kind and kind not in intents[name].kinds):
            raise SetupError(
                f'frontdesk.toml has examples for "{key}", which is no intent. '
                f"Use one of {', '.join(intents)}."
            )
        examples |= {_tidy(sentence): (name, kind) for sentence in sentences if sentence.strip()}
    return examples


def _tidy(text: str) -> str:
    """The encoder reads case and a closing full stop as meaning; to a front desk they are habit."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split()).rstrip(".。!")
