"""Finds a text's words and keywords. What it knows of each language is in its `documents.toml`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from frontdesk import locales


@dataclass(frozen=True)
class Language:
    """One `documents.toml`, whose comments explain the fields."""

    code: str
    letters: str
    stop_words: str
    evidence: float
    question_prefix: str
    page_number: str
    negation: str
    synonyms: Sequence[str] = ()
    related: Sequence[str] = ()
    light_words: str = ""
    question_frame: str = ""
    abbreviations: str = ""
    stemmer: str = ""
    segmented: bool = False
    question_column: str = ""
    answer_column: str = ""
    usual_column: str = ""
    unnamed_sheet: str = ""
    staff_folder: str = ""
    staff_file: str = ""
    fillers: str = ""
    origin: str = ""
    goal: str = ""
    senses: Mapping[str, str] = field(default_factory=dict)
    verbs: Mapping[str, str] = field(default_factory=dict)


LANGUAGES = [Language(code, **written) for code, written in locales.tables("documents.toml").items()]
_STOP_WORDS = {word for language in LANGUAGES for word in language.stop_words.split()}
_SYNONYMS = {
    word: group.split()[0] for each in LANGUAGES for group in each.synonyms for word in group.split()
}
_RELATED = {word: group.split()[0] for each in LANGUAGES for group in each.related for word in group.split()}
_LETTER = [(re.compile(f"[{language.letters}]"), language) for language in LANGUAGES]
_UNSPACED = "".join(language.letters for language in LANGUAGES if language.segmented)
_RUN = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
# So that "wi-fi" and "e-mail" are "wifi" and "email".
_SHORT_PREFIX = re.compile(r"(?<![\w-])([a-z]{1,2})-(?=[a-z]+(?![a-z-]))", re.ASCII)
_ACCENT = re.compile("[\u0300-\u036f]")


def pattern(name: str) -> re.Pattern[str]:
    """Matches what that field of any language does."""
    written = filter(None, (getattr(language, name) for language in LANGUAGES))
    return re.compile("|".join(f"(?:{each})" for each in written), re.IGNORECASE | re.ASCII)


def words_in(text: str) -> list[str]:
    """Those that carry meaning, in lower case and without accents."""
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))
    words: list[str] = []
    for unspaced, word in _RUN.findall(_SHORT_PREFIX.sub(r"\1", plain)):
        words += _segments(unspaced) if unspaced else [word]
    return [word for word in words if word not in _STOP_WORDS]


def subject_of(question: str) -> str:
    """The question "How does delivery work?" is about delivery, and not about work or working days."""
    for frame in filter(None, (language.question_frame for language in LANGUAGES)):
        question = re.sub(frame, r"\1", question, flags=re.IGNORECASE)
    return question


def is_negated(text: str) -> bool:
    return any(re.search(language.negation, text, re.IGNORECASE) for language in LANGUAGES)


@lru_cache(maxsize=100_000)
def keywords_of(word: str, *, loosely: bool = True) -> tuple[str, ...]:
    """Its stem. In Chinese, its characters and their pairs, since 退货 shares only a character with 退款."""
    word = _SYNONYMS.get(word, word)
    word = _RELATED.get(word, word) if loosely else word
    language = _language_of(word)
    if language and language.segmented:
        return (*word, *(word[start : start + 2] for start in range(len(word) - 1)))
    if language and language.stemmer:
        from snowballstemmer import stemmer

        # A stemmer holds state, so threads cannot share one.
        return (stemmer(language.stemmer).stemWord(word),)
    return (word,)


def is_unspaced(word: str) -> bool:
    return bool((language := _language_of(word)) and language.segmented)


def main_language(words: list[str]) -> str:
    """The code of the language that most of the words are in, judged by their script."""
    counts = Counter(language.code for word in words if (language := _language_of(word)))
    return max(counts, key=counts.__getitem__, default="")


@lru_cache(maxsize=100_000)
def _language_of(word: str) -> Language | None:
    return next((language for letter, language in _LETTER if letter.match(word)), None)


def _segments(run: str) -> list[str]:
    import rjieba

    return list(rjieba.cut(run))
