"""Cuts feedback where one remark may end and another begin."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

from language.opinion_words import Lexicon

# A mark between digits is part of a number, and a space between Han characters stands for a comma.
_MARK = re.compile(
    r"(?P<stop>(?:[!?;。\n]|\.(?!\w))[\s.!?。)\"”]*)"
    r"|,(?!\d)|\s[-–—]+\s|—+|~+|\.{2,}|(?<=[\u3400-\u9fff])[ .]+(?=[\u3400-\u9fff])"
)


@dataclass(frozen=True)
class Clause:
    text: str
    sentence: int
    weight: float = 1.0
    """How much it counts: more after a "but", and less after an "although"."""


def clauses(text: str, lexicon: Lexicon) -> list[Clause]:
    """The clauses of a normalised text, in order."""
    words = list(lexicon.find(text))
    shortened = {word.end for word in words if "abbreviation" in word.tags}
    marks = [mark for mark in _MARK.finditer(text) if not (mark["stop"] and mark.start() in shortened)]
    stops = {mark.end() for mark in marks if mark["stop"]}
    turns = {word.start: word for word in words if word.tags & {"contrast", "concession"}}
    found: list[Clause] = []
    sentence, weight = 0, 1.0
    for start, end in pairwise(sorted({0, len(text), *turns, *(mark.end() for mark in marks)})):
        if start in stops:
            sentence, weight = sentence + 1, 1.0
        conceded = False
        if turn := turns.get(start):
            start, conceded = turn.end, "concession" in turn.tags
            weight = weight if conceded else 2.0
        piece = text[start:end].strip().strip(",;-–—~ ")
        if any(unicodedata.category(each) == "So" or each.isalnum() for each in piece):
            found.append(Clause(piece, sentence, 0.5 if conceded else weight))
    return found
