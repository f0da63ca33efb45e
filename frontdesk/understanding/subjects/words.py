"""The words of a text that could name its subject, by each language's `subjects.toml`."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from frontdesk import locales

_NAMING = ("n", "v")
"""jieba's tags for nouns and verbs. 停车 and 充电 name subjects as much as 插座 does."""
_SHORT_PREFIX = re.compile(r"(?<![a-z-])([a-z]{1,2})-(?=[a-z])")
_ENDINGS = "(?:e|s|es|ed|ing|y|ies|'s)?"


class Term(NamedTuple):
    language: str
    stem: str
    written: str


def books() -> dict[str, dict[str, Any]]:
    return locales.tables("understanding/subjects.toml")


def terms(text: str) -> Iterator[Term]:
    text = _SHORT_PREFIX.sub(r"\1", text.lower())
    for language, book in books().items():
        for run in re.findall(f"[{book['letters']}][{book['letters']}']*", text):
            for word in _segments(run) if book.get("segmented") else [run] * (len(run) > 2):
                is_adverb = "adverb" in book and word.endswith(book["adverb"])
                if not is_adverb and word not in _empty() and (stem := _stem(word, language)) not in _empty():
                    yield Term(language, stem, word)


def pattern(subject: str) -> str:
    """Every word of the subject that matters, in any order and inflection. Only letters and digits get in."""
    choices = ["".join(f"(?=.*{word})" for word in _needed(each)) for each in alternatives(subject)]
    return f"(?is)^(?:{'|'.join(filter(None, choices)) or '(?=a)b'})"


def alternatives(subject: str) -> list[str]:
    return re.split("|".join(book["either"] for book in books().values()), subject.lower())


def topic_called(name: str) -> str | None:
    named = (topic for book in books().values() for topic, names in book["topics"].items() if name in names)
    return next(named, None)


def _needed(subject: str) -> list[str]:
    found = list(terms(subject))
    unspaced = "".join(book["letters"] for book in books().values() if book.get("segmented"))
    if not found:
        runs = re.findall(rf"[{unspaced}]+|[^\W_{unspaced}]+", subject)
        return [_alone(run) if run.isascii() else run for run in runs]
    return [_inflected(term) if term.written.isascii() else term.written for term in found]


def _inflected(term: Term) -> str:
    # "Parking" is not "the park", so only a plural is taken back to its stem.
    root = term.stem.removesuffix("i") if term.written.endswith("s") else term.written.removesuffix("y")
    forms = dict.fromkeys(each.replace("'", "") for each in (root, term.written))
    return _alone(f"(?:{'|'.join('-?'.join(form) for form in forms)}){_ENDINGS}")


def _alone(word: str) -> str:
    return f"(?<![a-z]){word}(?![a-z])"


@cache
def _empty() -> frozenset[str]:
    listed = [(word, language) for language, book in books().items() for word in book["empty"].split()]
    return frozenset(each for word, language in listed for each in (word, _stem(word, language)))


@lru_cache(maxsize=20_000)
def _stem(word: str, language: str) -> str:
    if "stemmer" not in books()[language]:
        return word
    from snowballstemmer import stemmer

    # A stemmer holds state, so threads cannot share one.
    return str(stemmer(books()[language]["stemmer"]).stemWord(word))


def _segments(run: str) -> list[str]:
    import rjieba

    return [word for word, tag in rjieba.tag(run) if len(word) > 1 and tag.startswith(_NAMING)]
