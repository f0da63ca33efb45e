"""Compares text in either case. SQLite's `lower` knows only ASCII, as does PostgreSQL's in the C locale."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import sqlalchemy as sa

from frontdesk.domain.contacts import is_phone

Column = sa.ColumnElement[Any]

_LATIN = (*range(0x41, 0x250), *range(0x1E00, 0x1F00))
_BASE_LETTER = re.compile(r"LATIN \w+ LETTER (\w)(?: WITH (?!SMALL).*)?")


def contains(connection: sa.Connection, column: Column, words: str) -> sa.ColumnElement[bool]:
    """For a search box: with or without accents, and a phone number however it is spaced."""
    if is_phone(words) and (digits := re.sub(r"[^0-9]", "", words)):
        bare = reduce(lambda text, sign: sa.func.replace(text, sign, ""), " -().", column)
        return bare.contains(digits)
    words = unicodedata.normalize("NFC", words)
    return _matches(
        connection, column, words, lambda each: _accented().get(each) or _cases(each), whole=False
    )


def equals(connection: sa.Connection, column: Column, words: str) -> sa.ColumnElement[bool]:
    if all(each.isascii() or len(_cases(each)) == 1 for each in words):
        return sa.func.lower(column) == sa.func.lower(sa.literal(words, column.type))
    return _matches(connection, column, words, _cases, whole=True)


def _matches(
    connection: sa.Connection, column: Column, words: str, forms: Callable[[str], str], *, whole: bool
) -> sa.ColumnElement[bool]:
    def pattern(escape: Callable[[str], str]) -> str:
        return "".join(f"[{alike}]" if len(alike := forms(each)) > 1 else escape(each) for each in words)

    # Patterns, since a Python function in place of `lower` would wait for the interpreter's lock at each row.
    if connection.dialect.name == "sqlite":
        glob = pattern(lambda each: f"[{each}]" if each in "*?[" else each)
        return column.bool_op("GLOB")(glob if whole else f"*{glob}*")
    return column.regexp_match(f"^{pattern(re.escape)}$" if whole else pattern(re.escape))


@cache
def _accented() -> dict[str, str]:
    """For each Latin letter, all that have its base: n, N, ñ, Ñ and so on."""
    by_base: dict[str, str] = defaultdict(str)
    for letter in map(chr, _LATIN):
        if found := _BASE_LETTER.fullmatch(unicodedata.name(letter, "")):
            by_base[found[1]] += letter
    return {letter: alike for alike in by_base.values() for letter in alike}


def _cases(letter: str) -> str:
    """The capital of a dotless i is "I", yet it is another letter, and spells another person's address."""
    forms = {letter, letter.lower(), letter.upper()}
    return "".join(sorted(each for each in forms if len(each) == 1 and each.lower() == letter.lower()))
