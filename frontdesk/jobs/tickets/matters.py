"""What a message is about, by its words: which earlier messages it leans on, and which ticket it repeats."""

import re
from collections.abc import Sequence
from functools import cache

from frontdesk import locales
from frontdesk.domain.records.customers import WholeTicket
from frontdesk.jobs.patterns import found

_RUN = re.compile(r"(?P<unspaced>[\u3400-\u9fff]{2,})|[^\W\d_\u3400-\u9fff]{2,}")
_STEM = 4


def subject_of(text: str) -> set[str]:
    """Its words, cut short, but for those that any request has."""
    pieces = set()
    for run in _RUN.finditer(_empty_words().sub(" ", text.casefold())):
        word = run[0]
        pieces |= {word[at : at + 2] for at in range(len(word) - 1)} if run["unspaced"] else {word[:_STEM]}
    return pieces


def leaned_on(text: str, before: Sequence[str]) -> list[str]:
    """The earlier messages without which staff could not follow it, oldest first."""
    needed: list[str] = []
    for earlier in reversed(before[: before.index(text)] if text in before else before):
        if not (found("points", text) or found("goes_on", text)):
            break
        if subject_of(earlier):
            needed.insert(0, text := earlier)
    return needed


def ticket_on(text: str, tickets: Sequence[WholeTicket], *, loosely: bool) -> WholeTicket | None:
    """The one that shares most words with it. If they speak of an old matter, `loosely`, one word will do."""
    said, scored = subject_of(text), []
    for ticket in tickets:
        own = subject_of(ticket.issue_description)
        shared = len(said & own)
        if shared and (loosely or (shared >= 2 and 2 * shared > min(len(said), len(own)))):
            scored.append((shared, ticket))
    best = [ticket for shared, ticket in scored if shared == max(each for each, _ in scored)]
    return best[0] if len(best) == 1 else None


@cache
def _empty_words() -> re.Pattern[str]:
    lists = [each.get("stop_words", "") for each in locales.tables("documents.toml").values()]
    lists += [each.get("empty_words", "") for each in locales.tables("requests.toml").values()]
    words = sorted(" ".join(lists).split(), key=len, reverse=True)
    whole = (rf"(?<![a-z]){each}(?![a-z])" if each.isascii() else each for each in map(re.escape, words))
    return re.compile("|".join(whole))
