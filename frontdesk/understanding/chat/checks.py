"""Decides whether a sentence that a model wrote may be shown. A doubt is a no: a template serves instead."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date

from frontdesk.understanding.chat.lexicon import Lexicon, lexicon_for, lexicons, normal
from frontdesk.understanding.chat.particulars import DATE, particulars
from frontdesk.understanding.chat.sentences import split

_MARKUP = re.compile(r"[<>{}`\x00-\x08\x0b-\x1f]|\]\(|\*\*|^#")
_WORD = re.compile(r"[^\W\d_]+")
_WARM_PUNCTUATION = set(" ,.!;'-—–。、")
_LONGEST_WARMTH = 200
_STEM = 4


class Facts:
    """What the tools gave, and so all that a sentence may state."""

    def __init__(self, facts: object) -> None:
        text = normal("\n".join(_stated(facts)))
        self._text = text.casefold()
        self._particulars = particulars(text)[0]
        self._words = {word for lexicon in lexicons().values() for word in lexicon.words(self._text)}
        self._dates = sorted(set(_spellings(DATE.findall(text))), key=len, reverse=True)

    def support(self, sentence: str, language: str) -> bool:
        sentence = normal(sentence).strip()
        if _MARKUP.search(sentence):
            return False
        for spelling in self._dates:
            sentence = re.sub(rf"(?<!\d)(?:{spelling})(?!\d)", " ~ ", sentence)
        stated, rest = particulars(sentence)
        names = [*_names(rest), *_foreign(rest, lexicon_for(language))]
        return stated <= self._particulars and all(self._mention(name) for name in names)

    def _mention(self, name: str) -> bool:
        name = name.casefold()
        if name.isascii():
            return not self._words.isdisjoint((name, f"{name}s", f"{name}'s", name.removesuffix("s")))
        return name in self._text


def checked_warmth(sentence: str, language: str, message: str, names: Iterable[str] = ()) -> str:
    """The sentence if it is only sympathy, else nothing. It is written before any tool has run.

    A list of what must not be said would never end, so it may use only plain words and the person's own.
    """
    lexicon, sentence = lexicon_for(language), " ".join(sentence.split())
    text = normal(sentence)
    if len(text) > _LONGEST_WARMTH or len(split(sentence, ended=True)) != 1:
        return ""
    stated, _ = particulars(text)
    known = lexicon.words(" ".join([*lexicon.plain, normal(message)]).casefold())
    allowed = {*known, *(word[:_STEM] for word in known)}
    words = lexicon.words(text.casefold())
    is_safe = (
        not stated
        and not any(_names(text))
        and not any(normal(name).casefold() in (words if name.isascii() else text) for name in names)
        and set(re.sub(f"[{lexicon.letters}]", "", text)) <= _WARM_PUNCTUATION
        and all(word[:_STEM] in allowed for word in words)
        and lexicon.pattern(*lexicon.feelings).search(text)
        and not lexicon.pattern(*lexicon.promises).search(text)
    )
    return sentence if is_safe else ""


def _names(text: str) -> Iterator[str]:
    """Whatever may be a name: a word with a capital that no rule explains, or what a lexicon points out."""
    for lexicon in lexicons().values():
        yield from (match[0] for match in lexicon.pattern(*lexicon.names).finditer(text))
        for match in re.finditer(f"[{lexicon.letters}]+", text):
            word = match[0]
            if word == word.lower() or word.lower() in lexicon.plain:
                continue
            opens = not text[: match.start()].rpartition(":")[2].strip(" -•*\"“'(")
            is_common = word.lower() in lexicon.ordinary or lexicon.pattern(*lexicon.common).fullmatch(word)
            if not (opens and is_common):
                yield word


def _foreign(text: str, lexicon: Lexicon) -> list[str]:
    """Words in another script, which these checks cannot read."""
    return _WORD.findall(re.sub(f"[{lexicon.letters}]", " ", text))


def _stated(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, each in value.items():
            # A key states something only with its value: `{"booked": false}` books nothing.
            yield str(key).replace("_", " ") if each else ""
            yield from _stated(each)
    elif isinstance(value, list):
        for each in value:
            yield from _stated(each)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _spellings(dates: Iterable[str]) -> Iterator[str]:
    """Patterns for the ways in which people write these dates."""
    for written in set(dates):
        with suppress(ValueError):
            day = date.fromisoformat(written[:10])
            for lexicon in lexicons().values():
                month, weekday = lexicon.months[day.month - 1], lexicon.weekdays[day.weekday()]
                for form in lexicon.dates:
                    yield form.format(year=day.year, month=month, day=day.day, weekday=weekday)
