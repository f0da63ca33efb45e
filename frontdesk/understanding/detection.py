"""Tells a message's language by its script, and within a script by its commonest words."""

import re
import unicodedata
from dataclasses import dataclass

from frontdesk import locales
from frontdesk.locales import FALLBACK

_ADDRESS = re.compile(r"[a-z0-9._%+-]{1,64}@[a-z0-9.-]+|https?://[!-~]+", re.IGNORECASE)
# Letters that hang on a number, as in "2pm", "3 pm" or "BK-7F3A", belong to no language.
_CODE = re.compile(r"\d ?[ap]\.?m\b|(?<![a-z-])[a-z-]*\d[a-z\d-]*", re.IGNORECASE)


@dataclass(frozen=True)
class _Signs:
    """One `language.toml`."""

    word: re.Pattern[str]
    spaced: bool
    common_words: frozenset[str]
    foreign_letter: re.Pattern[str] | None

    def weight(self, text: str) -> int:
        # In a mixed sentence the language that opens it usually carries the grammar.
        return len(self.word.findall(text)) * (2 if not self.spaced and self.word.match(text) else 1)

    def common(self, text: str) -> int:
        return sum(word in self.common_words for word in self.word.findall(text.lower()))


def _signs(letters: str, spaced: bool, common_words: str = "", foreign_letters: str = "") -> _Signs:
    word = re.compile(f"[{letters}][{letters}']*" if spaced else f"[{letters}]")
    foreign = re.compile(f"[{foreign_letters}]") if foreign_letters else None
    return _Signs(word, spaced, frozenset(common_words.split()), foreign)


_SIGNS = {language: _signs(**written) for language, written in locales.tables("language.toml").items()}


def detect_language(text: str, previous: str | None) -> str:
    """One of `locales.LANGUAGES`, or the previous language when the text shows none."""
    text = _CODE.sub(" ", _ADDRESS.sub(" ", unicodedata.normalize("NFKC", text))).strip()
    weights = {language: signs.weight(text) for language, signs in _SIGNS.items()}
    if not any(weights.values()) or _is_foreign(text):
        return previous or FALLBACK
    script = _SIGNS[max(weights, key=lambda each: (weights[each], each == FALLBACK))].word
    alike = [language for language, signs in _SIGNS.items() if signs.word == script]
    found = max(alike, key=lambda each: (_SIGNS[each].common(text), each == previous, each == FALLBACK))
    is_mixed = any(weight for language, weight in weights.items() if language not in alike)
    # A name or a lone word such as "ok" is typed in Latin letters in any language.
    words = script.findall(text)
    is_sentence = len(words) > 3 or (len(words) > 1 and any(word.islower() for word in words))
    return found if found != FALLBACK or is_mixed or is_sentence else previous or FALLBACK


def _is_foreign(text: str) -> bool:
    """Whether it has a letter which shows a language that has no folder."""
    found = (signs.foreign_letter and signs.foreign_letter.search(text) for signs in _SIGNS.values())
    return any(not any(signs.word.match(each[0]) for signs in _SIGNS.values()) for each in found if each)
