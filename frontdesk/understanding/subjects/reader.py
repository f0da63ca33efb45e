"""Finds recurring complaints, and the entries that speak of any subject, at a bounded cost."""

import logging
import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from frontdesk.domain.business import Business
from frontdesk.domain.errors import SetupError
from frontdesk.domain.slots import Sentiment
from frontdesk.domain.subjects import Entry, Groups, Mentions
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.opinion_words import Lexicon
from frontdesk.understanding.subjects import words
from frontdesk.understanding.subjects.remarks import Remark, passage, remarks

if TYPE_CHECKING:
    from frontdesk.understanding.subjects.meanings import Meanings

log = logging.getLogger(__name__)

_MOST_ENCODED = 500
"""Clauses for one question. This is what bounds its cost, however much is stored."""


class SubjectReader:
    """Cheap to import and to make. Every method blocks, and may be called from any thread."""

    def __init__(self, encoder: Encoder, business: Business) -> None:
        self._encoder, self._own = encoder, business.topics
        self.topics: Sequence[str] = business.all_topics

    def pattern(self, subject: str) -> str:
        return words.pattern(subject)

    def passage(self, words: str, focus: str | None, feeling: Sentiment) -> tuple[int, int]:
        return passage(words, focus, feeling, self._lexicon)

    def recurring(self, entries: Sequence[Entry]) -> Groups:
        own = re.compile(words.pattern(", ".join(self._own).replace("_", " ")))
        unhappy = [
            remark
            for entry in entries
            for remark in remarks(entry, self._lexicon, self.topics)
            if remark.terms and remark.feeling != "positive" and not own.search(remark.text)
        ]
        complaints = [each for each in unhappy if each.complains]
        asides = [each for each in unhappy if not each.complains]
        read = _affordable(sorted(complaints, key=lambda remark: remark.on_a_topic))
        if len(read) < 3:
            return Groups()
        try:
            found = self._meanings.groups(read, asides)
        except SetupError as error:
            log.warning("Recurring complaints cannot be found: %s", error)
            return Groups(partly_read=True)
        return Groups(found, len(read) < len(complaints))

    def mentions(self, subject: str, entries: Sequence[Entry]) -> Mentions:
        names = re.compile(words.pattern(subject))
        every = [remark for entry in entries for remark in remarks(entry, self._lexicon, self.topics)]
        named = [each for each in every if names.search(each.text)]
        rest = [each for each in every if (each.terms or each.on_a_topic) and not names.search(each.text)]
        read = _affordable(rest)
        try:
            alike = self._meanings.alike(subject, named, read) if read else []
        except SetupError as error:
            log.warning("Feedback is searched by its words alone: %s", error)
            alike, read = [], []
        feelings = {each.entry.id: each.feeling for each in [*alike, *reversed(named)]}
        return Mentions(feelings, len(read) < len(rest))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon.read()

    @cached_property
    def _meanings(self) -> "Meanings":
        from frontdesk.understanding.subjects.meanings import Meanings

        return Meanings(self._encoder, self._own, self.topics)


def _affordable(wanted: Sequence[Remark]) -> list[Remark]:
    texts = set(list(dict.fromkeys(each.text for each in wanted))[:_MOST_ENCODED])
    return [each for each in wanted if each.text in texts][: 2 * _MOST_ENCODED]
