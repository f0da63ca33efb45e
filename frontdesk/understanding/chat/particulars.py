"""Finds what a text commits to: its addresses, dates, times, numbers and claims that something was done.

Each has one spelling here, whatever the language, so that "2 pm", "14:00" and "下午两点" compare equal.
"""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Literal

from frontdesk.understanding.chat.lexicon import in_digits, lexicons

Particular = tuple[Literal["address", "date", "clock", "time", "number", "claim"], str]

DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)(?:T(?=\d))?")
_ADDRESS = re.compile(
    r"(?:[a-z]{2,10}://|www\.)[\w/?#&=%.~+:@-]*[\w/]"
    r"|(?<![\w.+-])(?:[\w.+-]+@)?[\w-]{2,}(?:\.[\w-]+)*\.[a-z]{2,}(?:/[\w/?#&=%.~+-]*\w)?"
    r"|\b[a-z\d]*[a-z]\d[a-z\d]*|\b\d+[a-z]+\d[a-z\d]*",  # A reference such as 7F3A is no number.
    re.IGNORECASE | re.ASCII,
)
_CLOCK = r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::\d\d(?:\.\d+)?)?"
_NUMBER = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
_HEDGE_REACH = 30


def particulars(text: str) -> tuple[set[Particular], str]:
    """Those of a text in normal form, and the text that is left without them."""
    found: set[Particular] = {("claim", claim) for claim in claims(text)}

    def take(pattern: re.Pattern[str], name: Callable[[re.Match[str]], Particular]) -> None:
        nonlocal text
        found.update(name(match) for match in pattern.finditer(text))
        text = pattern.sub(" ~ ", text)

    take(DATE, lambda match: ("date", match[0][:10]))
    take(_ADDRESS, lambda match: ("address", match[0].lower()))
    for lexicon in lexicons().values():
        for key, words in lexicon.calendar.items():
            if (pattern := lexicon.pattern(words)).search(text):
                found.add(("time", key))
                text = pattern.sub(" ~ ", text)
    text = in_digits(text)
    for lexicon in lexicons().values():
        for clock in lexicon.clocks:
            take(lexicon.pattern(rf"(?<![\d:]){clock}"), _clock)
    take(re.compile(_CLOCK), _clock)
    take(_NUMBER, lambda match: ("number", f"{Decimal(match[0].replace(',', '')).normalize():f}"))
    return found, text


def claims(text: str) -> Iterator[str]:
    """What it says was done. "Can be booked" and "not booked" say that nothing was."""
    for lexicon in lexicons().values():
        hedge = lexicon.pattern(*(rf"(?:{hedge})(?=\s*$)" for hedge in lexicon.hedges))
        for key, words in lexicon.claims.items():
            for match in lexicon.pattern(words).finditer(text):
                if not hedge.search(text[max(match.start() - _HEDGE_REACH, 0) : match.start()]):
                    yield key


def _clock(match: re.Match[str]) -> Particular:
    parts = match.groupdict()
    hour, minute = int(parts["hour"]), 30 if parts.get("half") else int(parts.get("minute") or 0)
    if hour <= 12 and (parts.get("am") or parts.get("pm")):
        hour = hour % 12 + (12 if parts.get("pm") else 0)
    return "clock", f"{hour}:{minute:02}"
