"""What a message itself says, against which a model's slots are checked."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from frontdesk.domain.business import Named
from frontdesk.understanding.chat.lexicon import in_digits, lexicons, normal, other_languages

_INTEGER = re.compile(r"(?<![\d.:])\d{1,9}(?![\d]|\.\d)")
_SCORE = r"(?<![\d.])(?P<n>\d{1,2})(?!\d)"
_OUT_OF_TEN = re.compile(r"(?<!\d)10(?!\d)")
_EMAIL = re.compile(r"[\w.%+-]{1,64}@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_PHONE = re.compile(r"\+?\d[\d ().-]{5,22}\d")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NAME = re.compile(r"[^\W\d_]+(?:[ .'·-]{1,2}[^\W\d_]+){0,4}")
_LONGEST_UNSPACED_NAME = 4


class Evidence:
    def __init__(self, text: str, *, foreign: bool, taken: Iterable[int]) -> None:
        """`taken`: numbers that already have a meaning, so that "at 3" cannot also be three people."""
        self.foreign = foreign
        self._text = normal(text)
        self._digits = in_digits(self._text)
        counted = self._text
        for pattern in (_EMAIL, _PHONE, *(each.pattern(*each.weekdays) for each in lexicons().values())):
            counted = pattern.sub(" ", counted)
        self._numbers = Counter(map(int, _INTEGER.findall(in_digits(counted)))) - Counter(taken)

    def take(self, *spellings: int) -> bool:
        """Whether one of these numbers is in the text and has no other meaning yet. Now it has."""
        found = next((number for number in spellings if self._numbers[number] > 0), None)
        if found is not None:
            self._numbers[found] -= 1
        return found is not None

    def hints(self, cue: str) -> bool:
        """Whether the text speaks of such a thing at all. In a foreign language, only the model can tell."""
        return self.foreign or any(
            each.pattern(each.cues[cue]).search(self._text) for each in lexicons().values()
        )

    def rates(self, rating: int) -> bool:
        """Whether the text gives that score, out of five or of ten."""
        text = self._digits
        patterns = [
            each.pattern(form.replace("{n}", _SCORE)) for each in lexicons().values() for form in each.ratings
        ]
        if self.foreign:
            other = other_languages()
            patterns += [re.compile(form.replace("{n}", _SCORE), re.IGNORECASE) for form in other["ratings"]]
            for value, words in enumerate(other["numerals"], 1):
                text = re.sub(rf"\b({'|'.join(words.split())})\b", str(value), text, flags=re.IGNORECASE)
        for match in (match for pattern in patterns for match in pattern.finditer(text)):
            score = int(match["n"])
            of_ten = score > 5 or _OUT_OF_TEN.search(text[match.end("n") : match.end() + 4])
            if rating == (math.ceil(score / 2) if of_ten else score):
                return True
        return False

    def quote(self, value: str) -> str | None:
        """The value as the person typed it, if they did. Part of a longer word does not count."""
        found = re.search(
            rf"(?<![a-zà-ž\d]){re.escape(normal(value))}(?![a-zà-ž\d])", self._text, re.IGNORECASE
        )
        return found[0] if found and found[0] else None

    def name(self, value: str) -> str | None:
        typed = self.quote(value)
        if not typed or not _NAME.fullmatch(typed):
            return None
        # Our grammar finds "im sarah" itself. Beyond it, only a capital tells a name from a latte.
        if typed.split()[-1].islower() and not (self.foreign and self._text.islower()):
            return None
        for lexicon in lexicons().values():
            words = lexicon.words(typed.casefold())
            if typed.casefold() in lexicon.ordinary or (
                not lexicon.spaced and len(words) > _LONGEST_UNSPACED_NAME
            ):
                return None
        return typed

    def reference(self, value: str) -> str | None:
        """A booking's, which is told from a word by its digit or hyphen."""
        is_code = re.fullmatch(r"(?=.*[\d-])(?=.*[A-Za-z])[\w-]{5,}", value, re.ASCII)
        return value.upper() if is_code and self.quote(value) else None

    def email(self, value: str) -> str | None:
        return next((typed for typed in _EMAIL.findall(self._text) if typed.lower() == value.lower()), None)

    def phone(self, value: str) -> str | None:
        typed = _PHONE.findall(_DATE.sub("~", self._text))
        return next((each for each in typed if re.sub(r"\D", "", each) == re.sub(r"\D", "", value)), None)

    def thing(self, value: str, things: Sequence[Named]) -> str | None:
        """The id of that room or location, if the text has a part of its name that no other has."""
        meant = next(
            (thing for thing in things if value.casefold() in map(str.casefold, _names(thing))), None
        )
        if meant is None:
            return None
        others = {part for thing in things if thing is not meant for part in _parts(thing)}
        for part in sorted(_parts(meant) - others):
            # Our grammar reads "Room 2" itself, so a bare number can mean it only in a foreign language.
            if (self.foreign and self.take(int(part))) if part.isdecimal() else self.quote(part):
                return meant.id
        return None


def _names(thing: Named) -> list[str]:
    return [thing.id, thing.name, *thing.names.values()]


def _parts(thing: Named) -> set[str]:
    parts = set(re.findall(r"\d+|[^\W\d_]{2,}", " ".join(_names(thing)).casefold()))
    return parts.difference(*(lexicon.ordinary for lexicon in lexicons().values()))
