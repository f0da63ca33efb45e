"""Cuts feedback where one remark may end and another begin."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import get_args

from frontdesk.domain.business import TOPICS
from frontdesk.domain.slots import Sentiment
from frontdesk.understanding.opinion_words import Lexicon, Word

# A mark between digits is part of a number, and a space between Han characters stands for a comma.
_MARK = re.compile(
    r"(?P<stop>(?:[!?;。\n]|\.(?!\w))[\s.!?。)\"”]*)"
    r"|,(?!\d)|\s[-–—]+\s|—+|~+|\.{2,}|(?<=[\u3400-\u9fff])[ .]+(?=[\u3400-\u9fff])"
)
_MOST = 64


@dataclass(frozen=True)
class Clause:
    text: str
    sentence: int
    weight: float = 1.0
    """How much it counts: more after a "but", and less after an "although"."""
    names_topic: bool = True
    judges: bool = True
    """Whether it has a listed word of praise or blame."""


def clauses(text: str, lexicon: Lexicon) -> list[Clause]:
    """The clauses of a normalised text, in order."""
    words = list(lexicon.find(text))
    shortened = {word.end for word in words if "abbreviation" in word.tags}
    marks = [mark for mark in _MARK.finditer(text) if not (mark["stop"] and mark.start() in shortened)]
    stops = {mark.end() for mark in marks if mark["stop"]}
    turns = {word.start: word for word in words if word.tags & {"contrast", "concession"}}
    found: list[Clause] = []
    sentence, weight = 0, 1.0
    cuts = sorted({0, len(text), *turns, *(mark.end() for mark in marks)})
    for start, end in pairwise(sorted({*cuts, *_changes_of_heart(words, cuts)})):
        if start in stops:
            sentence, weight = sentence + 1, 1.0
        conceded = False
        if turn := turns.get(start):
            start, conceded = turn.end, "concession" in turn.tags
            weight = weight if conceded else 2.0
        piece = text[start:end].strip().strip(",;-–—~ ")
        # Letters, digits or emoji: marks alone say nothing.
        if any(unicodedata.category(each) == "So" or each.isalnum() for each in piece):
            tags = {tag for word in lexicon.find(piece) for tag in word.tags}
            named, judges = not tags.isdisjoint(TOPICS), not tags.isdisjoint(get_args(Sentiment))
            found.append(Clause(piece, sentence, 0.5 if conceded else weight, named, judges))
    return _fewer(found)


def _changes_of_heart(words: Sequence[Word], cuts: Sequence[int]) -> Iterator[int]:
    """Where praise of one thing runs into blame of another, as in "great coffee and rude staff"."""
    for _, group in groupby(words, key=lambda word: bisect_right(cuts, word.start)):
        run = list(group)[:_MOST]
        joints = [at for at, word in enumerate(run) if "joint" in word.tags]
        subjects = [at for at, word in enumerate(run) if word.tags.intersection(TOPICS) and not word.negated]
        for at in joints + subjects:
            if _leaning(run[:at]) * _leaning(run[at:]) < 0:
                yield run[at].start
                break


def _leaning(words: Sequence[Word]) -> int:
    """Praise less blame, or 0 when the words name no topic."""
    if not any(word.tags.intersection(TOPICS) for word in words):
        return 0
    return sum(word.leaning for word in words)


def _fewer(found: list[Clause]) -> list[Clause]:
    """Joins neighbours, so that a text of a thousand commas costs no more than a long review."""
    size = -(-len(found) // _MOST)
    if size <= 1:
        return found
    groups = (found[start : start + size] for start in range(0, len(found), size))
    return [Clause(" ".join(each.text for each in group), group[0].sentence) for group in groups]
