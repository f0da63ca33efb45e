"""The word lists in `words/`, one file for each language whose sentences can be checked."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

_FOLDER = Path(__file__).parent / "words"
_MULTIPLIERS = (10, 100, 1000, 10_000, 1_000_000)

Words = Annotated[tuple[str, ...], BeforeValidator(str.split)]


class Lexicon(BaseModel, frozen=True):
    """`words/en.toml` explains each field."""

    name: str
    letters: str
    spaced: bool
    idioms: list[str]
    hedges: list[str]
    names: list[str]
    common: list[str]
    abbreviations: Words
    clocks: list[str]
    dates: list[str]
    months: Words
    weekdays: Words
    ratings: list[str]
    feelings: list[str]
    promises: list[str]
    plain: Words
    openers: Words
    numerals: dict[str, int]
    times: dict[str, str]
    claims: dict[str, str]
    cues: dict[str, str]

    def pattern(self, *alternatives: str) -> re.Pattern[str]:
        """Matches any of them, as whole words where the language has spaces."""
        body = "|".join(alternatives) or "(?!)"
        if self.spaced:
            body = f"(?:(?<![{self.letters}])|(?='))(?:{body})(?![{self.letters}])"
        return _compiled(body)

    def words(self, text: str) -> list[str]:
        """Its words in this language's script, or its characters where there are no spaces."""
        letter = f"[{self.letters}]"
        return re.findall(f"{letter}+(?:'{letter}+)?" if self.spaced else letter, text)

    def in_digits(self, text: str) -> str:
        """With its number words written in digits."""
        idiom, numeral = "|".join(self.idioms), self._numeral.pattern
        run = f"(?:{numeral})(?:[ -](?:{numeral}))*" if self.spaced else f"(?:{numeral})+"

        def written(found: re.Match[str]) -> str:
            return found["idiom"] or str(_value(self._values(found[0])))

        return self.pattern(f"(?P<idiom>{idiom})", run).sub(written, text)

    @cached_property
    def calendar(self) -> dict[str, str]:
        """A pattern for each word that names a time, under a key that all languages share."""
        # Only their capital tells "May" and "March" from the verbs.
        months = {f"month {n}": rf"(?<!\d)(?-i:{month})" for n, month in enumerate(self.months, 1)}
        return self.times | months | {f"day {n}": f"(?:{day})s?" for n, day in enumerate(self.weekdays)}

    @cached_property
    def ordinary(self) -> frozenset[str]:
        return frozenset([*self.plain, *self.openers, *self.numerals])

    @cached_property
    def _numeral(self) -> re.Pattern[str]:
        return _compiled("|".join(sorted(self.numerals, key=len, reverse=True)))

    def _values(self, run: str) -> list[int]:
        return [self.numerals.get(word.casefold(), 0) for word in self._numeral.findall(run)]


@cache
def lexicons() -> dict[str, Lexicon]:
    """By language code."""
    return {file.stem: Lexicon.model_validate(_read(file)) for file in sorted(_FOLDER.glob("??.toml"))}


def lexicon_for(language: str) -> Lexicon:
    """That of the language in which the desk replies to this one."""
    return lexicons().get(language) or lexicons()["en"]


@cache
def other_languages() -> dict[str, list[str]]:
    return _read(_FOLDER / "others.toml")


def normal(text: str) -> str:
    """Without full-width forms, curly apostrophes and invisible characters, which would hide a word."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return "".join(character for character in text if unicodedata.category(character) not in ("Cf", "Cs"))


def in_digits(text: str) -> str:
    for lexicon in lexicons().values():
        text = lexicon.in_digits(text)
    return text


def _value(numerals: Iterable[int]) -> int:
    total = units = 0
    for numeral in numerals:
        if numeral in _MULTIPLIERS:
            total, units = total + max(units, 1) * numeral, 0
        else:
            units += numeral
    return total + units


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _read(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text(encoding="utf-8"))
