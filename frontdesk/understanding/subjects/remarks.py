"""Cuts an entry into remarks, each with its leaning and the words that could be its subject."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from frontdesk.domain.business import TOPICS
from frontdesk.domain.slots import Sentiment
from frontdesk.domain.subjects import Entry
from frontdesk.understanding.clauses import Clause, clauses
from frontdesk.understanding.opinion_words import Lexicon, Word, normalise
from frontdesk.understanding.subjects.words import Term, pattern, terms, topic_called

_LONGEST_READ = 1500
_LONGEST_QUOTED = 180
_SHORTEST_HALF = 4
_SHORT = 4
"""Clauses. In an entry with no more, each is to the point."""
_SENTENCE = re.compile(r"\S[^.!?。！？\n]{0,400}[.!?。！？]*")
_PIECE = re.compile(r"\S(?:.{0,150}$|.{30,150}[,，;；]|.{30,150}\s|.{0,150})", re.DOTALL)
_VERDICTS = frozenset({"positive", "negative", "neutral"})
_CATCH_ALL = "ambience"
"""The opinion reader files every fitting of the premises under it, which tells an owner nothing."""


@dataclass(frozen=True)
class Remark:
    entry: Entry
    text: str
    feeling: Sentiment
    terms: tuple[Term, ...]
    on_a_topic: bool
    complains: bool
    """Plainly so. Most clauses of a long complaint only tell its story."""


def remarks(entry: Entry, lexicon: Lexicon, topics: Collection[str]) -> list[Remark]:
    parts = list(_halves(clauses(normalise(entry.words[:_LONGEST_READ]).strip(), lexicon), lexicon))
    found = [
        _remark(entry, part, list(lexicon.find(part.text)), len(parts) <= _SHORT, topics) for part in parts
    ]
    if len(found) == 1 and entry.sentiment == "negative":
        # The whole entry was read with more care than by its words: "the toilet needs cleaning".
        found = [replace(found[0], feeling="negative", complains=True)]
    pairs = list(zip(parts, found, strict=True))
    topical = {part.sentence for part, each in pairs if each.on_a_topic and each.feeling != "positive"}
    # In "one person on the till, and a long queue" the first half only explains the second.
    return [
        replace(each, on_a_topic=True) if part.sentence in topical and not part.judges else each
        for part, each in pairs
    ]


def _remark(
    entry: Entry, clause: Clause, words: list[Word], is_short: bool, topics: Collection[str]
) -> Remark:
    rest, on_a_topic = clause.text, False
    for word in words:
        names_topic = _names_topic(word, clause.text, topics)
        on_a_topic |= names_topic
        if names_topic or word.tags & _VERDICTS:
            rest = rest[: word.start] + " " * (word.end - word.start) + rest[word.end :]
    feeling = _feeling(clause, words, entry.sentiment)
    complains = _leaning(words) == "negative" or (is_short and feeling != "positive")
    return Remark(entry, clause.text, feeling, tuple(terms(rest)), on_a_topic, complains)


def passage(words: str, focus: str | None, feeling: Sentiment, lexicon: Lexicon) -> tuple[int, int]:
    if len(words) <= _LONGEST_QUOTED:
        return 0, len(words)
    sought = re.compile(pattern(focus)) if focus and focus not in TOPICS else None

    def worth(span: tuple[int, int]) -> tuple[bool, bool, bool]:
        text = normalise(words[slice(*span)])
        found = list(lexicon.find(text))
        named = any(focus in word.tags for word in found) or bool(sought and sought.search(text))
        return named, _leaning(found) == feeling, len(text.encode()) > 30

    spans = [
        piece.span()
        for sentence in _SENTENCE.finditer(words, 0, _LONGEST_READ * 4)
        for piece in _PIECE.finditer(words, *sentence.span())
    ]
    return max(spans, key=worth, default=(0, 0))


def _halves(whole: list[Clause], lexicon: Lexicon) -> Iterator[Clause]:
    """Cuts at "and": "the cake was dry and the wifi was down" is two remarks."""
    for clause in whole:
        text, start = clause.text, 0
        for word in lexicon.find(text):
            sides = (text[start : word.start], text[word.end :])
            if "joint" in word.tags and min(len(side.split()) for side in sides) >= _SHORTEST_HALF:
                yield replace(clause, text=sides[0].strip())
                start = word.end
        yield replace(clause, text=text[start:].strip())


def _names_topic(word: Word, text: str, in_use: Collection[str]) -> bool:
    topics = word.tags.intersection(TOPICS, in_use)
    if topics == {_CATCH_ALL}:
        return bool(word.tags & _VERDICTS or topic_called(text[word.start : word.end].lower()))
    # "Slow" is said of anything.
    return bool(topics) and not (topics == {"waiting"} and word.tags & _VERDICTS)


def _leaning(words: list[Word]) -> Sentiment | None:
    score = sum(word.leaning for word in words)
    return "positive" if score > 0 else "negative" if score < 0 else None


def _feeling(clause: Clause, words: list[Word], overall: Sentiment) -> Sentiment:
    """In "lovely cake, but the wifi drops" the complaint has no word of blame, and the whole is praise."""
    if leaning := _leaning(words):
        return leaning
    denies = any("negation" in word.tags for word in words) and overall == "neutral"
    return "negative" if clause.weight > 1 or denies else overall
