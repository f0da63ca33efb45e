"""Whether a text holds the words that a conversation expects of it."""

import re
import unicodedata
from collections.abc import Sequence

Words = str | list[str]
"""All that a list names must be there. `a|b` means either."""

_CLOCK = re.compile(r"(\d\d):(\d\d)")
_MARKUP = re.compile(r"[*`]|(?<=\d),(?=\d{3})")


def listed(words: Words) -> Sequence[str]:
    return [words] if isinstance(words, str) else words


def holds(text: str, words: Words) -> bool:
    text = _plain(text)
    return all(
        any(re.search(_pattern(_plain(one)), text) for one in each.split("|")) for each in listed(words)
    )


def _plain(text: str) -> str:
    return _MARKUP.sub("", unicodedata.normalize("NFKC", text).casefold()).replace("’", "'").strip()


def _pattern(words: str) -> str:
    """A word may run on, as "cancel" does in "cancelled". A number may not: 30 is not in 300 or 10:30."""
    if clock := _CLOCK.fullmatch(words):
        return _time_pattern(int(clock[1]), clock[2])
    before = r"(?<!\d)(?<!\d[:.])" if words[:1].isdigit() else "(?<![a-z])" if "a" <= words[:1] <= "z" else ""
    after = r"(?!\d|:\d|\.0?[1-9])" if words[-1:].isdigit() else ""
    return before + r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", words))) + after


def _time_pattern(hour: int, minute: str) -> str:
    """A chat model writes a time in whichever way it likes."""
    dial, half = hour % 12 or 12, "p" if hour >= 12 else "a"
    on_the_hour = "?" if minute == "00" else ""
    chinese = {"00": r"(?![半\d])", "30": "(?:半|30)"}.get(minute, minute)
    forms = (
        rf"0?{hour}[:.h]{minute}",
        rf"{dial}(?:[:.]{minute}){on_the_hour} ?{half}\.?m",
        rf"(?:{hour}|{dial}) ?[点时]{chinese}",
        rf"(?<=[午晚上]) ?{dial}:{minute}",
    )
    return rf"(?<!\d)(?:{'|'.join(forms)})"
