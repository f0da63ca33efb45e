"""Picks the passages that answer a query, or none, and cuts each to what matters."""

from dataclasses import dataclass

import numpy as np

from frontdesk.domain.records.documents import FoundPassage, Match
from frontdesk.mcp_servers.docs.index import Index, Query
from frontdesk.mcp_servers.docs.sentences import is_item, length
from frontdesk.mcp_servers.docs.vocabulary import LANGUAGES, keywords_of, main_language, words_in

_NEEDED = {language.code: language.evidence for language in LANGUAGES}
_NEEDED_ACROSS, _NEEDED_OTHERWISE = 0.81, 1.0
"""The evidence that makes a passage an answer, from one language to another and within an unknown one.

`evals/documents.py` measures these, and those in `documents.toml`.
"""
_CLEAR = 0.35
"""The margin for a message that may be about anything."""
_NEAR = 0.2
"""How far short a passage may fall, and still hold the answer more often than not."""
_TRANSLATED = 0.6
"""Keywords cannot cross languages, so there this share of the coverage stands in for them."""
_TRANSLATION, _SAME_SUBJECT = 0.78, 0.65
"""The likeness at which a passage in another language takes the best one's place: outright, and if it
answers by itself."""
_FEW_WORDS = 3
_SPELT, _USUALLY_SPELT, _HEADED = 0.35, 0.3, 0.2
_CANDIDATES = 20
_EXCERPT = 400


@dataclass(frozen=True)
class Hit:
    row: int
    margin: float
    """Its evidence beyond what an answer needs. The best of many passages may still be no answer."""
    named: float = 0
    """The part of that which comes from words that are merely there."""


def ranked(index: Index, query: Query, language: str | None = None) -> list[Hit]:
    """The best first, however poor. Of a passage and its translation, the one in `language` leads."""
    asked_in = main_language(query.words)
    keywords, coverage, (whole, nearest) = index.keywords(query), index.coverage(query), index.meaning(query)
    same = index.languages == asked_in
    spelt, headed = index.spelt(query)
    # A few words are like no sentence in meaning, so there the words themselves must tell.
    brevity = same * min(1, _FEW_WORDS / sum(query.shares or [1])) ** 2
    named = brevity * (_SPELT * (spelt - _USUALLY_SPELT) + _HEADED * np.minimum(2 * headed, 1))
    evidence = nearest + 0.5 * np.minimum(keywords, 1) + 0.5 * coverage + named
    margins = evidence - np.where(same, _NEEDED.get(asked_in, _NEEDED_OTHERWISE), _NEEDED_ACROSS)
    keywords = np.where(same, keywords, np.maximum(keywords, _TRANSLATED * coverage))
    scores = (
        0.7 * keywords + 0.5 * whole + 0.5 * nearest + 0.6 * coverage + named + _HEADED * brevity * headed
    )
    rows = np.argsort(-scores, kind="stable")[:_CANDIDATES]
    best, *rest = (Hit(int(row), float(margins[row]), max(float(named[row]), 0)) for row in rows)
    wanted = language or asked_in
    if index.languages[best.row] == wanted:
        return [best, *rest]
    own = [hit for hit in rest if index.languages[hit.row] == wanted]
    twin = max(own, key=lambda hit: index.likeness(hit.row, best.row), default=None)
    needed = _SAME_SUBJECT if twin and twin.margin >= 0 else _TRANSLATION
    if twin is None or index.likeness(twin.row, best.row) < needed:
        return [best, *rest]
    return [
        Hit(twin.row, max(twin.margin, best.margin), max(twin.named, best.named)),
        best,
        *(hit for hit in rest if hit is not twin),
    ]


def search(index: Index, query: Query, count: int, language: str | None = None) -> list[FoundPassage]:
    hits = ranked(index, query, language) if query.words else []
    if not hits or hits[0].margin < 0:
        return []
    answers = [hit for hit in hits if hit.margin >= 0]
    return [_found(index, query, hit) for hit in answers[:count]]


def nearest(index: Index, query: Query, count: int, language: str | None = None) -> list[FoundPassage]:
    hits = ranked(index, query, language) if query.words else []
    return [_found(index, query, hit) for hit in hits[:count]]


def _match(hit: Hit, words: list[str]) -> Match:
    if hit.margin >= 0:
        return "clear" if hit.margin - hit.named >= _CLEAR else "likely"
    return "possible" if words and hit.margin >= -_NEAR else "remote"


def _found(index: Index, query: Query, hit: Hit) -> FoundPassage:
    (file, passage), words = index.passages[hit.row], index.used(query, hit.row)
    return FoundPassage(
        file=file,
        headings=list(passage.headings),
        text=passage.text,
        excerpt=_excerpt(index, query, hit.row),
        match=_match(hit, words),
        words=words,
    )


def _excerpt(index: Index, query: Query, row: int) -> str:
    """The best sentence, and as many of its neighbours as fit. An item keeps the line that opens its list."""
    passage = index.passages[row][1]
    text, spans = passage.text, passage.spans
    sentences = [text[start:end] for start, end in spans]
    shared = [
        query.keywords & {key for word in words_in(each) for key in keywords_of(word)} for each in sentences
    ]
    weights = np.array([sum(map(index.rarity, keywords)) for keywords in shared])
    scores = index.sentence_likeness(row, query) + weights / sum(map(index.rarity, query.keywords))
    first = last = best = int(scores.argmax())
    while fitting := [
        (low, high)
        # What follows a sentence more often qualifies it than what precedes it, so that is tried first.
        for low, high in ((first, last + 1), (first - 1, last))
        if low >= 0 and high < len(spans) and length(text[spans[low][0] : spans[high][1]]) <= _EXCERPT
    ]:
        first, last = fitting[0]
    excerpt = text[spans[first][0] : spans[last][1]]
    opener = next((at for at in range(best, -1, -1) if not is_item(sentences[at])), first)
    return f"{sentences[opener]}\n{excerpt}" if opener < first else excerpt
