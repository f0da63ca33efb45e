"""The answers that staff write: where each is kept, and which questions it is for."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from frontdesk.mcp_servers.docs.folder import ANSWERS
from frontdesk.mcp_servers.docs.vocabulary import (
    LANGUAGES,
    is_negated,
    is_unspaced,
    keywords_of,
    pattern,
    words_in,
)

_FILLERS, _ORIGIN, _GOAL = pattern("fillers"), pattern("origin"), pattern("goal")
_LABEL = re.compile(r"(?<=[a-z\u3400-\u9fff] )[A-HJ-Z]\b(?!['’-])")
"""A letter that names something, as in "room A" or "size M", and would pass for a stop word."""
_SHORTEST_MISSPELT, _LONGEST_QUESTION = 6, 600
_LONGEST_STEM = 60


def plain_words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain))


def answer_file(question: str) -> str:
    """The document that holds staff's answer to a question, if they have written one."""
    stem = "-".join(plain_words(question))
    if not 0 < len(stem) <= _LONGEST_STEM:
        digest = hashlib.sha256((stem or question).encode(errors="replace")).hexdigest()[:8]
        stem = f"{stem[: _LONGEST_STEM - 10]}-{digest}".lstrip("-")
    return f"{ANSWERS}/{stem}.md"


def answer_in(document: str) -> str:
    """All but the heading, which is the question."""
    return re.sub(r"\A\s*#.*", "", document).strip()


def question_in(name: str, document: str) -> str:
    """The question that a file answers; "" for an ordinary document, even one kept among the answers."""
    headings = re.findall(r"^#+ (.+)", document, re.MULTILINE)
    if not headings or not name.startswith(f"{ANSWERS}/"):
        return ""
    is_reworded = len(headings) == 1 and headings[0].rstrip().endswith(("?", "？"))
    return headings[0].strip() if is_reworded or answer_file(headings[0]) == name else ""


def asks_the_same(taught: str, asked: str) -> bool:
    """Whether no word that matters differs.

    The encoder cannot judge this: to it Christmas Eve is nearer to Christmas Day than most rewordings are.
    """
    if len(asked) > _LONGEST_QUESTION:
        return False
    one, other = _gist(taught), _gist(asked)
    if not one.words or not other.words:
        return plain_words(taught) == plain_words(asked) != []
    return (
        one.senses == other.senses
        and (one.verbs <= other.verbs or other.verbs <= one.verbs)
        and not (one.origins & other.goals or one.goals & other.origins)
        and not (one.lacking_in(other) or other.lacking_in(one))
    )


def asks_nearly(taught: str, asked: str) -> bool:
    """Whether it is the taught question but for a detail, so that staff may want to answer it too."""
    if len(asked) > _LONGEST_QUESTION:
        return False
    one, other = _gist(taught), _gist(asked)
    if one.keywords.isdisjoint(other.keywords) or asks_the_same(taught, asked):
        return False
    lost, gained = one.lacking_in(other), other.lacking_in(one)
    return len(lost) < len(one.words) and max(len(lost), len(gained)) <= 2 and len(lost) + len(gained) <= 3


@dataclass(frozen=True)
class _Gist:
    words: list[str]
    keywords: set[str]
    senses: set[str]
    verbs: set[str]
    origins: set[str]
    goals: set[str]

    def lacking_in(self, other: "_Gist") -> list[str]:
        return [word for word in self.words if not other._has(word)]

    def _has(self, word: str) -> bool:
        # Chinese may be cut into other words when its neighbours change.
        if is_unspaced(word) and word in "".join(self.words):
            return True
        keywords = keywords_of(word, loosely=False)
        return any(keywords == keywords_of(own, loosely=False) or _is_slip(word, own) for own in self.words)


@lru_cache(maxsize=20_000)
def _gist(question: str) -> _Gist:
    text = unicodedata.normalize("NFKC", question)
    senses = {*_LABEL.findall(text), *(["not"] if is_negated(text) else [])}
    verbs: set[str] = set()
    # 开不开门 asks what 开门吗 does.
    text = _FILLERS.sub(" ", re.sub(r"(.)[不没]\1", r"\1", text))
    for language in LANGUAGES:
        for found, patterns in ((senses, language.senses), (verbs, language.verbs)):
            for name, words in patterns.items():
                text, count = re.subn(words, " ", text, flags=re.IGNORECASE | re.ASCII)
                found |= {name} if count else set()
    origins, goals = (
        {word for rest in mark.split(text)[1:] for word in words_in(rest)[:1]} for mark in (_ORIGIN, _GOAL)
    )
    matter = words_in(text)
    # In order, since "2 adults and 1 child" is not "1 adult and 2 children".
    senses.add(" ".join(re.findall(r"\d+", text)))
    keywords = {keyword for word in matter for keyword in keywords_of(word)}
    return _Gist(matter, keywords, senses, verbs, origins - goals, goals - origins)


def _is_slip(one: str, other: str) -> bool:
    """A letter dropped, or two swapped. One changed makes another word too often: parking, packing."""
    short, long = sorted((one, other), key=len)
    if len(short) < _SHORTEST_MISSPELT or short[0] != long[0] or not long.isalpha():
        return False
    return any(
        short in (long[:at] + long[at + 1 :], long[: at - 1] + long[at] + long[at - 1] + long[at + 1 :])
        for at in range(1, len(long))
    )
