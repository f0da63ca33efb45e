"""Reads a text file's lines, and the rows of CSV and its kin."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import IO

from frontdesk.domain.spreadsheets import declared_separator, steadiness
from frontdesk.domain.text.decoding import encoding_of
from frontdesk.transfer.importing.fields import names_a_field
from frontdesk.transfer.importing.remarks import Place, Unreadable
from frontdesk.transfer.importing.rows import Row

_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
Lines = Iterable[tuple[int, str]]
ONE_COLUMN = "\uffff"
_SEPARATORS = ",\t;|，；"
_FENCE = re.compile(r"```\w*\s*")
_LONGEST_CELL = 2_000_000


def find_encoding(file: IO[bytes], given: str | None) -> str:
    if given:
        try:
            "".encode(given)
            io.TextIOWrapper(io.BytesIO(), given)
            return codecs.lookup(given).name
        except (LookupError, ValueError):
            raise Unreadable("unknown_encoding", value=given) from None
    file.seek(0)
    encoding = encoding_of(file)
    file.seek(0)
    start = file.read(4096).decode(encoding, errors="replace")
    if start.startswith("%PDF") or len(_CONTROL.findall(start)) > 2 + len(start) / 50:
        raise Unreadable("not_a_table")
    return encoding


def lines_of(file: IO[bytes], encoding: str) -> Iterator[tuple[int, str]]:
    """Each with its number and its own line end, which may be part of a quoted cell."""
    file.seek(0)
    text, number = io.TextIOWrapper(file, encoding, "surrogateescape", newline=""), 0
    try:
        for number, line in enumerate(text, 1):
            if _UNDECODED.search(line):
                raise Unreadable("undecodable", Place(number), encoding=encoding)
            yield number, line.lstrip("\ufeff") if number == 1 else line.removesuffix("\x1a")
    except UnicodeError:
        raise Unreadable("undecodable", Place(number + 1), encoding=encoding) from None
    finally:
        if not file.closed:
            text.detach()


def find_separator(first: Sequence[tuple[int, str]], given: str | None) -> str:
    """The one that shows the most known headers, and then the steadiest number of cells."""
    if given is not None:
        named = {"tab": "\t", "\\t": "\t", "none": ONE_COLUMN}.get(given.lower(), given)
        if len(named) != 1 or named in '"\r\n':
            raise Unreadable("bad_option", option="separator", value=given, form='";", tab, none')
        return named
    if first and (declared := declared_separator(first[0][1])):
        return declared

    def fitness(separator: str) -> tuple[int, float]:
        rows: list[Row] = []
        with suppress(Unreadable):
            rows.extend(row for row in csv_rows(first, separator) if row.filled)
        if separator == ONE_COLUMN:
            return sum(names_a_field(row.cells[0]) for row in rows[:1]), 0.6
        known = max((sum(map(names_a_field, row.cells)) for row in rows[:30] if row.cells[1:]), default=0)
        return known, steadiness([row.cells for row in rows])

    scores = {separator: fitness(separator) for separator in (*_SEPARATORS, ONE_COLUMN)}
    best = max(scores, key=scores.__getitem__)
    # A header that is no known word, above a column of sentences with a few commas in them.
    return best if scores[best][0] or any(best in line for _, line in first[:30]) else ONE_COLUMN


def csv_rows(lines: Lines, separator: str) -> Iterator[Row]:
    """A row's place is the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for number, line in lines:
            if taken or not (_FENCE.fullmatch(line) or (number == 1 and declared_separator(line))):
                taken.append((number, line))
                yield line

    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=separator != " ", strict=True)
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = _mended([line for _, line in taken], separator, Place(taken[0][0]))
        yield Row(Place(taken[0][0]), cells)


def _mended(lines: list[str], separator: str, place: Place) -> list[str]:
    """For a space after a closing quote, or a cell that only starts with one: `"Fresh" cake was stale`.

    When it is not strict, `csv` drops those marks, and runs rows together after a quote that stays open.
    """
    mark = re.escape(separator)
    record = "".join(lines).rstrip("\r\n")
    quoted = rf' *"((?:[^"]|"")*+)" *(?={mark}|\Z)'
    bare = rf'(?! *"[^"]*(?:\Z|[\r\n]))([^{mark}\r\n]*)(?={mark}|\Z)'
    cell, cells, start = re.compile(f"{quoted}|{bare}"), [], 0
    while start <= len(record):
        if not (found := cell.match(record, start)):
            raise Unreadable("open_quote", place)
        cells.append(found[2] if found[1] is None else found[1].replace('""', '"'))
        start = found.end() + 1
    return cells
