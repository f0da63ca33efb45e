"""Compares text in either case. SQLite's `lower` knows only ASCII, as does PostgreSQL's in the C locale."""

import re
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

Column = sa.ColumnElement[Any]


def contains(connection: sa.Connection, column: Column, words: str) -> sa.ColumnElement[bool]:
    return _matches(connection, column, words, whole=False)


def equals(connection: sa.Connection, column: Column, words: str) -> sa.ColumnElement[bool]:
    return _matches(connection, column, words, whole=True)


def _matches(connection: sa.Connection, column: Column, words: str, *, whole: bool) -> sa.ColumnElement[bool]:
    if all(each.isascii() or len(_cases(each)) == 1 for each in words):
        return (
            sa.func.lower(column) == sa.func.lower(sa.literal(words, column.type))
            if whole
            else column.icontains(words, autoescape=True)
        )
    # Patterns, since a Python function in place of `lower` would wait for the interpreter's lock at each row.
    if connection.dialect.name == "sqlite":
        pattern = _pattern(words, lambda each: f"[{each}]" if each in "*?[" else each)
        return column.bool_op("GLOB")(pattern if whole else f"*{pattern}*")
    pattern = _pattern(words, re.escape)
    return column.regexp_match(f"^{pattern}$" if whole else pattern)


def _pattern(words: str, escape: Callable[[str], str]) -> str:
    return "".join(f"[{cases}]" if len(cases := _cases(each)) > 1 else escape(each) for each in words)


def _cases(letter: str) -> str:
    """The capital of a dotless i is "I", yet it is another letter, and spells another person's address."""
    forms = {letter, letter.lower(), letter.upper()}
    return "".join(sorted(each for each in forms if len(each) == 1 and each.lower() == letter.lower()))
