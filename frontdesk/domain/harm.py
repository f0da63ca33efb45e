"""Tells whether someone is reporting illness or injury. The patterns are each language's `harm.toml`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from frontdesk import locales

_CLAUSE_END = re.compile(r"[.,;:!?\n。、]")
# A denial stands close before the word, and looking no further keeps a long text cheap.
_LOOK_BACK = 60
_LISTS = locales.tables("harm.toml")


@dataclass(frozen=True)
class _Patterns:
    harm: re.Pattern[str]
    idioms: re.Pattern[str]
    denials: re.Pattern[str]


def mentions_harm(text: str) -> bool:
    """True of "I was sick all night"; not of "sick of waiting", "nobody got hurt" or "没有拉肚子"."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'")
    text = re.sub(r"[^\S\n]+", " ", text)
    return any(_reports(text, _patterns(language)) for language in _LISTS)


def _reports(text: str, patterns: _Patterns) -> bool:
    literal = patterns.idioms.sub(";", text)
    for found in patterns.harm.finditer(literal):
        before = _CLAUSE_END.split(literal[max(0, found.start() - _LOOK_BACK) : found.start()])[-1]
        if not patterns.denials.search(before):
            return True
    return False


@cache
def _patterns(language: str) -> _Patterns:
    listed = _LISTS[language]

    def any_of(name: str, end: str) -> re.Pattern[str]:
        joined = re.sub(r"<(\w+)>", lambda part: f"(?:{listed['parts'][part[1]]})", "|".join(listed[name]))
        return re.compile(f"{listed['edge']}(?:{joined}){end}", re.ASCII)

    return _Patterns(any_of("harm", listed["edge"]), any_of("idioms", listed["edge"]), any_of("denials", "$"))
